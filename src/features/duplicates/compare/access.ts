import { sortedUnique } from '../../../text/phrases.js';
import type { AccessReader } from '../../access/access-reader.js';
import type { AccessEntry } from '../../access/effective.js';

export interface PermissionDifference {
  principal: string;
  privileges_a: string[];
  privileges_b: string[];
  match: boolean;
  access_a: Ability[];
  access_b: Ability[];
}

type Ability = 'READ' | 'WRITE';

export interface AccessHolder {
  principal: string;
  privileges: string[];
  type: 'group' | 'user';
  members: { name: string; email: string | null }[];
  member_count: number;
}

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
