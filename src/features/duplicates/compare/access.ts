import { z } from 'zod';
import { sortedUnique } from '../../../text/phrases.js';
import type { AccessReader } from '../../access/access-reader.js';
import type { AccessEntry } from '../../access/effective.js';

const Ability = z.enum(['READ', 'WRITE']);

export const PermissionDifference = z.object({
  principal: z.string(),
  privileges_a: z.array(z.string()),
  privileges_b: z.array(z.string()),
  match: z.boolean(),
  access_a: z.array(Ability),
  access_b: z.array(Ability),
});

export const AccessHolder = z.object({
  principal: z.string(),
  privileges: z.array(z.string()),
  type: z.enum(['group', 'user']),
  members: z.array(z.object({ name: z.string(), email: z.string().nullable() })),
  member_count: z.int(),
});

type Ability = z.infer<typeof Ability>;
type PermissionDifference = z.infer<typeof PermissionDifference>;
type AccessHolder = z.infer<typeof AccessHolder>;

const MOST_MEMBERS = 100;

export function diffPermissions(ofA: AccessEntry[], ofB: AccessEntry[]): PermissionDifference[] {
  const [inA, inB] = [ofA, ofB].map(
    (entries) => new Map(entries.map((each) => [each.principal, each])),
  );

  const abilities = (entry: AccessEntry | undefined): Ability[] => [
    ...(entry?.read ? ['READ' as const] : []),
    ...(entry?.write ? ['WRITE' as const] : []),
  ];

  return sortedUnique([...ofA, ...ofB].map(({ principal }) => principal)).map((principal) => {
    const [a, b] = [inA?.get(principal), inB?.get(principal)];

    return {
      principal,
      privileges_a: a?.privileges ?? [],
      privileges_b: b?.privileges ?? [],
      match: a?.privileges.join() === b?.privileges.join(),
      access_a: abilities(a),
      access_b: abilities(b),
    };
  });
}

export function toHolder(
  { principal, privileges, type }: AccessEntry,
  reader: AccessReader,
): AccessHolder {
  const members = type === 'group' ? reader.membersOf(principal) : [];

  return {
    principal,
    privileges,
    type: type === 'group' ? 'group' : 'user',
    members: members.slice(0, MOST_MEMBERS),
    member_count: members.length,
  };
}
