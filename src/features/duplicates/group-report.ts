import { z } from 'zod';
import { getOrCreate } from '../../model/collections.js';
import {
  DESIGN_TAGS,
  type DuplicateGroup,
  DuplicatePair,
  GoldParts,
  GROUP_TAGS,
  onlyLooksAlike,
  RedundantCopy,
  ReviewedGroup,
} from '../../model/duplicates.js';
import { mapPage, type PageRequest, paged, pageOf } from '../../model/paging.js';
import type { View } from '../../store/schema.js';
import { compareText } from '../../text/phrases.js';
import { Dismissals } from './dismissals.js';
import type { GroupFilter, GroupIndex } from './group-index.js';
import { unfitness } from './ranking.js';
import { explainCopy } from './roles/sentences.js';
import { listDismissals } from './store/dismissals.js';
import { listGroups, readGroups } from './store/groups.js';

export const GroupMember = z.object({
  table: z.string(),
  role: z.enum(['keep', 'copy', ...DESIGN_TAGS]).nullable(),
  keeper: z.string().nullable().describe('Set for a copy.'),
  only_looks_alike: z.boolean().describe('For a copy: nothing shows that it has the same rows.'),
  why: z
    .string()
    .nullable()
    .describe('For a copy: its evidence, and how it differs from its keeper.'),
  gold_score: z.number(),
  gold_parts: GoldParts,
  match: DuplicatePair.or(z.null()).describe('Its best pair.'),
  extra_readers: RedundantCopy.shape.extra_readers,
  aliases: z.array(z.string()),
  has_no_consumer: z.boolean(),
});

export type GroupMember = z.infer<typeof GroupMember>;

/** A group as a screen shows it: member by member. */
export const GroupView = ReviewedGroup.pick({
  group_id: true,
  label: true,
  tags: true,
  gold_standard: true,
  gold_reason: true,
  dismissal: true,
})
  .extend({
    best_score: z.number(),
    copy_count: z.int(),
    members: paged(GroupMember).describe(
      'The gold standard, then the copies. A list of groups gives the first 8 of each.',
    ),
  })
  .meta({ id: 'GroupView' });

export type GroupView = z.infer<typeof GroupView>;

export const GroupsPage = paged(GroupView).extend({
  tag_counts: z.record(z.enum(GROUP_TAGS), z.int()).describe('Hidden groups are counted too.'),
  dismissed_count: z.int(),
});

export type GroupsPage = z.infer<typeof GroupsPage>;

const FIRST_MEMBERS = { offset: 0, limit: 8 };

export async function reportGroups(
  view: View,
  index: GroupIndex,
  request: GroupFilter & PageRequest,
  members: PageRequest = FIRST_MEMBERS,
): Promise<GroupsPage> {
  const dismissed = await listDismissals(view.db);
  const dismissals = new Dismissals(dismissed);

  const { groups, tagCounts, dismissedCount } = index.select(request, dismissed);
  const page = mapPage(pageOf(groups, request), (group) => group.group_id);

  return {
    ...page,
    items: (await readGroups(view, page.items)).map((group) =>
      toGroupView(dismissals.review(group), members),
    ),
    tag_counts: tagCounts,
    dismissed_count: dismissedCount,
  };
}

/** Adds its dismissal to each group: by default, to those that the run stored. */
export async function* listReviewedGroups(
  view: View,
  pages: AsyncIterable<DuplicateGroup[]> = listGroups(view),
): AsyncGenerator<ReviewedGroup[]> {
  const dismissals = await Dismissals.load(view.db);

  for await (const groups of pages) yield groups.map((group) => dismissals.review(group));
}

export function toGroupView(group: ReviewedGroup, page: PageRequest): GroupView {
  const { group_id, label, tags, gold_standard, gold_reason, dismissal } = group;

  return {
    group_id,
    label,
    tags,
    best_score: group.pairs[0]?.composite_score ?? 0,
    gold_standard,
    gold_reason,
    copy_count: group.copies.length,
    dismissal,
    members: pageOf(copiesFirst(membersOf(group)), page),
  };
}

/** A group can have thousands of members, so its lists are indexed rather than searched. */
export function membersOf(group: DuplicateGroup): GroupMember[] {
  const copies = new Map(group.copies.map((copy) => [copy.table, copy]));
  const unread = new Set(group.dead_duplicates);
  const bestPairs = new Map<string, DuplicatePair>();

  for (const pair of group.pairs) {
    for (const table of [pair.table_a, pair.table_b]) getOrCreate(bestPairs, table, () => pair);
  }

  return group.tables.map((table) => {
    const copy = copies.get(table);
    const role = copy ? 'copy' : (group.by_design[table] ?? null);

    return {
      table,
      role: table === group.gold_standard ? 'keep' : role,
      keeper: copy?.keeper ?? null,
      only_looks_alike: copy !== undefined && onlyLooksAlike(copy),
      why: copy ? explainCopy(copy) : null,
      gold_score: group.gold_scores[table] ?? 0,
      gold_parts: group.gold_parts[table] as GoldParts,
      match: bestPairs.get(table) ?? null,
      extra_readers: copy ? copy.extra_readers : [],
      aliases: group.aliases[table] ?? [],
      has_no_consumer: unread.has(table),
    };
  });
}

/** A short list should show what there is to act on, and a group can have many tenants or shards. */
export function copiesFirst(members: GroupMember[]): GroupMember[] {
  const placeOf = ({ role, only_looks_alike }: GroupMember): number =>
    role === 'keep' ? 0 : role === 'copy' ? 1 + Number(only_looks_alike) : 3;

  return bestFirst(members).sort((a, b) => placeOf(a) - placeOf(b));
}

export function bestFirst(members: GroupMember[]): GroupMember[] {
  return members.toSorted(
    (a, b) =>
      unfitness(a.gold_parts) - unfitness(b.gold_parts) ||
      b.gold_score - a.gold_score ||
      compareText(a.table, b.table),
  );
}
