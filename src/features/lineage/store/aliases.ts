import { inBatches } from '../../../store/batches.js';
import type { View } from '../../../store/schema.js';
import { putVersions, visibleAt } from '../../../store/versions.js';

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
export async function readIdentities(
  { db, run }: View,
  keys: string[],
): Promise<Map<string, string>> {
  const rows = await inBatches(keys, (batch) =>
    db
      .selectFrom('alias')
      .select(['key', 'identity'])
      .where('key', 'in', batch)
      .where(visibleAt(run))
      .execute(),
  );

  return new Map(rows.map((row) => [row.key, row.identity]));
}

export async function readAllIdentities({ db, run }: View): Promise<Map<string, string>> {
  const rows = await db
    .selectFrom('alias')
    .select(['key', 'identity'])
    .where(visibleAt(run))
    .execute();

  return new Map(rows.map((row) => [row.key, row.identity]));
}

export async function aliasesOf(view: View, key: string): Promise<string[]> {
  const identity = (await readIdentities(view, [key])).get(key);
  if (identity === undefined) return [];

  const rows = await view.db
    .selectFrom('alias')
    .select('body')
    .where('identity', '=', identity)
    .where('key', '!=', key)
    .where(visibleAt(view.run))
    .orderBy('key')
    .execute();

  return rows.map((row) => (JSON.parse(row.body) as Alias).fullName);
}
