import { z } from 'zod';
import { largest } from '../../../model/collections.js';
import type { ActivityObservation, EdgeObservation, ReportedEnd } from '../../../model/lineage.js';
import { parseTableName, type TableName } from '../../../model/names.js';
import type { MapNames } from '../map-names.js';
import type { Row } from '../system-tables.js';
import { integer, packedList, text } from './cells.js';

const place = z.string().refine((value) => !value.includes('\0'), 'holds a NUL character');

const targetColumns = { target_name: place, target_path: place, target_parts: text };

const edgeRow = z.object({
  ...targetColumns,
  target_type: text,
  source_name: place,
  source_path: place,
  source_parts: text,
  source_type: text,
  // NULL only where table lineage has no row for these ends.
  entity_types: z.null().or(packedList(z.object({ entity_type: text, seen: integer }))),
  last_seen: integer,
  redacted: integer,
  sql_text: text,
  sql_seen: integer,
  packed: packedList(
    z.object({ source_column: z.string(), target_column: z.string(), seen: integer }),
  ),
});

const activityRow = z.object({
  ...targetColumns,
  packed: packedList(
    z.object({ action: z.enum(['read', 'write']), consumer: text, seen: integer }),
  ),
});

/** `undated` is the time to give an event that has none, which only an export can hold. */
export function toEdgeObservation(
  unchecked: Row,
  names: MapNames,
  undated: number,
): EdgeObservation {
  const row = edgeRow.parse(unchecked);

  return {
    kind: 'edge',
    source: toEnd(row.source_name, row.source_path, row.source_parts, row.source_type, names),
    target: toEnd(row.target_name, row.target_path, row.target_parts, row.target_type, names),
    lastSeen: row.entity_types === null ? null : (row.last_seen ?? undated),
    columns: row.packed.map(({ source_column, target_column, seen }) => ({
      source: source_column,
      target: target_column,
      lastSeen: seen ?? undated,
    })),
    entityTypes: (row.entity_types ?? []).flatMap(({ entity_type, seen }) =>
      entity_type === null ? [] : { name: entity_type, lastSeen: seen ?? undated },
    ),
    statement:
      row.sql_text === null ? null : { sql: row.sql_text, lastSeen: row.sql_seen ?? undated },
    redacted: row.sql_text === null && row.redacted === 1,
  };
}

export function toActivityObservation(
  unchecked: Row,
  names: MapNames,
  undated: number,
): ActivityObservation {
  const row = activityRow.parse(unchecked);

  const touches = row.packed.map((touch) => ({ ...touch, seen: touch.seen ?? undated }));
  const reads = touches.filter(({ action }) => action === 'read');
  const writes = touches.filter(({ action }) => action === 'write');

  return {
    kind: 'activity',
    target: toEnd(row.target_name, row.target_path, row.target_parts, null, names),
    consumers: reads.flatMap(({ consumer, seen }) =>
      consumer ? [{ id: consumer, lastSeen: seen }] : [],
    ),
    lastRead: largest(reads.map(({ seen }) => seen)),
    lastWrite: largest(writes.map(({ seen }) => seen)),
  };
}

const threePartName = z.custom<TableName>(
  (value) => value !== undefined,
  'names a table in some other form than catalog.schema.table',
);

function toEnd(
  name: string,
  path: string,
  parts: string | null,
  type: string | null,
  names: MapNames,
): ReportedEnd {
  if (name === '') return { path: names.path(path) };

  // The full name is unquoted, so the separate parts are the safer reading where they exist.
  const table = threePartName.parse(parseSlashedName(parts) ?? parseTableName(name));
  const tableType = type?.toUpperCase() ?? null;

  return { table: names.table(table), type: tableType === 'PATH' ? null : tableType };
}

export function parseSlashedName(parts: string | null): TableName | undefined {
  const [catalog, schema, table, ...rest] = parts?.split('/') ?? [];

  return catalog && schema && table && rest.length === 0 ? { catalog, schema, table } : undefined;
}
