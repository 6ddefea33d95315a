import { listScopes } from '../../engine/scopes.js';
import { listSources, type SourceRecord } from '../../engine/source-records.js';
import { type Feature, GRANT_FEATURES } from '../../model/features.js';
import type { Scope } from '../../model/run.js';
import type { OwnedTable } from '../inventory/store/owners.js';
import type { RunPair } from './run-pair.js';

/** Who can use a table follows from these. */
export const ACCESS_FEATURES: Feature[] = ['schemas', ...GRANT_FEATURES, 'group_membership'];

/**
 * Gives a test of whether both runs had these features for a table. If only one did, a difference
 * between them is one in what lakemap could see, and need not be a change.
 */
export async function comparableTables(
  { from, to }: RunPair,
  features: Feature[],
): Promise<(table: Pick<OwnedTable, 'name' | 'sources'>) => boolean> {
  const [earlier = [], later = []] = [await listScopes(from), await listScopes(to)].map((scopes) =>
    scopes.filter(({ feature }) => features.includes(feature)),
  );

  const [hadData, hasData] = [dataTest(earlier), dataTest(later)];
  const differing = [...earlier, ...later].filter((scope) => hadData(scope) !== hasData(scope));

  // The groups of one source apply to the tables of all.
  if (differing.some(({ feature }) => feature === 'group_membership')) return () => false;

  const comparesSight =
    features.some((feature) => GRANT_FEATURES.includes(feature)) &&
    ![...earlier, ...later].some(isStale);

  const describe = ({ id, filters, omitsOwners, grantSight }: SourceRecord): string =>
    JSON.stringify([id, filters, omitsOwners, comparesSight && grantSight]);

  const asBefore = new Set((await listSources(from)).map(describe));
  const unchanged = (await listSources(to)).filter((source) => asBefore.has(describe(source)));

  const alike = new Set(unchanged.map(({ id }) => id));
  const places = new Set(differing.map(placeOf));

  return ({ name: { catalog, schema }, sources }) =>
    sources.every(
      (source) =>
        alike.has(source) &&
        ![{ catalog: null }, { catalog }, { catalog, schema }].some((place) =>
          places.has(placeOf({ source, ...place })),
        ),
    );
}

/** A catalog or a schema with no scope of its own was read with what holds it. */
function dataTest(scopes: Scope[]): (scope: Scope) => boolean {
  const keyOf = (scope: Scope): string => `${placeOf(scope)}\0${scope.feature}`;
  const known = new Map(scopes.map((scope) => [keyOf(scope), scope.lastGoodRead !== null]));

  return (scope) =>
    known.get(keyOf(scope)) ??
    known.get(keyOf({ ...scope, schema: undefined })) ??
    known.get(keyOf({ ...scope, catalog: null, schema: undefined })) ??
    false;
}

/** Grants that are kept from an earlier run prove nothing about how many a reader is shown. */
function isStale({ state, lastGoodRead }: Scope): boolean {
  return state === 'unread' && lastGoodRead !== null;
}

function placeOf({
  source,
  catalog,
  schema,
}: Pick<Scope, 'source' | 'catalog' | 'schema'>): string {
  return [source, catalog?.toLowerCase(), schema?.toLowerCase()].join('\0');
}
