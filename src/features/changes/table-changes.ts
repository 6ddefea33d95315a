import { z } from 'zod';
import type { Column, Table } from '../../model/inventory.js';
import { fullName } from '../../model/names.js';
import { readTables } from '../inventory/store/tables.js';
import { changes, diffItems, type RunPair, sideBySide } from './run-pair.js';
import { touchedRecords } from './store.js';

const Value = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const FieldChange = z.object({ field: z.string(), from: Value, to: Value });
const ChangedColumn = z.object({ name: z.string(), type_name: z.string().nullable() });
const ChangedTable = z.object({
  full_name: z.string(),
  table_type: z.string(),
  column_count: z.int(),
});

const TableChange = z.object({
  full_name: z.string(),
  fields: z.array(FieldChange),
  columns: changes(ChangedColumn).extend({
    changed: z.array(FieldChange.extend({ name: z.string() })),
  }),
});

export const TableDiff = changes(ChangedTable).extend({ changed: z.array(TableChange) });

type Value = z.infer<typeof Value>;
type Columns = Map<string, Column>;
export type FieldChange = z.infer<typeof FieldChange>;
export type TableChange = z.infer<typeof TableChange>;
export type TableDiff = z.infer<typeof TableDiff>;

export async function diffTables(runs: RunPair): Promise<TableDiff> {
  const tables = sideBySide(runs, await touchedRecords(runs, 'tables'), readTables);

  return diffItems(tables, toChangedTable, tableChanges);
}

function toChangedTable({ name, type, columns }: Table): z.infer<typeof ChangedTable> {
  return { full_name: fullName(name), table_type: type, column_count: columns?.length ?? 0 };
}

function tableChanges(earlier: Table, later: Table): TableChange[] {
  const before = new Map(earlier.columns?.map((column) => [column.name, column]));
  const after = new Map(later.columns?.map((column) => [column.name, column]));

  const onlyIn = (these: Columns, others: Columns): TableChange['columns']['added'] =>
    [...these.values()]
      .filter(({ name }) => !others.has(name))
      .map(({ name, type }) => ({ name, type_name: type }));

  const changed = [...after.values()].flatMap((column) => {
    const was = before.get(column.name) ?? column;
    const fields = fieldChanges(columnFields(was), columnFields(column));

    return fields.map((change) => ({ name: column.name, ...change }));
  });

  const sharedOrder = (these: Columns, others: Columns): string =>
    [...these.keys()].filter((name) => others.has(name)).join(', ');

  const fields = fieldChanges(
    { ...tableFields(earlier), column_order: sharedOrder(before, after) },
    { ...tableFields(later), column_order: sharedOrder(after, before) },
  );

  const columns = { added: onlyIn(after, before), removed: onlyIn(before, after), changed };
  const isChanged = [fields, ...Object.values(columns)].some((list) => list.length > 0);

  return isChanged ? [{ full_name: fullName(later.name), fields, columns }] : [];
}

/** A table's times are left out, since a nightly job that replaces it moves them. */
function tableFields(table: Table): Record<string, Value> {
  return {
    table_type: table.type,
    format: table.format,
    owner: table.owner,
    comment: table.comment,
    storage_path: table.storagePath,
  };
}

function columnFields({ type, nullable, comment, partitionIndex }: Column): Record<string, Value> {
  return {
    type_name: type,
    nullable,
    comment: comment ?? null,
    partition_index: partitionIndex ?? null,
  };
}

function fieldChanges(earlier: Record<string, Value>, later: Record<string, Value>): FieldChange[] {
  return Object.entries(later)
    .map(([field, to]) => ({ field, from: earlier[field] ?? null, to }))
    .filter(({ from, to }) => from !== to);
}
