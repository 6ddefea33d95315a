import { listScopes } from '../../engine/scopes.js';
import { listSources } from '../../engine/source-records.js';
import { HIVE_METASTORE } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { gapsOf } from './caveats.js';

const ANY_CATALOG = '';

/** Every reason why the grants in the map may be incomplete. */
export async function listGrantGaps(view: View): Promise<string[]> {
  const scopes = await listScopes(view);
  const sources = (await listSources(view)).filter(({ groupsOf }) => !groupsOf);

  return sources.flatMap((source) => {
    const gaps = [ANY_CATALOG, HIVE_METASTORE].flatMap((name) => gapsOf(source, name, scopes));

    return [...new Set(gaps)].map((gap) => `${source.id}: ${gap}`);
  });
}
