import type { Tag } from './inventory.js';

/** As `key`, or `key=value`. */
export function tagText({ name, value }: Tag): string {
  return value ? `${name}=${value}` : name;
}
