import type { ChangeKind, ChangesPage } from '../../server/api-types.js';
import { formatCount } from '../text/format.js';

type ChangeTotal = ChangesPage['totals'][number];

export const CHANGE_KINDS: Record<ChangeKind, string> = {
  feed: 'Feeds',
  table: 'Tables',
  column: 'Columns',
  view: 'View definitions',
  statement: 'Statements',
  edge: 'Edges',
  mapping: 'Column mappings',
  tag: 'Tags',
  owner: 'Owners',
  member: 'Group members',
  grant: 'Grants',
  access: 'Effective access',
};

export function countOf({ added, removed, changed }: ChangeTotal): number {
  return added + removed + changed;
}

/** As in "2 added, 1 removed". */
export function describeChanges(total: ChangeTotal): string {
  return (['added', 'removed', 'changed'] as const)
    .flatMap((change) => (total[change] > 0 ? `${formatCount(total[change])} ${change}` : []))
    .join(', ');
}
