import { SqlError } from '../lineage.js';
import { toReference } from '../names.js';
import { joined, sql, type Term, type TermReader } from '../terms.js';
import type { Statement } from './statement.js';

/** Reads a pipeline's `APPLY CHANGES INTO t FROM …` or `AUTO CDC INTO t FROM …`. */
export function readChanges(reader: TermReader): Statement {
  if (!reader.takes('APPLY', 'CHANGES', 'INTO') && !reader.takes('AUTO', 'CDC', 'INTO')) {
    throw new SqlError('syntax', 'APPLY CHANGES INTO or AUTO CDC INTO is cut short or misspelt.');
  }

  const writes = toReference(reader.name());

  return {
    operation: 'MERGE',
    writes,
    isPipeline: true,
    feeds: [{ query: changesQuery(reader), naming: 'name' }],
  };
}

const CLAUSES = 'KEYS WHERE IGNORE APPLY SEQUENCE COLUMNS STORED TRACK'.split(' ');

/** A SELECT with the same lineage, grouped by what picks each row. The reader must be at FROM. */
export function changesQuery(reader: TermReader): Term[] {
  const from = reader.until('KEYS');
  const keys: Term[][] = [];
  let columns = sql`*`;

  while (reader.peek()) {
    if (reader.takes('COLUMNS')) columns = reader.group() ?? reader.until('STORED', 'TRACK');
    else if (reader.skipAny('KEYS', 'WHERE', 'WHEN').length > 0 || reader.takes('SEQUENCE', 'BY'))
      keys.push(reader.until(...CLAUSES));
    else reader.at += 1;
  }

  return sql`SELECT ${columns} ${from} ${keys.length > 0 ? sql`GROUP BY ${joined(keys)}` : []}`;
}
