import { z } from 'zod';
import { type LineageNode, nodeKey } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import type { GroupIndex } from '../duplicates/group-index.js';
import { GroupMember, membersOf } from '../duplicates/group-report.js';
import { readGroups } from '../duplicates/store/groups.js';
import type { ReportedTable } from './store/tables.js';
import { reportTable, TableReport } from './table-report.js';
import { findUnlistedTable, isCatalogListed } from './unlisted-table.js';

/** A table's report, with the group of duplicates that it is in. */
export const TablePage = TableReport.extend({
  group: GroupMember.pick({ role: true, keeper: true, why: true })
    .extend({
      group_id: z.int(),
      label: z.string(),
      member_count: z.int(),
      gold_standard: z.string(),
    })
    .nullable(),
}).meta({ id: 'Table' });

export type TablePage = z.infer<typeof TablePage>;

/** The first rows of a table, read from its warehouse. They are never stored. */
export const Sample = z
  .object({
    columns: z.array(z.object({ name: z.string(), type: z.string().nullable() })),
    rows: z.array(z.array(z.string().nullable())),
  })
  .meta({ id: 'Sample' });

export type Sample = z.infer<typeof Sample>;

export async function reportTablePage(
  view: View,
  key: string,
  groups: GroupIndex,
): Promise<TablePage | undefined> {
  const table = await reportTable(view, key);
  if (table === undefined) return undefined;

  // A group lists only one of several aliases.
  const names = [table.full_name, ...table.aliases];
  const ids = names.flatMap((name) => groups.groupOf(name)?.group_id ?? []);
  const [group] = await readGroups(view, ids.slice(0, 1));
  if (group === undefined) return { ...table, group: null };

  const { group_id, label, tables, gold_standard } = group;
  const member = membersOf(group).find((each) => names.includes(each.table));
  const { role = null, keeper = null, why = null } = member ?? {};

  return {
    ...table,
    group: { group_id, label, member_count: tables.length, gold_standard, role, keeper, why },
  };
}

export async function hasTablePage(view: View, node: LineageNode): Promise<boolean> {
  return node.kind === 'table' || (await findTableKnownByUse(view, nodeKey(node))) !== undefined;
}

/** A table that has a page though no source lists it. One that was probably dropped has none. */
export async function findTableKnownByUse(
  view: View,
  key: string,
): Promise<ReportedTable | undefined> {
  const table = await findUnlistedTable(view, key);

  return table && !(await isCatalogListed(view, table)) ? table : undefined;
}
