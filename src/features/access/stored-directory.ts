import { groupBy } from '../../model/collections.js';
import type { Scope } from '../../model/run.js';
import type { Db, View } from '../../store/schema.js';
import { readParts } from '../inventory/store/records.js';
import { PrincipalDirectory } from './directory.js';
import { toRoster } from './roster.js';

const latest = new WeakMap<Db, { version: string; directory: PrincipalDirectory }>();

/** Reads the groups of the given sources, or else of all. */
export async function readDirectory(view: View, sources?: string[]): Promise<PrincipalDirectory> {
  const records = (await readParts(view, 'group_membership', '')).filter(
    (record) => sources === undefined || sources.includes(record.source),
  );

  return new PrincipalDirectory(
    [...groupBy(records, (record) => record.source).values()].flatMap((own) =>
      toRoster(own.map(({ content }) => content)),
    ),
  );
}

/** Membership changes only together with its scopes, so they show when the cache is stale. */
export async function cachedDirectory(view: View, scopes: Scope[]): Promise<PrincipalDirectory> {
  const stored = scopes.filter(
    ({ feature, lastGoodRead }) => feature === 'group_membership' && lastGoodRead !== null,
  );
  if (stored.length === 0) return new PrincipalDirectory([]);

  const version = JSON.stringify([view.run, stored]);
  const cached = latest.get(view.db);
  if (cached?.version === version) return cached.directory;

  const directory = await readDirectory(view);
  latest.set(view.db, { version, directory });

  return directory;
}
