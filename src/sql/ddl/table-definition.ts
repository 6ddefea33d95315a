import { SqlError } from '../lineage.js';
import { toReference } from '../names.js';
import { MODIFIERS, readCreate } from '../statements/create.js';
import { findKeyword, startsQuery, type Term, TermReader, toText } from '../terms.js';
import { readColumnDefinitions } from './column-definitions.js';
import type { ColumnDefinition, TableDefinition } from './ddl.js';

/** With one of these, a table's columns can come from its files or its pipeline. */
const OTHER_SOURCES = ['LOCATION', 'OPTIONS', 'STREAMING', 'LIVE', 'YAML'];

/** Reads a CREATE or REPLACE. Undefined if it is of no table or view. */
export function readTableDefinition(terms: Term[]): TableDefinition | undefined {
  const statement = readCreate(new TermReader(terms));
  const { writes: table, creation, isTemporary = false, clone } = statement;
  if (table === undefined) return undefined;

  const reader = new TermReader(terms);
  reader.skipAny(...MODIFIERS);

  const isView = reader.peek()?.key === 'VIEW';
  reader.at += 1;

  const isConditional = reader.takes('IF', 'NOT', 'EXISTS');
  const ifExists = creation !== 'new' ? 'replace' : isConditional ? 'skip' : 'fail';

  reader.name();

  const columns = readColumns(reader);
  const query = statement.feeds.at(-1)?.query;
  const model = clone ? toReference(readCloned(reader)) : statement.reads;

  const hasSource = query || model || findKeyword(terms, OTHER_SOURCES) < terms.length;
  if (ifExists === 'replace' && !hasSource && (isView || columns.length === 0))
    throw new SqlError('syntax', 'The columns or the query are missing.');

  return {
    kind: 'define',
    table,
    ifExists,
    isTemporary,
    columns,
    model,
    sql: query && !clone ? toText(terms) : undefined,
    viewText: isView ? toText(query ?? []) : undefined,
  };
}

/** Hive lists partition columns apart from the others, with their types. */
function readColumns(reader: TermReader): ColumnDefinition[] {
  const listed = startsQuery(reader.peek()) ? [] : readColumnDefinitions(reader.group() ?? []);
  const partitions = reader.terms[findKeyword(reader.terms, ['PARTITIONED'], reader.at) + 2];
  if (listed.length === 0 || partitions?.kind !== 'group') return listed;

  // `days(ts)` is a transform, whose argument reads as a type.
  const typed = readColumnDefinitions(partitions.terms).filter(({ type }) =>
    /^\w/.test(type ?? ''),
  );

  return [...listed, ...typed];
}

function readCloned(reader: TermReader): string[] {
  reader.until('CLONE');
  reader.takes('CLONE');

  return reader.name();
}
