import { readMapTime } from '../../engine/increments.js';
import { getOrCreate, interning } from '../../model/collections.js';
import { isInformationSchema } from '../../model/filters.js';
import type { Tag } from '../../model/inventory.js';
import { nodeKey } from '../../model/lineage.js';
import { normaliseLocation } from '../../model/locations.js';
import { fullName, keyOf, type TableName } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { readSizes } from '../inventory/sizes.js';
import { listRecords } from '../inventory/store/records.js';
import { listWholeTables, type ReportedTable } from '../inventory/store/tables.js';
import { readAllIdentities } from '../lineage/store/aliases.js';
import { listTableEdges } from '../lineage/store/edges.js';
import { ColumnPool } from './column-pool.js';
import type { LoadedTables, TableFacts } from './table-facts.js';
import { HistoryReader, NO_HISTORY } from './table-history.js';
import { TracedColumns } from './traced-columns.js';
import type { YieldIfDue } from './yielding.js';

const NOTHING: ReadonlyMap<never, never> = new Map<never, never>();
const NO_ALIASES: readonly string[] = [];

/** Loads every table whose columns are known, with its tags, aliases, lineage and history. */
export async function loadTableFacts(view: View, yieldIfDue: YieldIfDue): Promise<LoadedTables> {
  const identities = await readAllIdentities(view);
  const now = await readMapTime(view);
  const histories = await HistoryReader.open(view, now);
  const { parents, feeders } = await loadLineage(view, yieldIfDue);
  const statusOf = await loadStatuses(view, yieldIfDue);

  const columns = new ColumnPool();
  const shareRepeats = sharingRepeats();
  const tables: TableFacts[] = [];

  for await (const page of listWholeTables(view)) {
    const historyOf = await histories.read([...page.keys()]);
    const sizes = await readSizes(view, page);

    for (const [key, table] of page) {
      // Every catalog has an identical information_schema, which is not worth reporting.
      if (table.columns === null || isInformationSchema(table.name)) continue;

      const facts = toTableFacts(feeders.get(key) ?? key, table, columns);

      facts.status = statusOf(table.name);
      facts.identity = identities.get(key) ?? facts.key;
      facts.parents = parents.get(key) ?? NOTHING;
      facts.hasLineage = parents.has(key) || feeders.has(key);
      facts.bytes = sizes.get(key) ?? null;
      facts.history = historyOf(key, table);

      shareRepeats(facts);
      tables.push(facts);
    }

    await yieldIfDue();
  }

  columns.seal();

  return { tables, columns, now };
}

/** The facts in a table's own record. The others are left empty. */
export function toTableFacts(key: string, table: ReportedTable, pool: ColumnPool): TableFacts {
  return {
    key,
    fullName: fullName(table.name),
    name: table.name,
    type: table.type,
    owner: table.owner,
    sources: table.sources,
    createdAt: table.createdAt,
    createdBy: table.createdBy,
    updatedAt: table.updatedAt,
    bytes: null,
    location: table.storagePath && normaliseLocation(table.storagePath),
    isDocumented: Boolean(table.comment?.trim()),
    status: null,
    columns: (table.columns ?? []).map((column) => pool.idOf(column)),
    identity: key,
    aliases: NO_ALIASES,
    parents: NOTHING,
    hasLineage: false,
    history: NO_HISTORY,
  };
}

/** Gives a function that keeps one copy of what many tables have alike, which saves a fifth of the memory. */
function sharingRepeats(): (facts: TableFacts) => void {
  const intern = interning();
  const sourceLists = new Map<string, string[]>();

  return (facts) => {
    const { key, name, sources } = facts;

    if (facts.fullName === key) facts.fullName = key;
    facts.name = { catalog: intern(name.catalog), schema: intern(name.schema), table: name.table };
    facts.type = intern(facts.type);
    facts.owner = intern(facts.owner);
    facts.createdBy = intern(facts.createdBy);
    facts.sources = getOrCreate(sourceLists, sources.join('\0'), () => sources);
  };
}

async function loadLineage(
  view: View,
  yieldIfDue: YieldIfDue,
): Promise<{ parents: Map<string, Map<string, TracedColumns>>; feeders: Map<string, string> }> {
  const parents = new Map<string, Map<string, TracedColumns>>();
  // Each key maps to itself, so that all of a table's children share one copy of the string.
  const feeders = new Map<string, string>();

  for await (const edges of listTableEdges(view)) {
    for (const { source, target, columns } of edges) {
      const feeder = getOrCreate(feeders, nodeKey(source), (key) => key);

      getOrCreate(parents, nodeKey(target), () => new Map()).set(
        feeder,
        new TracedColumns(columns),
      );
    }

    await yieldIfDue();
  }

  return { parents, feeders };
}

async function loadStatuses(
  view: View,
  yieldIfDue: YieldIfDue,
): Promise<(table: TableName) => TableFacts['status']> {
  const statuses = new Map<string, TableFacts['status']>();

  for (const kind of ['catalog_tags', 'schema_tags', 'table_tags'] as const) {
    for await (const { items } of listRecords(view, { kind })) {
      for (const { key, content } of items) {
        const status = statusIn(content);
        if (status !== null && statuses.get(key) !== 'deprecated') statuses.set(key, status);
      }

      await yieldIfDue();
    }
  }

  if (statuses.size === 0) return () => null;

  return ({ catalog, schema, table }) =>
    statuses.get(keyOf({ catalog, schema, table })) ??
    statuses.get(keyOf({ catalog, schema })) ??
    statuses.get(keyOf({ catalog })) ??
    null;
}

/** The status may be a tag's value, as in Databricks' own tag, or a tag's name. */
function statusIn(tags: Tag[]): TableFacts['status'] {
  const isTagged = (status: string): boolean =>
    tags.some(
      ({ name, value }) =>
        value?.toLowerCase() === status ||
        (name.toLowerCase().replace(/^(system\.|is_)/, '') === status &&
          !/^(false|no?|0)$/i.test(value ?? '')),
    );

  if (isTagged('deprecated')) return 'deprecated';

  return isTagged('certified') ? 'certified' : null;
}
