import { fullDiskError } from '../files/disk.js';
import { codeOf, LakemapError } from '../model/errors.js';

/** Names the file and the cure, if the fault lies with the store's file or its disk. */
export function explainFault(error: unknown, path: string): LakemapError | undefined {
  const code = codeOf(error) ?? '';

  if (code === 'SQLITE_FULL') return fullDiskError(path);

  if (code.startsWith('SQLITE_IOERR')) {
    return new LakemapError(
      'storage',
      `The disk that holds ${path} has refused a read or a write (${code}). Check that it is not full, and that no quota or limit on a file's size has been reached.`,
    );
  }

  if (code.startsWith('SQLITE_CORRUPT')) {
    return new LakemapError(
      'storage',
      `The store ${path} is damaged. Restore it from a backup. Without one, stop lakemap, move the file away with its -wal and -shm files, and harvest into a new one, which has no past runs, dismissals or decisions.`,
    );
  }

  return undefined;
}
