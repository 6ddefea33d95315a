import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { digest } from '../../../text/digest.js';
import type { Subject } from './proposals.js';

/** What the ledger keeps of a record that a server has accepted. */
export interface Memo extends Subject {
  isOwned: boolean;
  /** A hash of each aspect, by name. An aspect is sent again only if its hash differs. */
  marks: Record<string, string>;
  /** `Paths`, compressed, because the paths of column lineage are long and repetitive. */
  added?: string | undefined;
}

/** The paths that lakemap's patches added, by aspect name. It never removes any other path. */
export type Paths = Record<string, string[]>;

export function aspectHash(aspect: unknown): string {
  return digest(JSON.stringify(aspect)).slice(0, 11);
}

export function packPaths(paths: Paths): Memo['added'] {
  const entries = Object.entries(paths).filter(([, list]) => list.length > 0);
  if (entries.length === 0) return undefined;

  return deflateRawSync(JSON.stringify(Object.fromEntries(entries))).toString('base64');
}

export function unpackPaths(added: Memo['added']): Paths {
  return added === undefined
    ? {}
    : JSON.parse(String(inflateRawSync(Buffer.from(added, 'base64'))));
}
