import { mapPage, type PageRequest, pageOf } from '../../model/paging.js';
import type { GoldParts, GroupMember, GroupView } from '../../server/contract.js';
import { compareText } from '../../text/phrases.js';
import type { ReviewedGroup } from './dismissals.js';

/** A group as a screen shows it: member by member, best first. */
export function toGroupView(group: ReviewedGroup, page: PageRequest): GroupView {
  const { group_id, label, tags, gold_standard, gold_reason, gold_scores, dismissal } = group;

  const pointsOf = (table: string): number => gold_scores[table] ?? 0;
  const ranked = group.tables.toSorted((a, b) => pointsOf(b) - pointsOf(a) || compareText(a, b));

  return {
    group_id,
    label,
    tags,
    best_score: group.pairs[0]?.composite_score ?? 0,
    gold_standard,
    gold_reason,
    copy_count: group.copies.length,
    dismissal,
    members: mapPage(pageOf(ranked, page), (table) => toMember(group, table)),
  };
}

function toMember(group: ReviewedGroup, table: string): GroupMember {
  const copy = group.copies.find((each) => each.table === table);
  const role = copy ? 'copy' : (group.by_design[table] ?? null);

  return {
    table,
    role: table === group.gold_standard ? 'keep' : role,
    keeper: copy?.keeper ?? null,
    gold_score: group.gold_scores[table] ?? 0,
    gold_parts: group.gold_parts[table] as GoldParts,
    match: group.pairs.find((pair) => pair.table_a === table || pair.table_b === table) ?? null,
    extra_readers: copy ? copy.extra_readers : [],
    aliases: group.aliases[table] ?? [],
    has_no_consumer: group.dead_duplicates.includes(table),
  };
}
