import { chmodSync, existsSync, lstatSync, writeFileSync } from 'node:fs';
import { codeOf } from '../model/errors.js';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

/** Keeps other users out of a file or folder, if it exists. A symbolic link is left as the user made it. */
export function makePrivate(path: string): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats === undefined || stats.isSymbolicLink() || (stats.mode & 0o077) === 0) return;

  try {
    chmodSync(path, stats.mode & 0o700);
  } catch (error) {
    // The file has just been deleted, belongs to another user, or is on a read-only disk.
    if (!['ENOENT', 'EPERM', 'EROFS'].includes(codeOf(error) ?? '')) throw error;
  }
}

/**
 * SQLite would create a file that everyone can read, and gives its journals the file's mode. An
 * existing file is not opened here, since closing it would drop this process's locks on it.
 */
export function createPrivateFile(path: string): void {
  if (existsSync(path)) makePrivate(path);
  else writeFileSync(path, '', { flag: 'a', mode: PRIVATE_FILE });
}
