import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { codeOf, LakemapError, messageOf } from '../model/errors.js';
import { createPrivateFile } from './private-files.js';

// Node has no file locks. SQLite's are the operating system's, so a `kill -9` releases them at once.

export interface Lock {
  release(): void;
}

const RETRY_INTERVAL_MS = 25;
const SHARE_TIMEOUT_MS = 5000;

/** Runs `work` while no other process or caller is inside the same lock. */
export async function withExclusiveLock<Result>(
  path: string,
  work: () => Promise<Result>,
): Promise<Result> {
  let lock = tryLockExclusive(path);

  while (lock === undefined) {
    await sleep(RETRY_INTERVAL_MS);
    lock = tryLockExclusive(path);
  }

  try {
    return await work();
  } finally {
    lock.release();
  }
}

/** Takes a lock that any number of holders can have at once. */
export function lockShared(path: string): Lock {
  return takeLock(path, 'begin; select count(*) from sqlite_master', SHARE_TIMEOUT_MS);
}

export function isShared(path: string): boolean {
  const lock = tryLockExclusive(path);
  lock?.release();

  return lock === undefined;
}

export function tryLockExclusive(path: string): Lock | undefined {
  try {
    return takeLock(path, 'begin exclusive', 0);
  } catch (error) {
    if (codeOf(error) === 'SQLITE_BUSY') return undefined;

    throw error;
  }
}

function takeLock(path: string, statement: string, timeout: number): Lock {
  let database: Database.Database | undefined;

  try {
    createPrivateFile(path);
    database = new Database(path, { timeout });

    // With no journal on the disk, a lock can be taken even when the disk is full.
    database.pragma('journal_mode = memory');
    database.exec(statement);

    return { release: () => void database?.close() };
  } catch (error) {
    database?.close();
    if (codeOf(error) === 'SQLITE_BUSY') throw error;

    throw new LakemapError(
      'storage',
      `Cannot use the lock file ${path} (${messageOf(error)}). Stop lakemap and delete the file, which holds no data.`,
    );
  }
}
