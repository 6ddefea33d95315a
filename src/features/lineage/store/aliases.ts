import { groupBy } from '../../../model/collections.js';
import { whereIn } from '../../../store/batches.js';
import type { View } from '../../../store/schema.js';
import { putVersions } from '../../../store/versions.js';
import { contentOf, visible } from '../../../store/visible.js';

/** A table that is the same data as every other with its identity. */
export interface Alias {
  key: string;
  fullName: string;
  identity: string;
}

export async function putAliases(view: View, aliases: Alias[]): Promise<void> {
  await putVersions(
    view,
    { table: 'alias' },
    aliases.map((alias) => ({ key: alias.key, content: alias, identity: alias.identity })),
  );
}

/** The identity of each of these tables that has an alias. */
export async function readIdentities(view: View, keys: string[]): Promise<Map<string, string>> {
  const rows = await whereIn(visible(view, 'alias').select(['key', 'identity']), 'key', keys);

  return new Map(rows.map((row) => [row.key, row.identity]));
}

export async function readAllIdentities(view: View): Promise<Map<string, string>> {
  const rows = await visible(view, 'alias').select(['key', 'identity']).execute();

  return new Map(rows.map((row) => [row.key, row.identity]));
}

/** For each of these tables that has aliases, all of its keys. Aliases share one array. */
export async function aliasKeysOf(view: View, keys: string[]): Promise<Map<string, string[]>> {
  const identities = new Set((await readIdentities(view, keys)).values());
  const members = visible(view, 'alias').select(['key', 'identity']).orderBy('key');

  const sets = groupBy(await whereIn(members, 'identity', identities), ({ identity }) => identity);

  return new Map(
    [...sets.values()]
      .map((set) => set.map(({ key }) => key))
      .flatMap((names) => names.map((key) => [key, names] as const)),
  );
}

export async function aliasesOf(view: View, key: string): Promise<string[]> {
  const identity = (await readIdentities(view, [key])).get(key);
  if (identity === undefined) return [];

  const rows = await visible(view, 'alias')
    .select('body')
    .where('identity', '=', identity)
    .where('key', '!=', key)
    .orderBy('key')
    .execute();

  return rows.map((row) => contentOf<Alias>(row).fullName);
}
