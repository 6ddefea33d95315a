import { chunk, differenceBy } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import { z } from 'zod';
import { type Column, GRANT_KINDS, type Table } from '../../model/inventory.js';
import { ColumnPair, type Edge, EdgeKind } from '../../model/lineage.js';
import { fullName } from '../../model/names.js';
import { isoTime } from '../../model/time.js';
import type { Db, View } from '../../store/schema.js';
import { readByKey } from '../../store/visible.js';
import { TableAccess } from '../access/effective.js';
import { listGrantGaps } from '../access/grant-gaps.js';
import { readRecords } from '../inventory/store/records.js';
import { readTables } from '../inventory/store/tables.js';
import { mergeLists } from '../inventory/table-report.js';
import { type RunSpan, touchedEdges, touchedRecords } from './store.js';

const Value = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const FieldChange = z.object({ field: z.string(), from: Value, to: Value });
const ChangedColumn = z.object({ name: z.string(), type_name: z.string().nullable() });
const ChangedTable = z.object({
  full_name: z.string(),
  table_type: z.string(),
  column_count: z.int(),
});
const ChangedGrant = z.object({
  securable: z.string(),
  principal: z.string(),
  privilege: z.string(),
});
const ChangedEdge = z.object({ source: z.string(), target: z.string(), kind: EdgeKind });

const TableChange = z.object({
  full_name: z.string(),
  fields: z.array(FieldChange),
  columns: changes(ChangedColumn).extend({
    changed: z.array(FieldChange.extend({ name: z.string() })),
  }),
});

/** What changed from one run to another. */
export const DiffReport = z.object({
  from: z.int().describe('0 stands for the empty map before the first run.'),
  to: z.int(),
  tables: changes(ChangedTable).extend({ changed: z.array(TableChange) }),
  grants: changes(ChangedGrant)
    .extend(TableAccess.omit({ entries: true }).shape)
    .describe("If either run's grants are incomplete, a change may be missed, or be false."),
  edges: changes(ChangedEdge).extend({
    changed: z.array(ChangedEdge.extend({ columns: changes(ColumnPair) })),
  }),
});

export const ShortDiff = DiffReport.extend({
  is_truncated: z.boolean().describe('Each list stops at 100.'),
});

type Value = z.infer<typeof Value>;
export type FieldChange = z.infer<typeof FieldChange>;
export type TableChange = z.infer<typeof TableChange>;
export type DiffReport = z.infer<typeof DiffReport>;
export type ShortDiff = z.infer<typeof ShortDiff>;
export type Changes<Entry> = Record<'added' | 'removed', Entry[]>;

function changes<Entry extends z.ZodType>(
  entry: Entry,
): z.ZodObject<Record<'added' | 'removed', z.ZodArray<Entry>>> {
  return z.object({ added: z.array(entry), removed: z.array(entry) });
}

const KEYS_PER_READ = 1000;
const MOST_CAVEATS = 10;
const MOST_IN_SHORT_DIFF = 100;

/** At most `limit` tables are compared, and as many edges, and as many objects with grants. */
export async function reportDiff(db: Db, span: RunSpan, limit = 2 ** 31 - 1): Promise<DiffReport> {
  const views = [
    { db, run: span[0] },
    { db, run: span[1] },
  ] as const;
  const tables = sideBySide(views, await touchedRecords(db, 'tables', span, limit), readTables);
  const edges = sideBySide(views, await touchedEdges(db, span, limit), (view, keys) =>
    readByKey<Edge>(view, 'edge', keys),
  );

  return {
    from: span[0],
    to: span[1],
    tables: await diffItems(tables, toChangedTable, tableChanges),
    grants: await diffGrants(views, span, limit),
    edges: await diffItems(edges, toChangedEdge, edgeChanges),
  };
}

export async function reportShortDiff(db: Db, span: RunSpan): Promise<ShortDiff> {
  const diff = await reportDiff(db, span, MOST_IN_SHORT_DIFF + 1);
  const { added, removed } = diff.grants;

  const shorten = <Lists extends Record<string, unknown[]>>(lists: Lists): Lists =>
    mapValues(lists, (list) => list.slice(0, MOST_IN_SHORT_DIFF)) as Lists;

  return {
    ...diff,
    tables: shorten(diff.tables),
    grants: { ...diff.grants, ...shorten({ added, removed }) },
    edges: shorten(diff.edges),
    is_truncated: [diff.tables, { added, removed }, diff.edges].some(
      (lists) => Object.values(lists).flat().length > MOST_IN_SHORT_DIFF,
    ),
  };
}

type Views = readonly [View, View];
type Columns = Map<string, Column>;

/** Each key's value in both runs, a batch at a time. */
async function* sideBySide<Item>(
  [from, to]: Views,
  keys: string[],
  read: (view: View, keys: string[]) => Promise<Map<string, Item>>,
): AsyncGenerator<[Item | undefined, Item | undefined]> {
  for (const batch of chunk(keys, KEYS_PER_READ)) {
    const earlier = await read(from, batch);
    const later = await read(to, batch);

    for (const key of batch) yield [earlier.get(key), later.get(key)];
  }
}

async function diffItems<Item, Entry, Change>(
  sides: AsyncIterable<[Item | undefined, Item | undefined]>,
  toEntry: (item: Item) => Entry,
  toChanges: (earlier: Item, later: Item) => Change[],
): Promise<Changes<Entry> & { changed: Change[] }> {
  const diff: Changes<Entry> & { changed: Change[] } = { added: [], removed: [], changed: [] };

  for await (const [earlier, later] of sides) {
    if (earlier && later) diff.changed.push(...toChanges(earlier, later));
    else if (later) diff.added.push(toEntry(later));
    else if (earlier) diff.removed.push(toEntry(earlier));
  }

  return diff;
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

function tableFields(table: Table): Record<string, Value> {
  return {
    table_type: table.type,
    format: table.format,
    owner: table.owner,
    comment: table.comment,
    storage_path: table.storagePath,
    created_at: isoTime(table.createdAt),
    updated_at: isoTime(table.updatedAt),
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

async function diffGrants(
  views: Views,
  span: RunSpan,
  limit: number,
): Promise<DiffReport['grants']> {
  const gaps = await listGrantGaps(views[1]);

  // The earlier run's caveats are not repeated, since they may advise fixes that have been made.
  if ((await listGrantGaps(views[0])).some((gap) => !gaps.includes(gap)))
    gaps.push(`Run ${span[0]} did not see every grant, so one that seems new may be older.`);

  const diff: DiffReport['grants'] = {
    added: [],
    removed: [],
    is_complete: gaps.length === 0,
    caveats: gaps.slice(0, MOST_CAVEATS),
  };

  for (const kind of GRANT_KINDS) {
    const keys = await touchedRecords(views[0].db, kind, span, limit);

    for await (const sides of sideBySide(views, keys, (view, batch) =>
      readRecords(view, kind, batch),
    )) {
      const [earlier = [], later = []] = sides.map((reports = []) =>
        mergeLists(
          reports.map(({ name, content }) =>
            content.map(({ principal, privilege }) => ({
              securable: fullName(name),
              principal,
              privilege,
            })),
          ),
        ),
      );

      const { added, removed } = difference(earlier, later);
      diff.added.push(...added);
      diff.removed.push(...removed);
    }
  }

  return diff;
}

function toChangedEdge({ source, target, kind }: Edge): z.infer<typeof ChangedEdge> {
  return { source: source.name, target: target.name, kind };
}

function edgeChanges(earlier: Edge, later: Edge): DiffReport['edges']['changed'] {
  const columns = difference(earlier.columns, later.columns);
  const isChanged =
    columns.added.length + columns.removed.length > 0 || earlier.kind !== later.kind;

  return isChanged ? [{ ...toChangedEdge(later), columns }] : [];
}

function difference<Item>(earlier: Item[], later: Item[]): Changes<Item> {
  return {
    added: differenceBy(later, earlier, JSON.stringify),
    removed: differenceBy(earlier, later, JSON.stringify),
  };
}
