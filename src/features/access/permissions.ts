import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import type { Grant } from '../../model/inventory.js';
import { compareText, sortedUnique } from '../../text/phrases.js';

/** Nearest first. */
const LEVELS = ['table', 'schema', 'catalog'] as const;

export type GrantsByLevel = Record<(typeof LEVELS)[number], Grant[]>;

export const Permission = z.object({
  principal: z.string(),
  privileges: z.array(z.string()),
  inherited_from: z.string().describe('The nearest level at which it was granted anything.'),
});

export type Permission = z.infer<typeof Permission>;

/** A grant reaches everything below it, so each principal has the union of its three levels. */
export function mergePermissions(grants: GrantsByLevel): Permission[] {
  const distanceOf = (level: string): number => [...LEVELS, level].indexOf(level);

  const nearestFirst = LEVELS.flatMap((level) =>
    grants[level].map((grant) => ({ ...grant, level: grant.inheritedFrom ?? level })),
  ).sort((a, b) => distanceOf(a.level) - distanceOf(b.level));

  return [...groupBy(nearestFirst, (grant) => grant.principal)]
    .map(([principal, held]) => ({
      principal,
      privileges: sortedUnique(held.map((grant) => grant.privilege)),
      inherited_from: held[0]?.level ?? 'table',
    }))
    .sort((a, b) => compareText(a.principal, b.principal));
}
