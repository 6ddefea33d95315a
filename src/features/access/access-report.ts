import { z } from 'zod';
import { keyOf } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import type { OwnedTable } from '../inventory/store/owners.js';
import { AccessReader } from './access-reader.js';
import { TableAccess } from './effective.js';

const NameSample = z.object({
  count: z.int(),
  names: z.array(z.string()).describe('The first few.'),
});

export type NameSample = z.infer<typeof NameSample>;

/** Who can use a table. */
export const AccessReport = z.object({
  access: TableAccess,
  group_members: z.array(NameSample.extend({ group: z.string() })),
  combined_readers: NameSample.describe('They can read only by combining the grants of groups.'),
});

export type AccessReport = z.infer<typeof AccessReport>;

const MOST_NAMES = 20;

export async function reportAccess(view: View, table: OwnedTable): Promise<AccessReport> {
  const reader = await AccessReader.open(view);

  const access = (await reader.read([table])).get(keyOf(table.name));
  if (access === undefined) throw new Error('A table was read without its access.');

  const groups = access.entries.map(({ principal: group }) => ({
    group,
    ...sampleOf(reader.membersOf(group).map(({ name, email }) => email ?? name)),
  }));

  return {
    access,
    group_members: groups.filter(({ count }) => count > 0),
    combined_readers: sampleOf(reader.combinedReaders(access)),
  };
}

function sampleOf(names: string[]): NameSample {
  return { count: names.length, names: names.slice(0, MOST_NAMES) };
}
