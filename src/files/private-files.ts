import { chmodSync, existsSync, lstatSync, writeFileSync } from 'node:fs';
import { codeOf } from '../model/errors.js';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

/** Keeps other users out of a file or folder, if it exists. A link is the user's, and is left alone. */
export function makePrivate(path: string): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats === undefined || stats.isSymbolicLink() || (stats.mode & 0o077) === 0) return;

  try {
    chmodSync(path, stats.mode & 0o700);
  } catch (error) {
    // It has just been deleted, is another user's, or is on a disk that can only be read.
    if (!['ENOENT', 'EPERM', 'EROFS'].includes(codeOf(error) ?? '')) throw error;
  }
}

/**
 * SQLite would create a file that everyone can read, and gives its journals the file's mode. One
 * that exists is not opened here, since closing it would drop this process's locks on it.
 */
export function createPrivateFile(path: string): void {
  if (existsSync(path)) makePrivate(path);
  else writeFileSync(path, '', { flag: 'a', mode: PRIVATE_FILE });
}
