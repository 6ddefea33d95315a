import { uniq } from 'es-toolkit/array';
import type { Feature } from '../../model/features.js';
import type { LineageNode } from '../../model/lineage.js';
import { isHiveCatalog, parseTableName } from '../../model/names.js';
import { dayOf } from '../../model/time.js';
import type { Watermark } from '../../model/watermarks.js';
import type { View } from '../../store/schema.js';
import { listOpaqueViews } from '../lineage/store/opaque-views.js';
import { about, describeUnread } from '../runs/blind-spots.js';
import { usageVisibility } from '../usage/usage-visibility.js';
import type { ImpactWalk } from './walk-impact.js';

const NEEDED: Feature[] = ['tables', 'views', 'table_lineage', 'column_lineage', 'usage', 'jobs'];
const EXPECTED: Feature[] = ['views', 'table_lineage', 'column_lineage'];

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

  return uniq([
    window === undefined
      ? 'No lineage was read, so only views and the query history could be followed.'
      : `Only what ran from ${window.firstDay} to ${dayOf(window.end)} was seen.`,
    ...(await describeUnread(view, NEEDED, EXPECTED)),
    ...about(
      unparsed.map(({ target }) => target.name),
      'table',
      'written by SQL that was not seen, which may filter or join on the column',
    ),
    ...about(namesOf(await listOpaqueViews(view)), 'view', 'whose sources are not all known'),
    ...about(namesOf(readAnonymously), 'table', 'read by someone whom lineage does not name'),
    ...about(
      inHive.map(({ at }) => at.name),
      'Hive table',
      'whose reads by classic clusters leave no record',
    ),
    ...visibility.flatMap(({ source, blind_spots }) =>
      blind_spots.map((spot) => (visibility.length > 1 ? `${source}: ${spot}` : spot)),
    ),
  ]);
}

function namesOf(things: { name: string }[]): string[] {
  return things.map(({ name }) => name);
}
