import { z } from 'zod';
import { readWatermark } from '../../engine/increments.js';
import { listScopes } from '../../engine/scopes.js';
import { listSources } from '../../engine/source-records.js';
import type { Feature } from '../../model/features.js';
import type { Scope } from '../../model/run.js';
import { DAY_MS, startOfDay } from '../../model/time.js';
import type { Coverage } from '../../model/usage.js';
import { definitionOf } from '../../sources/registry.js';
import type { View } from '../../store/schema.js';
import { counted, formatCount } from '../../text/phrases.js';
import { totalStatements } from './figures.js';
import { readUsageOf } from './store.js';

export const UsageVisibility = z.object({
  source: z.string(),
  window: z
    .object({ first_day: z.string(), last_day: z.string() })
    .nullable()
    .describe('Null where usage is unknown.'),
  blind_spots: z.array(z.string()),
});

export type UsageVisibility = z.infer<typeof UsageVisibility>;

const NOT_READ = 'Usage could not be read.';

/** How much of its tables' use each source can show. */
export async function usageVisibility(view: View): Promise<UsageVisibility[]> {
  const scopes = await listScopes(view);
  const visibilities: UsageVisibility[] = [];

  for (const { id: source, type, groupsOf } of await listSources(view)) {
    if (groupsOf !== undefined) continue;

    const scopeOf = (feature: string): Scope | undefined =>
      scopes.find(
        (scope) => scope.source === source && scope.feature === feature && scope.catalog === null,
      );

    const coverage = (await readUsageOf(view, 'coverage', [source]))[0]?.content;
    const reason =
      definitionOf({ type })?.neverHas?.usage ?? whyUnknown(scopeOf('usage'), coverage);

    if (reason !== undefined || coverage === undefined) {
      visibilities.push({ source, window: null, blind_spots: [reason ?? NOT_READ] });
    } else {
      const window = { first_day: coverage.firstDay, last_day: coverage.lastDay };
      const wasRead = (feature: Feature): boolean => scopeOf(feature)?.state === 'read';

      visibilities.push({ source, window, blind_spots: blindSpots(coverage, wasRead) });
    }
  }

  return visibilities;
}

/** For each source, the days back to the start of its lineage or to its first statement, whichever is later. */
export async function readDaysSeen(
  view: View,
  sources: Iterable<string>,
): Promise<Map<string, number>> {
  const days = new Map<string, number>();

  for (const { source, content } of await readUsageOf(view, 'coverage', sources)) {
    const { firstActiveDay, lastDay } = content;
    const lineage = await readWatermark(view, source, 'lineage');
    const starts = [firstActiveDay, lineage?.firstDay].map((day) => startOfDay(day ?? lastDay));

    days.set(source, (startOfDay(lastDay) - Math.max(...starts)) / DAY_MS);
  }

  return days;
}

function whyUnknown(scope: Scope | undefined, coverage: Coverage | undefined): string | undefined {
  if (scope?.state === 'off')
    return 'Usage is switched off, by include_usage_statistics or by reading only Hive.';
  if (scope?.state !== 'read' || coverage === undefined)
    return `${NOT_READ} ${scope?.reason ?? ''}`.trim();

  return coverage.attributed === 0
    ? 'No statement in the query history could be attributed to a table.'
    : undefined;
}

function blindSpots(coverage: Coverage, wasRead: (feature: Feature) => boolean): string[] {
  const { unattributed, partly, firstDay, firstActiveDay, settings } = coverage;

  return [
    coverage.isFromApi === true &&
      'The history was read over REST, which shows one workspace, and of that only the statements that the reader may view: perhaps just its own.',
    wasRead('table_lineage')
      ? 'Classic clusters are not in the query history, and show only where they left lineage.'
      : 'Classic clusters are not in the query history, and lineage was not read.',
    wasRead('audit_log')
      ? 'Engines that read the files with keys of their own are not seen, and nor are workspaces in other regions.'
      : 'Engines that read the files directly are not seen, and nor are shares or workspaces in other regions.',
    unattributed > 0 &&
      `${formatCount(unattributed)} of ${counted(totalStatements(coverage), 'statement')} could not be attributed to any table.`,
    partly > 0 && `${counted(partly, 'statement')} may have read more tables than could be told.`,
    firstActiveDay !== firstDay && `The history has no statement before ${firstActiveDay}.`,
    settings.pushesDown && 'Statements with no lineage row were not read.',
    !settings.includeOperations && 'Only SELECT statements were read.',
  ].filter((spot) => spot !== false);
}
