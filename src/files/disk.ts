import { randomBytes, randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, LakemapError, messageOf } from '../model/errors.js';
import { PRIVATE_FILE } from './private-files.js';

/** This is more than the embedded Temporal server writes at a time. */
const LEAST_ROOM_BYTES = 1024 * 1024;
const CHECK_INTERVAL_MS = 3000;

/** The operating system's messages, which Node and DuckDB both quote. */
const NO_ROOM = /no space left on device|disk quota exceeded/i;

export function isDiskFull(error: unknown): boolean {
  return codeOf(error) === 'SQLITE_FULL' || NO_ROOM.test(messageOf(error));
}

export function fullDiskError(holding: string): LakemapError {
  return new LakemapError(
    'storage',
    `The disk that holds ${holding} is full. Make room on it, and harvest again: nothing that was stored is lost.`,
  );
}

/** Throws if a folder's disk is full. It tries a write, since the free space does not show a quota. */
export async function requireDiskSpace(folder: string): Promise<void> {
  const path = join(folder, `disk-check-${randomUUID()}`);
  let file: FileHandle | undefined;

  try {
    file = await open(path, 'wx', PRIVATE_FILE);

    // The file is unlinked before the write, so that a kill leaves nothing behind.
    await unlink(path);
    await file.writeFile(randomBytes(LEAST_ROOM_BYTES));
  } catch (error) {
    if (isDiskFull(error)) throw fullDiskError(folder);
  } finally {
    await file?.close();
  }
}

/** Never resolves. It rejects once a folder's disk is full, or the signal is aborted. */
export async function watchDiskSpace(folder: string, signal: AbortSignal): Promise<never> {
  for (;;) {
    await sleep(CHECK_INTERVAL_MS, undefined, { signal });
    await requireDiskSpace(folder);
  }
}
