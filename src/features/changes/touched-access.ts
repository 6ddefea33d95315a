import { keyOf, parseTableName } from '../../model/names.js';
import { EVERYONE, principalKey } from '../../model/principals.js';
import { batchesOf } from '../../store/batches.js';
import { listHoldings } from '../access/securables.js';
import { readDirectory } from '../access/stored-directory.js';
import { listOwnedTables, type OwnedTable } from '../inventory/store/owners.js';
import { readTables } from '../inventory/store/tables.js';
import type { GrantDiff, MemberDiff, OwnerChange } from './governance-changes.js';
import type { RunPair } from './run-pair.js';

/** The tables to which some changes can have changed the access, a batch at a time. */
export async function* tablesTouchedBy(
  { grants, owners, members }: { grants: GrantDiff; owners: OwnerChange[]; members: MemberDiff },
  runs: RunPair,
): AsyncGenerator<Map<string, OwnedTable>> {
  const { from, to, includes } = runs;
  if (from.run === 0) return;

  const groups = await groupsTouchedBy(members, runs);
  const holdings = groups.size > 0 ? await listHoldings(to) : [];

  const places = new Set([
    ...[...grants.added, ...grants.removed, ...owners].map(({ securable }) =>
      securable.toLowerCase(),
    ),
    ...holdings.flatMap(({ key, principal }) => (groups.has(principalKey(principal)) ? key : [])),
  ]);

  if (groups.size === 0 && [...places].every((place) => parseTableName(place))) {
    for (const keys of batchesOf([...places].sort())) yield readTables(to, keys);

    return;
  }

  const isTouched = (key: string, { name: { catalog, schema }, owner }: OwnedTable): boolean =>
    groups.has(principalKey(owner ?? '')) ||
    [key, keyOf({ catalog }), keyOf({ catalog, schema })].some((place) => places.has(place));

  for await (const page of listOwnedTables(to))
    yield new Map([...page].filter(([key, table]) => isTouched(key, table) && includes(key)));
}

/** The keys of the groups that have other members now, directly or through a nested group. */
async function groupsTouchedBy(
  { added, removed }: MemberDiff,
  runs: RunPair,
): Promise<Set<string>> {
  const changed = new Set([...added, ...removed].map(({ group }) => principalKey(group)));
  const groups = new Set<string>();

  for (const view of changed.size > 0 ? [runs.from, runs.to] : []) {
    const directory = await readDirectory(view);

    for (const group of changed)
      for (const key of directory.chainsOf(group).keys()) groups.add(key);
  }

  // Nobody can join it or leave it.
  groups.delete(EVERYONE);

  return groups;
}
