import { z } from 'zod';
import { ANY_NAME } from '../../../model/consumers.js';
import type { EdgeObservation, ReportedEnd } from '../../../model/lineage.js';
import { parseTableName, type TableName } from '../../../model/names.js';
import type { MapNames } from '../map-names.js';
import type { Row } from '../system-tables.js';
import { integer, packedList, text } from './cells.js';
import { toUse, useCells } from './consumers.js';

const place = z.string().refine((value) => !value.includes('\0'), 'holds a NUL character');

export const sourceCells = z.object({ source_name: place, source_path: place, source_parts: text });
export const targetCells = z.object({ target_name: place, target_path: place, target_parts: text });

const edgeRow = z.object({
  ...targetCells.shape,
  ...sourceCells.shape,
  target_type: text,
  source_type: text,
  // NULL only where table lineage has no row for these ends.
  writers: z.null().or(packedList(useCells)),
  last_seen: integer,
  redacted: integer,
  sql_text: text,
  sql_seen: integer,
  packed: packedList(
    z.object({ source_column: z.string(), target_column: z.string(), seen: integer }),
  ),
});

const threePartName = z.custom<TableName>(
  (value) => value !== undefined,
  'names a table in some other form than catalog.schema.table',
);

/** `undated` is the time to give an event that has none, which only an export can hold. */
export function toEdgeObservation(
  unchecked: Row,
  names: MapNames,
  undated: number,
): EdgeObservation {
  const row = edgeRow.parse(unchecked);
  const writers = row.writers ?? [];

  return {
    kind: 'edge',
    source: toSourceEnd(row, row.source_type, names),
    target: toTargetEnd(row, row.target_type, names),
    lastSeen: row.writers === null ? null : (row.last_seen ?? undated),
    columns: row.packed.map(({ source_column, target_column, seen }) => ({
      source: source_column,
      target: target_column,
      lastSeen: seen ?? undated,
    })),
    entityTypes: writers.flatMap(({ entity_type, seen }) =>
      entity_type === null ? [] : { name: entity_type, lastSeen: seen ?? undated },
    ),
    writers: writers.map((cells) => toUse(cells, 'feed', undated)),
    statement:
      row.sql_text === null ? null : { sql: row.sql_text, lastSeen: row.sql_seen ?? undated },
    redacted: row.sql_text === null && row.redacted === 1,
  };
}

export function toSourceEnd(
  cells: z.output<typeof sourceCells>,
  type: string | null,
  names: MapNames,
): ReportedEnd {
  return toEnd(cells.source_name, cells.source_path, cells.source_parts, type, names);
}

export function toTargetEnd(
  cells: z.output<typeof targetCells>,
  type: string | null,
  names: MapNames,
): ReportedEnd {
  return toEnd(cells.target_name, cells.target_path, cells.target_parts, type, names);
}

/** The full name is unquoted, so the separate parts are the safer reading where they exist. */
export function toTableName(name: string, parts: string | null, names: MapNames): TableName {
  const table = threePartName.parse(parseSlashedName(parts) ?? parseTableName(name));

  return table.catalog === ANY_NAME ? table : names.table(table);
}

export function parseSlashedName(parts: string | null): TableName | undefined {
  const [catalog, schema, table, ...rest] = parts?.split('/') ?? [];

  return catalog && schema && table && rest.length === 0 ? { catalog, schema, table } : undefined;
}

function toEnd(
  name: string,
  path: string,
  parts: string | null,
  type: string | null,
  names: MapNames,
): ReportedEnd {
  if (name === '') return { path: names.path(path) };

  const tableType = type?.toUpperCase() ?? null;

  return { table: toTableName(name, parts, names), type: tableType === 'PATH' ? null : tableType };
}
