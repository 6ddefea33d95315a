import { z } from 'zod';
import { listSourceWideScopes } from '../../engine/scopes.js';
import { LakemapError } from '../../model/errors.js';
import { fullName } from '../../model/names.js';
import { EVERYONE, PrincipalType, principalKey } from '../../model/principals.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { fieldGrid, type Grid } from '../../text/grid.js';
import { compareText, listed, sortedUnique } from '../../text/phrases.js';
import { didYouMean } from '../../text/suggest.js';
import { listOwnedTables } from '../inventory/store/owners.js';
import { AccessReader } from './access-reader.js';
import { membershipFaults, unknownMembers } from './caveats.js';
import type { PrincipalDirectory } from './directory.js';
import { AccessOrigin, can, describeOrigins } from './effective.js';
import { listGrantGaps } from './grant-gaps.js';
import { listHoldings } from './securables.js';

export const UsableTable = z.object({
  table: z.string(),
  read: z.boolean(),
  write: z.boolean(),
  via: z.array(AccessOrigin),
});

export type UsableTable = z.infer<typeof UsableTable>;

/** What one person, group or service principal can read and write. */
export const PrincipalReport = z.object({
  principal: z.string(),
  type: PrincipalType,
  groups: z.array(z.string()).describe('All that it is in, directly or not.'),
  is_complete: z.boolean().describe('False means that it may be able to do more.'),
  caveats: z.array(z.string()),
  tables: z.array(UsableTable),
});

export type PrincipalReport = z.infer<typeof PrincipalReport>;

export const PRINCIPAL_GRID: Grid<UsableTable> = fieldGrid(
  ['table', 'read', 'write', 'via'],
  (row) => [{ ...row, via: describeOrigins(row.via) }],
);

export async function reportPrincipal(view: View, typed: string): Promise<PrincipalReport> {
  const reader = await AccessReader.open(view);
  const { directory } = reader;
  const key = keyOfTyped(typed, directory);

  const grantees = new Set((await listHoldings(view)).map(({ principal }) => principal));
  const tables: UsableTable[] = [];

  for await (const page of listOwnedTables(view)) {
    const subjects = [...page.values()];
    const origins = await reader.readFor(key, subjects);

    for (const [index, { name, owner }] of subjects.entries()) {
      const via = origins[index];
      if (via === undefined) continue;

      const [read, write] = [can('read', via), can('write', via)];

      if (read || write) tables.push({ table: fullName(name), read, write, via });
      if (owner !== null) grantees.add(owner);
    }

    await takeTurn();
  }

  const known = [EVERYONE, ...directory.names, ...grantees];
  const principal = known.find((name) => principalKey(name) === key);
  const type = directory.typeOf(key);
  const unknown = `No grant, owner or group names ${typed}.${didYouMean(typed, known)}`;

  // A person who is in no group can still do what everyone can.
  if (principal === undefined && type === 'group')
    throw new LakemapError(
      'usage',
      `${unknown} Give an email address, a group or an application id.`,
    );

  const gaps = [
    ...(await listGrantGaps(view)),
    ...membershipFaults(await listSourceWideScopes(view)),
  ];
  const unexpanded = unexpandedGroups(grantees, key, directory);

  return {
    principal: principal ?? typed,
    type,
    groups: [...directory.chainsOf(key).values()]
      .flatMap((chain) => chain.slice(-1))
      .sort(compareText),
    is_complete:
      gaps.length === 0 &&
      principal !== undefined &&
      (unexpanded.length === 0 || key === EVERYONE || directory.nameOf(key) !== undefined),
    caveats: [
      ...(principal === undefined ? [`${unknown} This is what everyone can do.`] : []),
      ...gaps,
      ...(unexpanded.length > 0 ? [unknownMembers(unexpanded)] : []),
    ],
    tables,
  };
}

/** People know each other by name, and grants know a service principal only by its id. */
function keyOfTyped(typed: string, directory: PrincipalDirectory): string {
  const key = principalKey(typed.trim());
  if (directory.nameOf(key) !== undefined) return key;

  const [only = key, ...others] = directory.keysCalled(key);
  if (others.length === 0) return only;

  throw new LakemapError(
    'usage',
    `${typed} could be any of ${listed(sortedUnique([only, ...others]))}. Give one of those.`,
  );
}

/** The groups that the principal may be in without lakemap knowing. */
function unexpandedGroups(
  grantees: Set<string>,
  key: string,
  directory: PrincipalDirectory,
): string[] {
  return sortedUnique(
    [...grantees].flatMap((name) =>
      directory
        .unknownWithin(principalKey(name))
        .flatMap((group) => (group === key ? [] : (directory.nameOf(group) ?? name))),
    ),
  );
}
