// A diff as one flat list, for a terminal, a spreadsheet and the app.

import { z } from 'zod';
import { parseTableName } from '../../model/names.js';
import { tagText } from '../../model/tags.js';
import { dateInWords } from '../../model/time.js';
import { fieldGrid, type Grid } from '../../text/grid.js';
import { counted, listedBriefly } from '../../text/phrases.js';
import { consumerLabel } from '../consumers/consumer-report.js';
import type { DiffReport } from './diff-report.js';
import type { Changes } from './run-pair.js';
import type { SqlExcerpts } from './sql-excerpts.js';
import type { StalledFeed } from './stalled-feeds.js';
import type { FieldChange, TableChange } from './table-changes.js';

/** What can change a table's numbers comes first. */
export const ChangeKind = z.enum([
  ...(['feed', 'table', 'column', 'view', 'statement', 'edge', 'mapping'] as const),
  ...(['tag', 'owner', 'member', 'grant', 'access'] as const),
]);

export const ChangeRow = z.object({
  change: z.enum(['added', 'removed', 'changed', 'stalled']),
  kind: ChangeKind,
  name: z.string(),
  detail: z.string(),
  table: z.string().nullable().describe('The table that it concerns, if that still exists.'),
});

export type ChangeKind = z.infer<typeof ChangeKind>;
export type ChangeRow = z.infer<typeof ChangeRow>;

type Subject = [name: string, detail: string, table?: string];

export const CHANGE_GRID: Grid<ChangeRow> = fieldGrid(
  ['change', 'kind', 'name', 'detail'],
  (row) => [row],
);

const MOST_NAMES = 3;

export function changeRows(diff: DiffReport): ChangeRow[] {
  const { tables, edges } = diff;
  const gone = new Set(tables.removed.map(({ full_name }) => full_name));

  const rows = [
    ...each('stalled', 'feed', diff.stalled ?? [], (feed) =>
      onTable(feed.table, describeStall(feed)),
    ),
    ...listed('table', tables, (table) =>
      onTable(table.full_name, counted(table.column_count, 'column')),
    ),
    ...tables.changed.flatMap(tableRows),
    ...each('changed', 'view', diff.views, ({ full_name, excerpts }) =>
      onTable(full_name, excerpts ? describeEdit(excerpts) : 'its text, which is not stored'),
    ),
    ...each('changed', 'statement', diff.statements, ({ table, by, excerpts }) =>
      onTable(table, `${by ? `${consumerLabel(by)}: ` : ''}${describeEdit(excerpts)}`),
    ),
    ...listed('edge', edges, ({ source, target }) => onTable(target, `from ${source}`)),
    ...edges.changed.flatMap(edgeRows),
    ...governanceRows(diff),
  ];

  for (const row of rows) if (gone.has(row.table ?? '')) row.table = null;

  return rows.sort(
    (a, b) => ChangeKind.options.indexOf(a.kind) - ChangeKind.options.indexOf(b.kind),
  );
}

/** What a reader of the rows must also know. */
export function diffCaveats({ grants, access, upstream_of, stalled, to }: DiffReport): string[] {
  return [
    ...grants.caveats.map((caveat) => `Grants are possibly incomplete. ${caveat}`),
    access.not_compared > 0 &&
      `Access to ${counted(access.not_compared, 'table')} was not compared, since the two runs did not read it in the same way.`,
    upstream_of !== null &&
      stalled === null &&
      `Which feeds had stalled in run ${to} is not known.`,
  ].filter((caveat) => caveat !== false);
}

export function describeStall(feed: StalledFeed): string {
  const { by, usual_days, silent_days, last_written, has_other_writers } = feed;
  const writer = by ? ` by ${consumerLabel(by)}` : '';
  const habit = usual_days === 1 ? 'every day' : `at least every ${usual_days} days`;

  return `not written${has_other_writers ? writer : ''} for ${counted(silent_days, 'day')}, since ${dateInWords(Date.parse(last_written))}; usually ${habit}${has_other_writers ? '' : writer}`;
}

function tableRows({ full_name: table, fields, columns }: TableChange): ChangeRow[] {
  const describe = ({ field, from, to }: FieldChange): string =>
    `${field}: ${from ?? 'none'} -> ${to ?? 'none'}`;

  // A new owner is a kind of change of its own.
  const own = fields.filter(({ field }) => field !== 'owner');

  return [
    ...each('changed', 'table', own, (change) => onTable(table, describe(change))),
    ...listed('column', columns, ({ name, type_name }) => [
      `${table}.${name}`,
      type_name ?? '',
      table,
    ]),
    ...each('changed', 'column', columns.changed, (change) => [
      `${table}.${change.name}`,
      describe(change),
      table,
    ]),
  ];
}

function edgeRows(edge: DiffReport['edges']['changed'][number]): ChangeRow[] {
  const { source, target, kind, columns } = edge;

  const mappings = listed('mapping', columns, (pair) => [
    `${target}.${pair.target}`,
    `from ${source}.${pair.source}`,
    target,
  ]);

  return mappings.length > 0
    ? mappings
    : each('changed', 'edge', [edge], () => onTable(target, `from ${source}, now ${kind}`));
}

function governanceRows({ tags, owners, members, grants, access }: DiffReport): ChangeRow[] {
  return [
    ...listed('tag', tags, ({ securable, column, ...tag }) => [
      column === null ? securable : `${securable}.${column}`,
      tagText(tag),
      securable,
    ]),
    ...each('changed', 'owner', owners, ({ securable, from, to }) =>
      onTable(securable, `${from ?? 'none'} -> ${to ?? 'none'}`),
    ),
    ...listed('member', members, ({ group, member }) => [group, member]),
    ...listed('grant', grants, ({ securable, privilege, principal }) =>
      onTable(securable, `${privilege} to ${principal}`),
    ),
    ...listed('access', access, ({ ability, through, principals, tables }) => [
      listedBriefly(principals, 1),
      `${ability}${principals.includes(through) ? '' : `, through ${through}`}: ${listedBriefly(tables, MOST_NAMES)}`,
    ]),
  ];
}

function describeEdit({ from, to }: SqlExcerpts): string {
  return `${from} -> ${to}`;
}

function onTable(name: string, detail: string): Subject {
  return [name, detail, name];
}

function listed<Entry>(
  kind: ChangeKind,
  { added, removed }: Changes<Entry>,
  describe: (entry: Entry) => Subject,
): ChangeRow[] {
  return [...each('added', kind, added, describe), ...each('removed', kind, removed, describe)];
}

function each<Entry>(
  change: ChangeRow['change'],
  kind: ChangeKind,
  entries: Entry[],
  describe: (entry: Entry) => Subject,
): ChangeRow[] {
  return entries.map((entry) => {
    const [name, detail, table = ''] = describe(entry);

    return { change, kind, name, detail, table: parseTableName(table) ? table : null };
  });
}
