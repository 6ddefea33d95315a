import { uniq } from 'es-toolkit/array';
import { listScopes } from '../../engine/scopes.js';
import { listSources } from '../../engine/source-records.js';
import { groupBy } from '../../model/collections.js';
import { type Feature, featureLabel } from '../../model/features.js';
import { isSelective } from '../../model/filters.js';
import type { LineageNode } from '../../model/lineage.js';
import { isHiveCatalog, parseTableName } from '../../model/names.js';
import { dayOf } from '../../model/time.js';
import type { Watermark } from '../../model/watermarks.js';
import type { View } from '../../store/schema.js';
import { counted, listedBriefly } from '../../text/phrases.js';
import { listOpaqueViews } from '../lineage/store/opaque-views.js';
import { describeGap, isMissed } from '../runs/run-report.js';
import { usageVisibility } from '../usage/usage-visibility.js';
import type { ImpactWalk } from './walk-impact.js';

const NEEDED: Feature[] = ['tables', 'views', 'table_lineage', 'column_lineage', 'usage', 'jobs'];
const MOST_GAPS = 5;
const MOST_NAMES = 10;

/** What could depend on the changes, and would not have been seen. */
export async function findBlindSpots(
  view: View,
  walk: ImpactWalk,
  { window, readAnonymously }: { window: Watermark | undefined; readAnonymously: LineageNode[] },
): Promise<string[]> {
  const unparsed = walk.unharmed.filter(
    ({ usedColumns, kind }) => usedColumns === null && kind !== 'COPY',
  );
  const inHive = walk.affected.filter(({ at }) =>
    isHiveCatalog(parseTableName(at.name)?.catalog ?? ''),
  );
  const visibility = await usageVisibility(view);
  const selective = (await listSources(view)).filter(({ filters }) => isSelective(filters));

  return uniq([
    window === undefined
      ? 'No lineage was read, so only views and the query history could be followed.'
      : `Only what ran from ${window.firstDay} to ${dayOf(window.end)} was seen.`,
    ...(await unreadFeatures(view)),
    ...selective.map(
      ({ id }) => `${id}: The config leaves some tables out, and what they feed is not followed.`,
    ),
    ...about(
      unparsed.map(({ target }) => target),
      'table',
      'written by SQL that was not seen, which may filter or join on the column',
    ),
    ...about(await listOpaqueViews(view), 'view', 'whose sources are not all known'),
    ...about(readAnonymously, 'table', 'read by someone whom lineage does not name'),
    ...about(
      inHive.map(({ at }) => at),
      'Hive table',
      'whose reads by classic clusters leave no record',
    ),
    ...visibility.flatMap(({ source, blind_spots }) =>
      blind_spots.map((spot) => (visibility.length > 1 ? `${source}: ${spot}` : spot)),
    ),
  ]);
}

async function unreadFeatures(view: View): Promise<string[]> {
  const scopes = (await listScopes(view)).filter(({ feature }) => NEEDED.includes(feature));
  const missed = scopes.filter(isMissed);

  const lacking = scopes
    .filter(({ feature }) => ['views', 'table_lineage', 'column_lineage'].includes(feature))
    .filter(({ catalog, state }) => catalog === null && (state === 'absent' || state === 'off'));

  return [
    ...missed.slice(0, MOST_GAPS).map((scope) => `${scope.source}: ${describeGap(scope)}`),
    ...(missed.length > MOST_GAPS
      ? [`${counted(missed.length - MOST_GAPS, 'more scope')} could not be read.`]
      : []),
    ...[...groupBy(lacking, ({ source }) => source)].map(
      ([source, alike]) =>
        `${source}: Not provided, or switched off: ${alike.map(({ feature }) => featureLabel(feature)).join('; ')}.`,
    ),
  ];
}

function about(things: { name: string }[], noun: string, trouble: string): string[] {
  const names = uniq(things.map(({ name }) => name));

  return names.length === 0
    ? []
    : [`${counted(names.length, noun)} ${trouble}: ${listedBriefly(names, MOST_NAMES)}.`];
}
