import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Lock, lockShared, tryLockExclusive } from '../files/file-locks.js';
import { PRIVATE_FOLDER } from '../files/private-files.js';
import { StopAtShards } from '../model/errors.js';

interface Folder {
  path: string;
  /** Tells other processes that the folder is not abandoned. */
  lock: Lock;
  /** The number of open readers, plus one while the folder's run lasts. */
  users: number;
}

/** The names that lakemap gives, or gave, to its folders. The home may hold a user's files too. */
const OUR_ENTRY = /^([\da-f]{32}|spill-[\da-f-]{36})$/;

/**
 * Where a process stages exports, and DuckDB spills. The rows there are not masked, so a folder
 * lasts no longer than its run, which is identified by the epoch of its lease.
 */
export class StagingFolders {
  readonly #home: string;
  readonly #byEpoch = new Map<number, Folder>();

  constructor(home: string) {
    this.#home = home;
  }

  get isEmpty(): boolean {
    return this.#byEpoch.size === 0;
  }

  /** The readers of a run share one folder. Outside a run, the folder goes when the work ends. */
  async use<Result>(
    epoch: number | undefined,
    work: (path: string) => Promise<Result>,
  ): Promise<Result> {
    const folder = epoch === undefined ? this.#create() : this.#folderFor(epoch);
    folder.users += 1;

    try {
      return await work(folder.path);
    } catch (error) {
      // A damaged staged file may be the cause, so the next attempt stages afresh.
      if (!(error instanceof StopAtShards)) this.#release((_, kept) => kept === folder);

      throw error;
    } finally {
      this.#leave(folder);
    }
  }

  /** Removes the folders of earlier epochs, each as soon as its last reader has closed. */
  removeBefore(epoch: number): void {
    this.#release((own) => own < epoch);
  }

  #folderFor(epoch: number): Folder {
    const folder = this.#byEpoch.get(epoch) ?? { ...this.#create(), users: 1 };
    this.#byEpoch.set(epoch, folder);

    return folder;
  }

  #create(): Folder {
    const path = join(this.#home, 'staging', randomBytes(16).toString('hex'));

    mkdirSync(this.#home, { recursive: true, mode: PRIVATE_FOLDER });
    const lock = lockShared(lockPath(this.#home));

    try {
      mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
    } catch (error) {
      lock.release();

      throw error;
    }

    return { path, lock, users: 0 };
  }

  #release(isOver: (epoch: number, folder: Folder) => boolean): void {
    for (const [epoch, folder] of this.#byEpoch) {
      if (!isOver(epoch, folder)) continue;

      this.#byEpoch.delete(epoch);
      this.#leave(folder);
    }
  }

  #leave(folder: Folder): void {
    folder.users -= 1;
    if (folder.users > 0) return;

    try {
      rmSync(folder.path, { recursive: true, force: true });
    } finally {
      folder.lock.release();
    }

    removeAbandonedStaging(this.#home);
  }
}

/** Removes what a killed process left. If another process is staging, it will do so when it ends. */
export function removeAbandonedStaging(home: string): void {
  const root = join(home, 'staging');
  const entries = existsSync(root) ? readdirSync(root).filter((name) => OUR_ENTRY.test(name)) : [];

  const lock = entries.length > 0 ? tryLockExclusive(lockPath(home)) : undefined;
  if (lock === undefined) return;

  try {
    for (const name of entries) rmSync(join(root, name), { recursive: true, force: true });
  } finally {
    lock.release();
  }
}

function lockPath(home: string): string {
  return join(home, 'staging.lock');
}
