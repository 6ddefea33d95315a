import { chunks, groupBy } from '../model/collections.js';
import { fullName } from '../model/names.js';
import { readActivity } from '../store/activity.js';
import { readIdentities } from '../store/aliases.js';
import { linksAround } from '../store/edges.js';
import type { View } from '../store/schema.js';
import { readTables } from '../store/tables.js';

/** All that scoring, tagging and ranking know about a table. */
export interface Profile {
  key: string;
  fullName: string;
  catalog: string;
  schema: string;
  name: string;
  type: string;
  owner: string | null;
  updatedAt: number | null;
  columns: { name: string; type: string | null }[];
  /** Tables with one identity are aliases of each other. */
  identity: string;
  /** The keys of the tables that feed it directly. */
  parents: ReadonlySet<string>;
  /** It is at either end of some edge between tables. */
  hasLineage: boolean;
  consumers: number;
}

const TABLES_PER_READ = 1000;

/** A table whose columns are unknown has no profile, and so is never matched. */
export async function loadProfiles(
  view: View,
  keys: string[],
  breathe: () => Promise<void>,
): Promise<Map<string, Profile>> {
  const profiles = new Map<string, Profile>();

  for (const batch of chunks(keys, TABLES_PER_READ)) {
    for (const profile of await loadBatch(view, batch)) profiles.set(profile.key, profile);

    await breathe();
  }

  return profiles;
}

async function loadBatch(view: View, keys: string[]): Promise<Profile[]> {
  const tables = await readTables(view, keys);
  const identities = await readIdentities(view, keys);
  const activities = await readActivity(view, keys);

  const parentLinks = groupBy(await linksAround(view, keys, 'upstream'), (link) => link.to);
  const feeders = new Set((await linksAround(view, keys, 'downstream')).map((link) => link.from));

  return [...tables].flatMap(([key, { name, type, owner, updatedAt, columns }]) => {
    if (columns === null) return [];

    const parents = new Set(parentLinks.get(key)?.map((link) => link.from));

    return {
      key,
      fullName: fullName(name),
      catalog: name.catalog,
      schema: name.schema,
      name: name.table,
      type,
      owner,
      updatedAt,
      columns,
      identity: identities.get(key) ?? key,
      parents,
      hasLineage: parents.size > 0 || feeders.has(key),
      consumers: activities.get(key)?.consumers ?? 0,
    };
  });
}
