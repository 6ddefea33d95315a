import { SqlError } from '../lineage.js';
import { toReference } from '../names.js';
import { sql, type Term, type TermReader } from '../terms.js';
import type { Statement } from './statement.js';

/** Reads a pipeline's `APPLY CHANGES INTO t FROM …` or `AUTO CDC INTO t FROM …`. */
export function readChanges(reader: TermReader): Statement {
  if (!reader.takes('APPLY', 'CHANGES', 'INTO') && !reader.takes('AUTO', 'CDC', 'INTO')) {
    throw new SqlError('syntax', 'APPLY CHANGES INTO or AUTO CDC INTO is cut short or misspelt.');
  }

  const writes = toReference(reader.name());

  return { operation: 'MERGE', writes, feeds: [{ query: changesQuery(reader), naming: 'name' }] };
}

/** The equivalent SELECT. The reader must be at FROM. */
export function changesQuery(reader: TermReader): Term[] {
  const from = reader.until('KEYS');

  reader.until('COLUMNS');
  if (!reader.takes('COLUMNS')) return sql`SELECT * ${from}`;

  return sql`SELECT ${reader.group() ?? reader.until('STORED', 'TRACK')} ${from}`;
}
