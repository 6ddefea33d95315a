import type { Scope } from '../model/run.js';
import { FEATURES } from '../model/source.js';
import { inBatches } from './batches.js';
import { before } from './runs.js';
import type { View } from './schema.js';
import { closeVersions, putVersions, visibleAt } from './versions.js';

export type ScopeOutcome = Omit<Scope, 'source' | 'lastGoodRead'>;

/** Records how some scopes fared. One that kept its earlier data keeps that data's date. */
export async function putScopes(
  view: View,
  source: string,
  outcomes: ScopeOutcome[],
  readAt: number,
): Promise<void> {
  const earlier = await findScopes(before(view), source, outcomes.map(keyOfScope));
  const lastGoodReads = new Map(earlier.map((scope) => [keyOfScope(scope), scope.lastGoodRead]));

  const rows = outcomes.map((outcome) => {
    const key = keyOfScope(outcome);
    const keepsData = outcome.state === 'unread' || outcome.state === 'degraded';
    const carried = keepsData ? (lastGoodReads.get(key) ?? null) : null;
    const lastGoodRead = outcome.state === 'read' ? readAt : carried;

    return { key, source, content: { source, ...outcome, lastGoodRead } satisfies Scope };
  });

  await putVersions(view, { table: 'scope', source }, rows);
}

/** For scopes that have ceased to exist, such as those of a dropped catalog. */
export async function closeScopes(
  view: View,
  source: string,
  scopes: Pick<Scope, 'catalog' | 'feature'>[],
): Promise<void> {
  const rows = await selectByKeys(view, source, scopes.map(keyOfScope));

  await closeVersions(
    view,
    'scope',
    rows.map((row) => row.id),
  );
}

/** With a catalog, only its scopes and those of the whole source. */
export async function listScopes(
  { db, run }: View,
  source?: string,
  catalog?: string,
): Promise<Scope[]> {
  const rows = await db
    .selectFrom('scope')
    .select('body')
    .where(visibleAt(run))
    .where((row) => row.and(source === undefined ? {} : { source }))
    .$if(catalog !== undefined, (query) => query.where('key', 'in', keysAround(catalog ?? '')))
    .orderBy('source')
    .orderBy('key')
    .execute();

  return rows.map((row) => JSON.parse(row.body) as Scope);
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

export function keyOfScope({ catalog, feature }: Pick<Scope, 'catalog' | 'feature'>): string {
  return `${catalog?.toLowerCase() ?? ''}/${feature}`;
}

function keysAround(catalog: string): string[] {
  return FEATURES.flatMap((feature) => [
    keyOfScope({ catalog: null, feature }),
    keyOfScope({ catalog, feature }),
  ]);
}
