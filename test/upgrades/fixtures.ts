import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const HISTORIES = fileURLToPath(new URL('../fixtures/histories', import.meta.url));
export const STORES = fileURLToPath(new URL('../fixtures/stores', import.meta.url));

/** What 0.1.0 stored of `leakyEstate` with its default settings. */
export const UNMASKED_STORE = fileURLToPath(
  new URL('../fixtures/unmasked-store-0.1.0.sql', import.meta.url),
);

/** Each folder has a subfolder for every release that recorded into it. */
export function releasesIn(folder) {
  return existsSync(folder) ? readdirSync(folder).map((release) => join(folder, release)) : [];
}
