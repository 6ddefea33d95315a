import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { makePrivate } from '../files/private-files.js';
import type { Environment } from './environment.js';

const DEFAULT_HOME = '.lakemap';

export const LOG_FILE = 'lakemap.log';
export const DEMO_HOME = 'demo';
export const DEMO_EXPORT = 'sample-export';

const STORE_FILES = ['store.db', 'store.db-wal', 'store.db-shm'];

/** Where the SQLite store, staged exports and the embedded Temporal keep their files. */
export function homeFolder(chosen: string | undefined, env: Environment): string {
  return resolve(chosen ?? (env.LAKEMAP_HOME || DEFAULT_HOME));
}

/**
 * The map shows who can read what, and statements' text, so other users are kept out. The home may
 * be a folder of the user's that holds other things, so only what is lakemap's is changed.
 */
export function makeHomePrivate(home: string): void {
  if (!statSync(home, { throwIfNoEntry: false })?.isDirectory()) return;

  for (const name of [...STORE_FILES, LOG_FILE, DEMO_EXPORT]) makePrivate(join(home, name));

  if (existsSync(join(home, DEMO_HOME, DEMO_EXPORT))) makePrivate(join(home, DEMO_HOME));
}
