import { collect } from '../model/collections.js';
import { nodeKey } from '../model/lineage.js';
import type { Scope } from '../model/run.js';
import { counted, formatCount } from '../model/text.js';
import { type Day, isoTime, startOfDay } from '../model/time.js';
import type { Coverage } from '../model/usage.js';
import { readActivity } from '../store/activity.js';
import { aliasesOf, readIdentities } from '../store/aliases.js';
import { edgesAround } from '../store/edges.js';
import type { View } from '../store/schema.js';
import { listScopes } from '../store/scopes.js';
import { listSources } from '../store/sources.js';
import { listTables, readTables } from '../store/tables.js';
import { listSubjects, readUsageOf } from '../store/usage.js';
import { statementsIn } from '../usage/figures.js';

export interface SourceSight {
  source: string;
  /** Null where usage is unknown. */
  window: { first_day: Day; last_day: Day } | null;
  blind_spots: string[];
}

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
  sources: SourceSight[];
  tables: UnusedTable[];
}

const NOT_READ = 'Usage could not be read.';

/** The tables that nobody was seen to read: directly, under another name, or through a view. */
export async function reportUnused(view: View): Promise<UnusedReport> {
  const sources = await sightOfEachSource(view);
  const sighted = new Set(sources.filter(({ window }) => window).map(({ source }) => source));

  const [firstDay] = sources.flatMap(({ window }) => window?.first_day ?? []).sort();
  const used = await usedTables(view, firstDay === undefined ? 0 : startOfDay(firstDay));

  const tables: UnusedTable[] = [];

  for await (const page of listTables(view)) {
    const idle = page.filter(({ key }) => !used.has(key));
    const keys = idle.map(({ key }) => key);

    const details = await readTables(view, keys);
    const activity = await readActivity(view, keys);

    for (const { key, fullName, type } of idle) {
      const table = details.get(key);

      tables.push({
        full_name: fullName,
        table_type: type,
        usage: table?.sources.some((source) => sighted.has(source)) ? 'no use seen' : 'unknown',
        owner: table?.owner ?? null,
        created_at: isoTime(table?.createdAt ?? null),
        last_read: isoTime(activity.get(key)?.lastRead ?? null),
        last_write: isoTime(activity.get(key)?.lastWrite ?? null),
      });
    }
  }

  return { sources, tables };
}

async function usedTables(view: View, since: number): Promise<Set<string>> {
  const used = new Set((await collect(listSubjects(view, 'table'))).flat());

  for await (const page of listTables(view)) {
    for (const [key, { lastRead }] of await readActivity(
      view,
      page.map((table) => table.key),
    )) {
      if (lastRead !== null && lastRead >= since) used.add(key);
    }
  }

  for (let fresh = [...used]; fresh.length > 0; ) {
    const edges = await edgesAround(view, fresh, 'upstream');
    const reached = edges
      .filter(({ kind }) => kind === 'VIEW')
      .map(({ source }) => nodeKey(source));

    for (const key of (await readIdentities(view, fresh)).keys()) {
      reached.push(...(await aliasesOf(view, key)).map((name) => name.toLowerCase()));
    }

    fresh = [...new Set(reached)].filter((key) => !used.has(key));
    for (const key of fresh) used.add(key);
  }

  return used;
}

async function sightOfEachSource(view: View): Promise<SourceSight[]> {
  const scopes = await listScopes(view);
  const sights: SourceSight[] = [];

  for (const { id: source, type } of await listSources(view)) {
    const scopeOf = (feature: string): Scope | undefined =>
      scopes.find(
        (scope) => scope.source === source && scope.feature === feature && scope.catalog === null,
      );

    const coverage = (await readUsageOf(view, 'coverage', [source]))[0]?.content;
    const reason =
      type === 'glue'
        ? 'Glue does not record who reads a table.'
        : whyUnknown(scopeOf('usage'), coverage);

    if (reason !== undefined || coverage === undefined) {
      sights.push({ source, window: null, blind_spots: [reason ?? NOT_READ] });
    } else {
      const window = { first_day: coverage.firstDay, last_day: coverage.lastDay };

      sights.push({
        source,
        window,
        blind_spots: blindSpots(coverage, scopeOf('table_lineage')?.state === 'read'),
      });
    }
  }

  return sights;
}

function whyUnknown(scope: Scope | undefined, coverage: Coverage | undefined): string | undefined {
  if (scope?.state === 'off') return 'Usage is switched off, by include_usage_statistics.';
  if (scope?.state !== 'read' || coverage === undefined)
    return `${NOT_READ} ${scope?.reason ?? ''}`.trim();

  return coverage.attributed === 0
    ? 'No statement in the query history could be attributed to a table.'
    : undefined;
}

function blindSpots(coverage: Coverage, hasLineage: boolean): string[] {
  const { unattributed, firstDay, firstActiveDay, settings } = coverage;

  return [
    hasLineage
      ? 'Classic clusters are not in the query history, and show only where they left lineage.'
      : 'Classic clusters are not in the query history, and lineage was not read.',
    'Engines that read the files directly are not seen, and nor are workspaces in other regions.',
    unattributed > 0 &&
      `${formatCount(unattributed)} of ${counted(statementsIn(coverage), 'statement')} could not be attributed to any table.`,
    firstActiveDay !== firstDay && `The history has no statement before ${firstActiveDay}.`,
    settings.pushesDown && 'Statements with no lineage row were not read.',
    !settings.includeOperations && 'Only SELECT statements were read.',
  ].filter((spot) => spot !== false);
}
