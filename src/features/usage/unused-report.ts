import { chunk } from 'es-toolkit/array';
import { z } from 'zod';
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
import { type Follow, type GraphPosition, walkLineage } from '../lineage/walk.js';
import { listSubjects, readUsageOf } from './store.js';
import { UsageVisibility, usageVisibility } from './usage-visibility.js';

const UnusedTable = z.object({
  full_name: z.string(),
  table_type: z.string(),
  usage: z.enum(['no use seen', 'unknown']),
  owner: z.string().nullable(),
  created_at: z.string().nullable(),
  last_read: z.string().nullable().describe('From lineage, which can look further back.'),
  last_write: z.string().nullable(),
});

export type UnusedTable = z.infer<typeof UnusedTable>;

export const UnusedReport = z.object({
  sources: z.array(UsageVisibility),
  tables: z.array(UnusedTable),
});

export type UnusedReport = z.infer<typeof UnusedReport>;

/** Maps each table that has aliases to all of its keys, its own included. Aliases share one array. */
type Aliases = ReadonlyMap<string, readonly string[]>;

const KEYS_PER_READ = 500;

/** The tables that nobody was seen to read: directly, under another name, or through a view. */
export async function reportUnused(view: View, among?: ReadonlySet<string>): Promise<UnusedReport> {
  const sources = await usageVisibility(view);
  const observedSources = new Set(
    sources.filter(({ window }) => window).map(({ source }) => source),
  );

  const [firstDay] = sources.flatMap(({ window }) => window?.first_day ?? []).sort();
  const aliases = await readAliases(view);
  const used = await usedTables(view, aliases, firstDay === undefined ? 0 : startOfDay(firstDay));
  const unobserved = await withUnobservedAlias(view, aliases, observedSources);

  const wouldShowUse = (key: string, table: ReportedTable | undefined): boolean =>
    isObserved(table, observedSources) && !unobserved.has(key);

  const tables: UnusedTable[] = [];
  const opaqueViews: string[] = [];

  for await (const page of pagesOfTables(view)) {
    const inUse = page.filter(({ key }) => used.has(key));
    const unused = page.filter(({ key }) => !used.has(key) && (among?.has(key) ?? true));

    opaqueViews.push(...(await withUnknownInputs(view, inUse)));
    tables.push(...(await describeUnused(view, unused, wouldShowUse)));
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
  const keys = views.map(({ key }) => key);
  const definitions = await readRecords(view, 'definitions', keys);

  return views
    .filter(({ key }) => !definitions.get(key)?.some(({ content }) => content.hasAllTables))
    .map(({ fullName }) => fullName);
}

async function describeUnused(
  view: View,
  unused: TableSummary[],
  wouldShowUse: (key: string, table: ReportedTable | undefined) => boolean,
): Promise<UnusedTable[]> {
  const keys = unused.map(({ key }) => key);

  const details = await readTables(view, keys);
  const activity = await readActivity(view, keys);
  const days = groupBy(await readUsageOf(view, 'table', keys), ({ subject }) => subject);

  return unused.map(({ key, fullName, type }) => {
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
function isObserved(
  table: ReportedTable | undefined,
  observedSources: ReadonlySet<string>,
): boolean {
  // A classic cluster that reads a Hive table leaves neither history nor lineage.
  if (table === undefined || isHiveCatalog(table.name.catalog)) return false;

  return table.sources.some((source) => observedSources.has(source));
}

/** The tables whose data could be read unseen, under one of its names. */
async function withUnobservedAlias(
  view: View,
  aliases: Aliases,
  observedSources: ReadonlySet<string>,
): Promise<Set<string>> {
  const unobserved: string[] = [];

  for (const keys of chunk([...aliases.keys()], KEYS_PER_READ)) {
    const tables = await readTables(view, keys);

    unobserved.push(...keys.filter((key) => !isObserved(tables.get(key), observedSources)));
    await takeTurn();
  }

  return new Set(allNamesOf(unobserved, aliases));
}

async function readAliases(view: View): Promise<Aliases> {
  const identities = await readAllIdentities(view);
  const sets = groupBy(identities.keys(), (key) => identities.get(key));

  return new Map([...sets.values()].flatMap((keys) => keys.map((key) => [key, keys] as const)));
}

/** Each shared array is copied only once, which keeps the cost linear for a large set of aliases. */
function allNamesOf(keys: string[], aliases: Aliases): string[] {
  return [...new Set(keys.map((key) => aliases.get(key) ?? [key]))].flat();
}

async function usedTables(view: View, aliases: Aliases, since: number): Promise<Set<string>> {
  const read = (await collect(listSubjects(view, 'table'))).flat();

  for await (const page of pagesOfTables(view)) {
    const keys = page.map(({ key }) => key);

    for (const [key, { lastRead }] of await readActivity(view, keys)) {
      if (lastRead !== null && lastRead >= since) read.push(key);
    }
  }

  const withAliases = (keys: string[]): GraphPosition[] =>
    allNamesOf(keys, aliases).map((node) => ({ node }));
  const throughViews: Follow<GraphPosition> = async (frontier) =>
    withAliases(await inputsOfViews(view, frontier));

  const start = withAliases(read);
  const hops = await collect(walkLineage(start, throughViews));

  return new Set([...start, ...hops.flatMap(({ arrivals }) => arrivals)].map(({ node }) => node));
}

async function inputsOfViews(view: View, views: GraphPosition[]): Promise<string[]> {
  const keys = views.map(({ node }) => node);
  const inputs: string[] = [];

  for (const batch of chunk(keys, KEYS_PER_READ)) {
    for (const { kind, source } of await edgesAround(view, batch, 'upstream')) {
      if (kind === 'VIEW') inputs.push(nodeKey(source));
    }

    await takeTurn();
  }

  return inputs;
}
