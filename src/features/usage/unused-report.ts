import { chunk } from 'es-toolkit/array';
import { collect, groupBy, largest } from '../../model/collections.js';
import { isViewType } from '../../model/inventory.js';
import { nodeKey } from '../../model/lineage.js';
import { isHiveCatalog } from '../../model/names.js';
import { isoTime, startOfDay } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { counted } from '../../text/phrases.js';
import { readRecords } from '../inventory/store/records.js';
import {
  listTables,
  type ReportedTable,
  readTables,
  type TableSummary,
} from '../inventory/store/tables.js';
import { readActivity } from '../lineage/store/activity.js';
import { readAllIdentities } from '../lineage/store/aliases.js';
import { edgesAround } from '../lineage/store/edges.js';
import { listSubjects, readUsageOf } from './store.js';
import { type UsageVisibility, usageVisibility } from './usage-visibility.js';

export interface UnusedTable {
  full_name: string;
  table_type: string;
  usage: 'no use seen' | 'unknown';
  owner: string | null;
  created_at: string | null;
  /** By the lineage tables, which can look further back. */
  last_read: string | null;
  last_write: string | null;
}

export interface UnusedReport {
  sources: UsageVisibility[];
  tables: UnusedTable[];
}

/** For each table that has aliases, the keys of all of them and its own. They share one list. */
type Aliases = ReadonlyMap<string, readonly string[]>;

const KEYS_PER_READ = 500;

/** The tables that nobody was seen to read: directly, under another name, or through a view. */
export async function reportUnused(view: View, among?: ReadonlySet<string>): Promise<UnusedReport> {
  const sources = await usageVisibility(view);
  const sighted = new Set(sources.filter(({ window }) => window).map(({ source }) => source));

  const [firstDay] = sources.flatMap(({ window }) => window?.first_day ?? []).sort();
  const aliases = await readAliases(view);
  const used = await usedTables(view, aliases, firstDay === undefined ? 0 : startOfDay(firstDay));
  const unsighted = await withUnsightedAlias(view, aliases, sighted);

  const tables: UnusedTable[] = [];
  const opaqueViews: string[] = [];

  for await (const page of pagesOfTables(view)) {
    opaqueViews.push(
      ...(await withUnknownInputs(
        view,
        page.filter(({ key }) => used.has(key)),
      )),
    );
    tables.push(
      ...(await describeIdle(
        view,
        page.filter(({ key }) => !used.has(key) && (among?.has(key) ?? true)),
        (key, table) => isSighted(table, sighted) && !unsighted.has(key),
      )),
    );
  }

  if (opaqueViews.length > 0) {
    const spot = `Not all the tables are known behind ${counted(opaqueViews.length, 'view')} in use, such as ${opaqueViews[0]}.`;

    for (const { window, blind_spots } of sources) if (window) blind_spots.push(spot);
  }

  return { sources, tables };
}

async function* pagesOfTables(view: View): AsyncGenerator<TableSummary[]> {
  for await (const page of listTables(view)) {
    for (const part of chunk(page, KEYS_PER_READ)) {
      yield part;
      await takeTurn();
    }
  }
}

async function withUnknownInputs(view: View, tables: TableSummary[]): Promise<string[]> {
  const views = tables.filter(({ type }) => isViewType(type));
  const definitions = await readRecords(
    view,
    'definitions',
    views.map(({ key }) => key),
  );

  return views
    .filter(({ key }) => !definitions.get(key)?.some(({ content }) => content.hasAllTables))
    .map(({ fullName }) => fullName);
}

async function describeIdle(
  view: View,
  idle: TableSummary[],
  wouldShowUse: (key: string, table: ReportedTable | undefined) => boolean,
): Promise<UnusedTable[]> {
  const keys = idle.map(({ key }) => key);

  const details = await readTables(view, keys);
  const activity = await readActivity(view, keys);
  const days = groupBy(await readUsageOf(view, 'table', keys), ({ subject }) => subject);

  return idle.map(({ key, fullName, type }) => {
    const writes = (days.get(key) ?? []).flatMap(({ content }) =>
      content.operations.map(({ lastRun }) => lastRun),
    );

    return {
      full_name: fullName,
      table_type: type,
      usage: wouldShowUse(key, details.get(key)) ? 'no use seen' : 'unknown',
      owner: details.get(key)?.owner ?? null,
      created_at: isoTime(details.get(key)?.createdAt ?? null),
      last_read: isoTime(activity.get(key)?.lastRead ?? null),
      last_write: isoTime(largest([activity.get(key)?.lastWrite ?? null, ...writes])),
    };
  });
}

/** Whether a read of the table would have been seen. */
function isSighted(table: ReportedTable | undefined, sighted: ReadonlySet<string>): boolean {
  // A classic cluster that reads a Hive table leaves neither history nor lineage.
  if (table === undefined || isHiveCatalog(table.name.catalog)) return false;

  return table.sources.some((source) => sighted.has(source));
}

/** The tables whose data could be read unseen, under one of its names. */
async function withUnsightedAlias(
  view: View,
  aliases: Aliases,
  sighted: ReadonlySet<string>,
): Promise<Set<string>> {
  const unsighted: string[] = [];

  for (const keys of chunk([...aliases.keys()], KEYS_PER_READ)) {
    const tables = await readTables(view, keys);

    unsighted.push(...keys.filter((key) => !isSighted(tables.get(key), sighted)));
    await takeTurn();
  }

  return new Set(allNamesOf(unsighted, aliases));
}

async function readAliases(view: View): Promise<Aliases> {
  const identities = await readAllIdentities(view);
  const sets = groupBy(identities.keys(), (key) => identities.get(key));

  return new Map([...sets.values()].flatMap((keys) => keys.map((key) => [key, keys] as const)));
}

/** Each list is taken once, however many of its tables are asked about. */
function allNamesOf(keys: string[], aliases: Aliases): string[] {
  return [...new Set(keys.map((key) => aliases.get(key) ?? [key]))].flat();
}

async function usedTables(view: View, aliases: Aliases, since: number): Promise<Set<string>> {
  let reached = (await collect(listSubjects(view, 'table'))).flat();

  for await (const page of pagesOfTables(view)) {
    const keys = page.map(({ key }) => key);

    for (const [key, { lastRead }] of await readActivity(view, keys)) {
      if (lastRead !== null && lastRead >= since) reached.push(key);
    }
  }

  const used = new Set<string>();

  while (reached.length > 0) {
    const fresh = allNamesOf(
      [...new Set(reached)].filter((key) => !used.has(key)),
      aliases,
    );

    for (const key of fresh) used.add(key);
    reached = await inputsOfViews(view, fresh);
  }

  return used;
}

async function inputsOfViews(view: View, keys: string[]): Promise<string[]> {
  const inputs: string[] = [];

  for (const batch of chunk(keys, KEYS_PER_READ)) {
    for (const { kind, source } of await edgesAround(view, batch, 'upstream')) {
      if (kind === 'VIEW') inputs.push(nodeKey(source));
    }

    await takeTurn();
  }

  return inputs;
}
