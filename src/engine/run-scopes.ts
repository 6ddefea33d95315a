import type { Scope } from '../model/run.js';
import type { View } from '../store/schema.js';
import { listScopes } from './scopes.js';
import { listSources } from './source-records.js';

/** The scopes of a run's sources, without those that another config left under the same source id. */
export async function listRunScopes(view: View, sources: string[]): Promise<Scope[]> {
  const reached = new Map(
    (await listSources(view)).map(({ id, reaches }) => [id, reaches?.[0]?.catalogs]),
  );

  return (await listScopes(view)).filter(
    ({ source, catalog }) =>
      sources.includes(source) &&
      (catalog === null || (reached.get(source)?.includes(catalog) ?? true)),
  );
}
