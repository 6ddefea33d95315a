// Dismissals, decisions and row checks are written outside any run. A server that has cached the
// clean-up plan learns from the revision that one of them has changed, whichever process wrote it.

import { randomUUID } from 'node:crypto';
import { readMeta, writeMeta } from './meta.js';
import type { Db } from './schema.js';

export function noteRevision(db: Db): Promise<void> {
  return writeMeta(db, 'revision', randomUUID());
}

export function readRevision(db: Db): Promise<string | undefined> {
  return readMeta(db, 'revision');
}
