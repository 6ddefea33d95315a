import type { ReactNode } from 'react';
import type { GroupTag } from '../../server/api-types.js';
import { Badge } from '../components/badge.js';

export const TAGS: Record<GroupTag, { title: string; meaning: string }> = {
  governance_view: { title: 'Governance view', meaning: 'A view, which holds no rows' },
  pipeline_stage: {
    title: 'Pipeline stage',
    meaning: 'One feeds the other regularly or transforms it, or they are bronze, silver and gold',
  },
  shards: { title: 'Shards', meaning: 'The names differ only by a date or a number' },
  environment_copy: {
    title: 'Environment copy',
    meaning: 'The names differ only by dev, test, prod or the like',
  },
  family: {
    title: 'Family',
    meaning: 'Their schemas have much the same tables, as tenants and regions do',
  },
  own_rows: {
    title: 'Own rows',
    meaning: 'It has a feed of its own, or is too large to be a copy',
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
  'family',
  'own_rows',
];

export function TagBadge({ tag }: { tag: GroupTag }): ReactNode {
  return <Badge title={TAGS[tag].meaning}>{TAGS[tag].title}</Badge>;
}
