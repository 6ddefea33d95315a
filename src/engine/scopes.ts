import type { ObjectName } from '../model/names.js';
import type { Scope } from '../model/run.js';
import { FEATURES } from '../model/source.js';
import { inBatches } from '../store/batches.js';
import type { View } from '../store/schema.js';
import { closeVersions, putVersions, visibleAt } from '../store/versions.js';
import { before } from './runs.js';

export interface ScopeOutcome extends Omit<Scope, 'source' | 'lastGoodRead'> {
  /** When it was last read as part of a wider scope, if it had none of its own then. */
  readWithin?: number | null;
}

type ScopeName = Pick<Scope, 'catalog' | 'schema' | 'feature'>;

const LOST_DETAIL =
  'An earlier run read it. If it is no longer wanted, switch it off in the config.';

/**
 * Records how some scopes fared. One that kept its earlier data keeps that data's date, and is
 * unread however small a detail it is, since the map would otherwise grow stale unnoticed.
 */
export async function putScopes(
  view: View,
  source: string,
  outcomes: ScopeOutcome[],
  readAt: number,
): Promise<void> {
  const earlier = await findScopes(before(view), source, outcomes.map(keyOfScope));
  const lastGoodReads = new Map(earlier.map((scope) => [keyOfScope(scope), scope.lastGoodRead]));

  const rows = outcomes.map(({ readWithin = null, ...outcome }) => {
    const key = keyOfScope(outcome);
    const keepsData = outcome.state === 'unread' || outcome.state === 'degraded';
    const carried = keepsData
      ? lastGoodReads.has(key)
        ? (lastGoodReads.get(key) ?? null)
        : readWithin
      : null;
    const lastGoodRead = outcome.state === 'read' ? readAt : carried;

    const scope: Scope = { source, ...outcome, lastGoodRead };
    const isLost = scope.state === 'degraded' && lastGoodRead !== null;
    const reason = `${scope.reason} ${LOST_DETAIL}`;

    return { key, source, content: isLost ? { ...scope, state: 'unread', reason } : scope };
  });

  await putVersions(view, { table: 'scope', source }, rows);
}

/** For scopes that have ceased to exist, such as those of a dropped catalog. */
export async function closeScopes(view: View, source: string, scopes: ScopeName[]): Promise<void> {
  const rows = await selectByKeys(view, source, scopes.map(keyOfScope));

  await closeVersions(
    view,
    'scope',
    rows.map((row) => row.id),
  );
}

/** With a place, only the scopes that cover it. */
export async function listScopes(
  { db, run }: View,
  source?: string,
  place?: ObjectName,
): Promise<Scope[]> {
  const rows = await db
    .selectFrom('scope')
    .select('body')
    .where(visibleAt(run))
    .where((row) => row.and(source === undefined ? {} : { source }))
    .$call((query) => (place ? query.where('key', 'in', keysAround(place)) : query))
    .orderBy('source')
    .orderBy('key')
    .execute();

  return rows.map((row) => JSON.parse(row.body) as Scope);
}

/** The scopes that belong to no catalog. */
export function listSourceWideScopes(view: View): Promise<Scope[]> {
  return listScopes(view, undefined, { catalog: '' });
}

async function findScopes(view: View, source: string, keys: string[]): Promise<Scope[]> {
  const rows = await selectByKeys(view, source, keys);

  return rows.map((row) => JSON.parse(row.body) as Scope);
}

function selectByKeys(
  { db, run }: View,
  source: string,
  keys: string[],
): Promise<{ id: number; body: string }[]> {
  return inBatches(keys, (batch) =>
    db
      .selectFrom('scope')
      .select(['id', 'body'])
      .where('source', '=', source)
      .where('key', 'in', batch)
      .where(visibleAt(run))
      .execute(),
  );
}

export function keyOfScope({ catalog, schema, feature }: ScopeName): string {
  return `${[catalog, schema].filter(Boolean).join('.').toLowerCase()}/${feature}`;
}

function keysAround({ catalog, schema }: ObjectName): string[] {
  return FEATURES.flatMap((feature) => [
    keyOfScope({ catalog: null, feature }),
    keyOfScope({ catalog, feature }),
    keyOfScope({ catalog, schema, feature }),
  ]);
}
