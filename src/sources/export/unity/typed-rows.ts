import { dirname, sep } from 'node:path';
import { literal } from '../../../duckdb/quoting.js';
import { truncate } from '../../../text/phrases.js';
import {
  neededColumns,
  type RelationName,
  relation,
  sqlTypeOf,
} from '../../databricks/relations.js';
import { cellText, convert } from './conversions.js';
import { normaliseHeading } from './csv-layout.js';
import { faultAt } from './faults.js';
import type { DataFile } from './folder.js';
import { type DateOrder, isTime, provenOrder } from './times.js';

/** How to select from one file, with every value as text. */
export interface Scan {
  from: string;
  /** Each of the file's headings, normalised, with the expression for its values. */
  fields: [heading: string, expression: string][];
  /** With no records there are no headings either, and that is no fault. */
  isEmpty?: boolean;
  /** Parquet has no lines, and so has neither this nor `findLine`. */
  headerLine?: number;
  /** DuckDB does not say on which line a value is, so the file is searched for it. */
  findLine?(heading: string, isWanted: (cell: string) => boolean): Promise<number | undefined>;
}

/** One file, as a relation's rows. */
export interface ScannedFile {
  name: RelationName;
  file: DataFile;
  scan: Scan;
}

/** A query for the file's rows, with exactly its relation's columns and types. */
export function typedRows(scanned: ScannedFile, dateOrder?: DateOrder): string {
  const fields = fieldsOf(scanned);

  const typed = Object.entries(relation(scanned.name).columns).map(([column, type]) => {
    const value = fields.has(column) ? convert(column, type, dateOrder) : missingValue(column);

    return `CAST(${value} AS ${sqlTypeOf(type)}) AS ${column}`;
  });

  return `SELECT ${typed.join(', ')} FROM (${textRows(scanned, fields)})`;
}

/** A query for each `date_order` that some time in the file proves. */
export function provenOrders(scanned: ScannedFile): string {
  const { columns } = relation(scanned.name);
  const fields = fieldsOf(scanned);

  const proofs = [...fields.keys()].filter((column) => isTime(columns[column])).map(provenOrder);

  return `
    SELECT DISTINCT date_order
    FROM (SELECT unnest([${proofs.join(', ')}]) AS date_order FROM (${textRows(scanned, fields)}))
    WHERE date_order IS NOT NULL`;
}

/** Leaves out blank rows, and the repeated header of files that were joined end to end. */
function textRows({ name, file, scan }: ScannedFile, fields: Map<string, string>): string {
  const { columns, identifying } = relation(name);

  const cells = [...fields].map(([column, expression]) => `${expression} AS ${column}`);
  const texts = [...fields.keys()].map((column) => {
    const hasNullWord = file.format === 'csv' && !identifying.includes(column);

    return `${cellText(column, columns[column] ?? 'text', hasNullWord)} AS ${column}`;
  });

  const holdsValue = [...fields.keys()].map(
    (column) =>
      `WHEN trim(${column}) NOT IN ('', '${column}', '${column.toUpperCase()}') THEN true`,
  );

  return `
    SELECT ${[...texts, 'present'].join(', ')}
    FROM (SELECT ${[...cells, '1 AS present'].join(', ')} FROM ${scan.from})
    WHERE CASE ${holdsValue.join(' ')} WHEN true THEN false END`;
}

/** If the file has no `ordinal_position`, a table's columns keep the order of the file's rows. */
function missingValue(column: string): string {
  return column === 'ordinal_position' ? 'row_number() OVER ()' : 'NULL';
}

/** The expression for each of the relation's columns that the file has. */
function fieldsOf({ name, file, scan }: ScannedFile): Map<string, string> {
  const { columns, otherNames = {} } = relation(name);
  const known = Object.keys(columns);
  const fields = new Map<string, string>();

  for (const [heading, expression] of scan.fields) {
    if (!known.includes(heading)) continue;
    if (fields.has(heading))
      throw faultAt(scan.headerLine, `it has two columns called ${heading}.`);

    fields.set(heading, expression);
  }

  for (const [column, otherName] of Object.entries(otherNames)) {
    const [, expression] = scan.fields.find(([heading]) => heading === otherName) ?? [];

    if (expression && !fields.has(column)) fields.set(column, expression);
  }

  for (const [heading, expression] of partitionFields(file)) {
    if (known.includes(heading) && !fields.has(heading)) fields.set(heading, expression);
  }

  const needed = scan.isEmpty ? [] : neededColumns(name, new Set(fields.keys()));
  if (needed.length === 0) return fields;

  const headings = scan.fields.map(([heading]) => heading);

  // A line with no known heading is probably data, which no message may keep.
  const found = headings.some((heading) => known.includes(heading))
    ? `Its columns are: ${truncate(headings.join(', '), 200)}.`
    : 'Check that it has a header, and that `encoding` or --encoding is right.';

  throw faultAt(scan.headerLine, `it has no column ${needed.join(', and no ')}. ${found}`);
}

/** A partitioned write moves a column's value into a folder's name: event_date=2026-01-31. */
function partitionFields(file: DataFile): Scan['fields'] {
  return dirname(file.label)
    .split(sep)
    .map((folder) => {
      const [, heading = '', value = ''] = /^([^=]+)=(.*)$/.exec(folder) ?? [];
      const text = `nullif(url_decode(${literal(value)}), '__HIVE_DEFAULT_PARTITION__')`;

      return [normaliseHeading(heading), text];
    });
}
