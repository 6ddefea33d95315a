// The tools that describe what is there.

import { z } from 'zod';
import { listRuns } from '../engine/runs.js';
import { ChangeKind, ChangeRow, changeRows, diffCaveats } from '../features/changes/change-rows.js';
import { reportDiff, spanOf } from '../features/changes/diff-report.js';
import { ReportedColumn } from '../features/inventory/column-report.js';
import {
  listTableMatches,
  meaningOf,
  TableMatch,
} from '../features/inventory/search/find-tables.js';
import { reportTable, TableReport } from '../features/inventory/table-report.js';
import { keyFromTyped, noSuchTable, requireNode } from '../features/inventory/typed-names.js';
import {
  EdgeEntry,
  reportColumnPath,
  reportNeighbourhood,
} from '../features/lineage/edge-report.js';
import { requireColumn } from '../features/lineage/find-node.js';
import { DIRECTIONS } from '../features/lineage/walk.js';
import { UsageReport } from '../features/usage/usage-report.js';
import { collect } from '../model/collections.js';
import { nodeKey } from '../model/lineage.js';
import { paged, pageOf } from '../model/paging.js';
import { Profile } from '../model/profiles.js';
import { tableName, text, tool } from './tool.js';

const DEEPEST = 10;

export const tables = tool({
  description: 'Finds tables, and gives the full names that the other tools take.',
  input: {
    text: text.optional().describe("Part of a table's name, or failing that of a column or a tag."),
    column: text.optional().describe("Part of a column's name."),
    tag: text.optional().describe('Part of a tag, as key or key=value.'),
  },
  output: paged(TableMatch),

  async answer({ latest: { view, remember } }, { text, column, tag, ...page }) {
    const search = { name: text, column, tag };

    const find = async (): Promise<TableMatch[]> => {
      const meant = text && !column && !tag ? await meaningOf(view, text) : search;

      return (await collect(listTableMatches(view, meant))).flat();
    };

    return pageOf(await remember('matches', find, JSON.stringify(search)), page);
  },
});

export const show = tool({
  description:
    "One table: its owner, tags, definition, origin, who reads and writes it, and who may. The items are the table's columns.",
  input: { table: tableName },
  output: paged(ReportedColumn.omit({ fields: true, properties: true })).extend({
    ...TableReport.omit({ columns: true, permissions: true, permissions_are_complete: true }).shape,
    properties: z.array(z.string()).describe('Each as key=value.'),
    profiles: z
      .array(Profile.pick({ row_count: true, size_in_bytes: true }))
      .describe('Of the whole table.'),
    usage: UsageReport.omit({ days: true, columns: true }).nullable(),
  }),

  async answer({ latest: { view } }, { table, ...page }) {
    const report = await reportTable(view, keyFromTyped(table));
    if (report === undefined) throw await noSuchTable(view, table);

    return {
      ...report,
      ...pageOf(report.columns, page),
      properties: Object.entries(report.properties).map((entry) => entry.join('=')),
      profiles: report.profiles.filter(({ partition }) => partition === null),
    };
  },
});

export const lineage = tool({
  description:
    'Where a table or one of its columns comes from and goes to, as edges with their SQL. For what a change would break, use impact.',
  input: {
    table: tableName,
    column: text.optional(),
    direction: z.enum(DIRECTIONS).optional().describe('By default, both.'),
    depth: z
      .int()
      .min(1)
      .max(DEEPEST)
      .optional()
      .describe('Hops: 1 for a table, all for a column.'),
  },
  output: paged(EdgeEntry),

  async answer({ latest: { view, remember } }, { offset, limit, ...asked }) {
    const { table, column, direction, depth } = asked;
    const found = await requireNode(view, table);
    const directions = DIRECTIONS.filter((each) => each === (direction ?? each));

    const follow = (): Promise<EdgeEntry[]> =>
      column === undefined
        ? reportNeighbourhood(view, nodeKey(found.node), { directions, depth: depth ?? 1 })
        : reportColumnPath(view, found.node, requireColumn(found, column), { directions, depth });

    return pageOf(await remember('edges', follow, JSON.stringify(asked)), { offset, limit });
  },
});

export const diff = tool({
  description:
    'What changed between two runs: tables, columns, SQL, lineage, tags, owners and access. With a table, only what changed in it or upstream of it, and the feeds there that have stalled.',
  input: {
    from: z.int().min(0).optional().describe('A run. By default, the one before `to`.'),
    to: z.int().min(1).optional().describe('By default, the last run.'),
    table: tableName.optional(),
    kind: ChangeKind.optional(),
  },
  output: paged(ChangeRow).extend({ from: z.int(), to: z.int(), caveats: z.array(z.string()) }),

  async answer({ latest: { view, remember } }, { from, to, table, kind, ...page }) {
    const { db } = view;
    const span = spanOf(await listRuns(db), { from, to });
    const start = table ? (await requireNode({ db, run: span.to }, table)).node : undefined;

    const compare = async (): Promise<{ rows: ChangeRow[]; caveats: string[] }> => {
      const report = await reportDiff(db, span, start);

      return { rows: changeRows(report), caveats: diffCaveats(report) };
    };

    const { rows, caveats } = await remember('diff', compare, JSON.stringify([span, start]));
    const wanted = rows.filter((row) => row.kind === (kind ?? row.kind));

    return { ...span, caveats, ...pageOf(wanted, page) };
  },
});
