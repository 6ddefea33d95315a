import sql, { join, raw, type Sql } from 'sql-template-tag';
import { collect } from '../../../model/collections.js';
import type { Cursor } from '../../../model/reads.js';
import type { OwnScan } from '../../../model/row-comparison.js';
import type { Day } from '../../../model/time.js';
import { byOtherName, type RelationName, relation, sqlTypeOf } from '../relations.js';
import type { RelationStatuses, Row, SystemTables } from '../system-tables.js';

// Queries are written in the subset of SQL that means the same on Databricks and in DuckDB, and
// select only strings and small integers, which the driver passes on unharmed.

/** Heads each statement that we send, so that it is not counted as anyone's usage. */
export const OWN_MARK = '/* lakemap */';

/** Matches the text of a statement that is blank or hidden. */
export const NO_TEXT = String.raw`(?i)^\s*(<redacted>)?\s*$`;

export interface QueryContext {
  tables: SystemTables;
  relations: RelationStatuses;
  ownScans?: OwnScan[] | undefined;
}

export async function selectAll({ tables, relations }: QueryContext, query: Sql): Promise<Row[]> {
  return (await collect(tables.query(query, relations))).flat();
}

export interface RenderedQuery {
  text: string;
  parameters: Record<string, string>;
}

/** Values become named parameters, so no name from a source is ever part of a statement's text. */
export function render(query: Sql, markerPrefix: ':' | '$'): RenderedQuery {
  const names = new Map<string, string>();
  let text = query.strings[0] ?? '';

  for (const [index, value] of query.values.map(String).entries()) {
    const name = names.get(value) ?? `p${names.size + 1}`;
    names.set(value, name);

    text += `${markerPrefix}${name}${query.strings[index + 1]}`;
  }

  return { text, parameters: Object.fromEntries([...names].map(([value, name]) => [name, value])) };
}

/**
 * The FROM clause for a relation. A column that it lacks reads as NULL, and an unreadable relation
 * reads as empty without being named. So one query serves whatever the probe found.
 */
export function from({ tables, relations }: QueryContext, name: RelationName): Sql {
  const status = relations[name];
  const { columns } = relation(name);

  const lacks = status?.state === 'readable' ? status.lacks : Object.keys(columns);
  const selected = Object.entries(columns).map(([column, type]) => {
    if (lacks.includes(column)) return `CAST(NULL AS ${sqlTypeOf(type)}) AS ${column}`;
    if (status?.state === 'readable' && status.hasOtherNames) return byOtherName(name, column);

    return type === 'json' && tables.hasStructs ? `to_json(${column}) AS ${column}` : column;
  });
  if (selected.every((each) => each in columns)) return raw(tables.nameOf(name));

  const rows = status?.state === 'readable' ? `FROM ${tables.nameOf(name)}` : 'WHERE 1 = 0';

  return raw(`(SELECT ${selected.join(', ')} ${rows})`);
}

export function isReadable({ relations }: QueryContext, name: RelationName): boolean {
  return relations[name]?.state === 'readable';
}

export function allOf(conditions: (Sql | undefined)[]): Sql {
  const given = conditions.filter((condition) => condition !== undefined);

  return given.length === 0 ? raw('1 = 1') : join(given, ' AND ');
}

export function list(columns: readonly string[]): Sql {
  return raw(columns.join(', '));
}

export function isAnyOf(column: string, values: string[]): Sql {
  return values.length === 1
    ? sql`${raw(column)} = ${values[0]}`
    : sql`${raw(column)} IN (${join(values)})`;
}

/** Selects the rows after a cursor. It compares the whole key, so that a resume loses no row. */
export function sortsAfter(
  columns: readonly string[],
  cursor: Cursor | undefined,
): Sql | undefined {
  const [column, ...otherColumns] = columns;
  const [value, ...otherValues] = cursor ?? [];
  if (column === undefined || value === undefined) return undefined;

  const tieBreak = sortsAfter(otherColumns, otherValues);

  return tieBreak
    ? sql`(${raw(column)} > ${value} OR (${raw(column)} = ${value} AND ${tieBreak}))`
    : sql`${raw(column)} > ${value}`;
}

export function midnight(day: Day): Sql {
  return sql`CAST(${`${day}T00:00:00Z`} AS TIMESTAMP)`;
}
