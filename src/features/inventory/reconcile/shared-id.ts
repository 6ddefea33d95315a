import { partition } from 'es-toolkit/array';
import { before } from '../../../engine/runs.js';
import { readSource, type SourceRecord } from '../../../engine/source-records.js';
import type { SourceRunState } from '../../../engine/source-run-state.js';
import type { View } from '../../../store/schema.js';

/** Configs that name no account can reach several under one id. This says which owns a catalog. */
export interface SharedId {
  /** Whether this run may remove from a catalog: only if no other account has listed it. */
  owns(catalog: string): boolean;
  reachesWith(catalogs: string[]): SourceRecord['reaches'];
}

/** Undefined for a source that has its id to itself. */
export async function sharedIdOf(
  view: View,
  { source, probe: { home } }: SourceRunState,
): Promise<SharedId | undefined> {
  if (!source.sharesId || home === undefined) return undefined;

  const earlier = await readSource(before(view), source.id);
  const [[own], others] = partition(earlier?.reaches ?? [], (reach) => reach.home === home);

  return {
    owns: (catalog) =>
      catalog === home ||
      (own?.catalogs.includes(catalog) === true &&
        !others.some(({ catalogs }) => catalogs.includes(catalog))),
    reachesWith: (catalogs) => [{ home, catalogs }, ...others],
  };
}
