import { hash } from 'node:crypto';

/** 128 bits of SHA-256: short enough to index, long enough never to collide. */
export function digest(text: string): string {
  return hash('sha256', text, 'base64url').slice(0, 22);
}

/** A digest with a prefix that sorts it beside related rows, so that they share index pages. */
export function digestNear(neighbourhood: string, text: string): string {
  return neighbourhood.slice(0, 24).replace(/[^\x20-\x7e]/g, '') + digest(text);
}
