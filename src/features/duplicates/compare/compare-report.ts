import { z } from 'zod';
import {
  type DuplicateGroup,
  DuplicatePair,
  type DuplicateSettings,
} from '../../../model/duplicates.js';
import { nodeKey } from '../../../model/lineage.js';
import { fullName } from '../../../model/names.js';
import { isoTime } from '../../../model/time.js';
import type { View } from '../../../store/schema.js';
import { AccessReader } from '../../access/access-reader.js';
import type { TableAccess } from '../../access/effective.js';
import type { ReportedTable } from '../../inventory/store/tables.js';
import { readIdentities } from '../../lineage/store/aliases.js';
import { type ComparedTable, matchColumns } from '../match-columns.js';
import { TracedColumns } from '../traced-columns.js';
import { AccessHolder, diffPermissions, PermissionDifference, toHolder } from './access.js';
import { ColumnDifference, diffColumns } from './columns.js';
import { compareLineage, flowsAround, LineageComparison } from './lineage.js';

const ComparedSide = z.object({
  full_name: z.string(),
  schema: z.string(),
  name: z.string(),
  table_type: z.string(),
  column_count: z.int(),
  columns_known: z.boolean(),
  owner: z.string().nullable(),
  comment: z.string().nullable(),
  updated_at: z.string().nullable(),
});

type ComparedSide = z.infer<typeof ComparedSide>;

/** Two tables side by side. */
export const Comparison = z
  .object({
    table_a: ComparedSide,
    table_b: ComparedSide,
    is_same_table: z.boolean(),
    are_aliases: z.boolean(),
    duplicates: z
      .object({ group_id: z.int(), gold_standard: z.string(), pair: DuplicatePair.or(z.null()) })
      .nullable()
      .describe('Null unless the last run put them in one group.'),
    column_diff: z.array(ColumnDifference),
    shared_columns: z.int(),
    only_a_columns: z.int(),
    only_b_columns: z.int(),
    renamed_columns: z.int(),
    permissions_diff: z.array(PermissionDifference),
    access_is_complete: z.boolean(),
    access_caveats: z.array(z.string()),
    access_tree_a: z.array(AccessHolder),
    access_tree_b: z.array(AccessHolder),
    lineage: LineageComparison,
  })
  .meta({ id: 'Comparison' });

export type Comparison = z.infer<typeof Comparison>;

export interface CompareRequest {
  a: ReportedTable;
  b: ReportedTable;
  settings: DuplicateSettings;
  /** The group that the first table is in. */
  group: DuplicateGroup | undefined;
}

const NO_ACCESS: TableAccess = { entries: [], is_complete: false, caveats: [] };

export async function compareTables(
  view: View,
  { a, b, settings, group }: CompareRequest,
): Promise<Comparison> {
  const [sideA, sideB] = [await withParents(view, a), await withParents(view, b)];
  const identities = await readIdentities(view, [sideA.key, sideB.key]);

  const is_same_table = sideA.key === sideB.key;
  const are_aliases = identities.size === 2 && new Set(identities.values()).size === 1;

  const columns = diffColumns(a, b, await matchColumns([sideA, sideB], settings));
  const withStatus = (status: ColumnDifference['status']): ColumnDifference[] =>
    columns.filter((column) => column.status === status);

  const reader = await AccessReader.open(view);
  const access = await reader.read([a, b]);
  const [toA, toB] = [access.get(sideA.key) ?? NO_ACCESS, access.get(sideB.key) ?? NO_ACCESS];

  return {
    table_a: toSide(a),
    table_b: toSide(b),
    is_same_table,
    are_aliases,
    duplicates: is_same_table ? null : sharedGroup(group, [fullName(a.name), fullName(b.name)]),
    column_diff: columns,
    shared_columns: withStatus('shared').length,
    only_a_columns: withStatus('only_a').length,
    only_b_columns: withStatus('only_b').length,
    renamed_columns: withStatus('only_a').filter(({ renamed }) => renamed).length,
    permissions_diff: diffPermissions(toA.entries, toB.entries),
    access_is_complete: toA.is_complete && toB.is_complete,
    access_caveats: [...new Set([...toA.caveats, ...toB.caveats])],
    access_tree_a: toA.entries.map((entry) => toHolder(entry, reader)),
    access_tree_b: toB.entries.map((entry) => toHolder(entry, reader)),
    lineage: await compareLineage(view, sideA.key, sideB.key, is_same_table || are_aliases),
  };
}

async function withParents(view: View, table: ReportedTable): Promise<ComparedTable> {
  const key = fullName(table.name).toLowerCase();
  const edges = await flowsAround(view, key, 'upstream');

  return {
    key,
    table,
    parents: new Map(
      edges.map(({ source, columns }) => [nodeKey(source), new TracedColumns(columns)]),
    ),
  };
}

function toSide({ name, type, columns, owner, comment, updatedAt }: ReportedTable): ComparedSide {
  return {
    full_name: fullName(name),
    schema: name.schema,
    name: name.table,
    table_type: type,
    column_count: columns?.length ?? 0,
    columns_known: columns !== null,
    owner,
    comment,
    updated_at: isoTime(updatedAt),
  };
}

function sharedGroup(group: DuplicateGroup | undefined, names: string[]): Comparison['duplicates'] {
  if (!group || !names.every((name) => group.tables.includes(name))) return null;

  const pair = group.pairs.find(
    ({ table_a, table_b }) => names.includes(table_a) && names.includes(table_b),
  );

  return { group_id: group.group_id, gold_standard: group.gold_standard, pair: pair ?? null };
}
