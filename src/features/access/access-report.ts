import { keyOf } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { AccessReader, type AccessSubject } from './access-reader.js';
import type { TableAccess } from './effective.js';

/** The start of a list that can be long. */
export interface Names {
  count: number;
  names: string[];
}

/** The public JSON of who can use a table. */
export interface AccessReport {
  access: TableAccess;
  /** For each group of `access` that has known members. */
  group_members: (Names & { group: string })[];
  /** Those who can read only by adding up what several of their groups hold. */
  combined_readers: Names;
}

const MOST_NAMES = 20;

export async function reportAccess(view: View, table: AccessSubject): Promise<AccessReport> {
  const reader = await AccessReader.open(view);

  const access = (await reader.read([table])).get(keyOf(table.name));
  if (access === undefined) throw new Error('A table was read without its access.');

  const groups = access.entries.map(({ principal: group }) => ({
    group,
    ...startOf(reader.membersOf(group).map(({ name, email }) => email ?? name)),
  }));

  return {
    access,
    group_members: groups.filter(({ count }) => count > 0),
    combined_readers: startOf(reader.combinedReaders(access)),
  };
}

function startOf(names: string[]): Names {
  return { count: names.length, names: names.slice(0, MOST_NAMES) };
}
