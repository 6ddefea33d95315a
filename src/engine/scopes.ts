import { FEATURES } from '../model/features.js';
import type { ObjectName } from '../model/names.js';
import type { Scope } from '../model/run.js';
import { whereIn } from '../store/batches.js';
import type { View } from '../store/schema.js';
import { closeVersions, putVersions } from '../store/versions.js';
import { contentOf, visible } from '../store/visible.js';
import { before } from './runs.js';

export interface ScopeOutcome extends Omit<Scope, 'source' | 'lastGoodRead'> {
  /** When it was last read as part of a wider scope, if it had none of its own then. */
  readWithin?: number | null;
}

type ScopeName = Pick<Scope, 'catalog' | 'schema' | 'feature'>;

const LOST_DETAIL =
  'An earlier run read it. If it is no longer wanted, switch it off in the config.';

/**
 * Records the outcome of some scopes. A scope that keeps its earlier data keeps the date of that data.
 * It then counts as unread even if it is only a detail, or the map would go stale unnoticed.
 */
export async function putScopes(
  view: View,
  source: string,
  outcomes: ScopeOutcome[],
  readAt: number,
): Promise<void> {
  const earlier = (await findScopes(before(view), source, outcomes)).map(contentOf<Scope>);
  const lastGoodReads = new Map(earlier.map((scope) => [keyOfScope(scope), scope.lastGoodRead]));

  const rows = outcomes.map(({ readWithin = null, ...outcome }) => {
    const key = keyOfScope(outcome);
    const keepsData = outcome.state === 'unread' || outcome.state === 'degraded';
    const earlierRead = lastGoodReads.has(key) ? (lastGoodReads.get(key) ?? null) : readWithin;
    const lastGoodRead = outcome.state === 'read' ? readAt : keepsData ? earlierRead : null;

    const scope: Scope = { source, ...outcome, lastGoodRead };
    const isLost = scope.state === 'degraded' && lastGoodRead !== null;
    const reason = `${scope.reason} ${LOST_DETAIL}`;

    return { key, source, content: isLost ? { ...scope, state: 'unread', reason } : scope };
  });

  await putVersions(view, { table: 'scope', source }, rows);
}

/** For scopes that have ceased to exist, such as those of a dropped catalog. */
export async function closeScopes(view: View, source: string, scopes: ScopeName[]): Promise<void> {
  const ids = (await findScopes(view, source, scopes)).map(({ id }) => id);

  await closeVersions(view, 'scope', ids);
}

/** With a place, only the scopes that cover it. */
export async function listScopes(
  view: View,
  source?: string,
  place?: ObjectName,
): Promise<Scope[]> {
  const rows = await visible(view, 'scope')
    .select('body')
    .where((row) => row.and(source === undefined ? {} : { source }))
    .$call((query) => (place ? query.where('key', 'in', keysCovering(place)) : query))
    .orderBy('source')
    .orderBy('key')
    .execute();

  return rows.map(contentOf<Scope>);
}

/** The scopes that belong to no catalog. */
export function listSourceWideScopes(view: View): Promise<Scope[]> {
  return listScopes(view, undefined, { catalog: '' });
}

function findScopes(
  view: View,
  source: string,
  names: ScopeName[],
): Promise<{ id: number; body: string }[]> {
  const own = visible(view, 'scope').select(['id', 'body']).where('source', '=', source);

  return whereIn(own, 'key', names.map(keyOfScope));
}

export function keyOfScope({ catalog, schema, feature }: ScopeName): string {
  return `${[catalog, schema].filter(Boolean).join('.').toLowerCase()}/${feature}`;
}

function keysCovering({ catalog, schema }: ObjectName): string[] {
  return FEATURES.flatMap((feature) => [
    keyOfScope({ catalog: null, feature }),
    keyOfScope({ catalog, feature }),
    keyOfScope({ catalog, schema, feature }),
  ]);
}
