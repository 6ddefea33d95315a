import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { codeOf } from '../model/errors.js';

// Node has no file locks. SQLite's are the operating system's, so a `kill -9` releases them at once.

export interface Lock {
  release(): void;
}

const RETRY_INTERVAL_MS = 25;

/** Runs `work` while no other process or caller is inside the same lock. */
export async function exclusively<Result>(
  path: string,
  work: () => Promise<Result>,
): Promise<Result> {
  let lock = tryExclusive(path);

  while (lock === undefined) {
    await sleep(RETRY_INTERVAL_MS);
    lock = tryExclusive(path);
  }

  try {
    return await work();
  } finally {
    lock.release();
  }
}

/** Any number can hold this at once. */
export function share(path: string): Lock {
  const database = new Database(path);

  database.exec('begin');
  database.prepare('select count(*) from sqlite_master').get();

  return { release: () => database.close() };
}

export function isShared(path: string): boolean {
  const lock = tryExclusive(path);
  lock?.release();

  return lock === undefined;
}

function tryExclusive(path: string): Lock | undefined {
  const database = new Database(path, { timeout: 0 });

  try {
    database.exec('begin exclusive');

    return { release: () => database.close() };
  } catch (error) {
    database.close();
    if (codeOf(error) === 'SQLITE_BUSY') return undefined;

    throw error;
  }
}
