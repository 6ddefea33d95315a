import type { ReactNode } from 'react';
import type { GroupTag } from '../../server/api-types.js';
import { Badge } from '../components/badge.js';

export const TAGS: Record<GroupTag, { title: string; meaning: string }> = {
  governance_view: { title: 'Governance view', meaning: 'A view shows some of a table’s columns' },
  pipeline_stage: {
    title: 'Pipeline stage',
    meaning: 'One feeds the other, or they are bronze, silver and gold',
  },
  shards: { title: 'Shards', meaning: 'The names differ only by a date or a number' },
  environment_copy: {
    title: 'Environment copy',
    meaning: 'The names differ only by dev, test, prod or the like',
  },
  shared_source: { title: 'Shared source', meaning: 'Members have a parent in common' },
  lineage_confirmed: {
    title: 'Lineage confirmed',
    meaning: 'All of the view’s columns trace to the table',
  },
};

export const HIDDEN_BY_DEFAULT: GroupTag[] = [
  'governance_view',
  'pipeline_stage',
  'shards',
  'environment_copy',
];

export function TagBadge({ tag }: { tag: GroupTag }): ReactNode {
  return <Badge title={TAGS[tag].meaning}>{TAGS[tag].title}</Badge>;
}
