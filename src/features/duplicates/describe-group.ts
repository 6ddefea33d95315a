import type { DuplicateGroup, DuplicatePair } from '../../model/duplicates.js';
import { compareText, sortedUnique } from '../../text/phrases.js';
import { roundTo } from './measures.js';
import { goldReason, rank } from './ranking.js';
import { type Cluster, type Explanation, LARGEST_WHOLE_GROUP, LINKS_PER_MEMBER } from './scorer.js';
import type { TableFacts } from './table-facts.js';

export interface GroupContext {
  /** Whether any table has a known consumer. If none has, a count of zero is no sign of disuse. */
  knowsConsumers: boolean;
}

/** A group that still lacks `copies`, which need the tables' access to be read first. */
export interface GroupDraft {
  group: Omit<DuplicateGroup, 'copies'>;
  copies: Explanation['copies'];
}

/** Ranks a cluster's members and builds the group that is stored and reported. */
export function describeGroup(
  id: number,
  cluster: Cluster,
  { knowsConsumers }: GroupContext,
): GroupDraft {
  const { members } = cluster;

  const ranked = rank(cluster.merits());
  const gold = ranked[0]?.table;
  const { tags, byDesign, copies } = cluster.explain(ranked.map(({ table }) => table));

  const isTruncated = members.length > LARGEST_WHOLE_GROUP;
  const pairs = cluster.pairs().sort(bestPairFirst);

  const unread = members.filter(
    ({ identity, history }) => identity !== gold?.identity && history.regularConsumers === 0,
  );
  const coverage = members.filter((member) => member.hasLineage).length / members.length;

  const group = {
    group_id: id,
    label: gold ? cluster.label(gold) : '',
    tables: members.map((member) => member.fullName).sort(compareText),
    pairs: isTruncated ? bestLinks(pairs) : pairs,
    pairs_truncated: isTruncated,
    gold_standard: gold?.fullName ?? '',
    gold_scores: byName(ranked.map(({ table, score }) => [table, score])),
    gold_parts: byName(ranked.map(({ table, parts }) => [table, parts])),
    gold_reason: goldReason(ranked),
    tags,
    by_design: byName([...byDesign]),
    aliases: byName(
      members.filter(({ aliases }) => aliases.length > 0).map((each) => [each, [...each.aliases]]),
    ),
    table_types: sortedUnique(members.map((member) => member.type)),
    owners: sortedUnique(members.map((member) => member.owner).filter((owner) => owner !== null)),
    dead_duplicates: knowsConsumers ? unread.map((member) => member.fullName) : [],
    lineage_info: coverage > 0 ? { lineage_coverage: roundTo(coverage, 2) } : {},
  };

  return { group, copies };
}

function byName<Value>(entries: [TableFacts, Value][]): Record<string, Value> {
  // Given a prototype, V8 would create and keep a hidden class for each group's set of names.
  const record: Record<string, Value> = Object.create(null);
  for (const [table, value] of entries) record[table.fullName] = value;

  return record;
}

function bestPairFirst(a: DuplicatePair, b: DuplicatePair): number {
  return (
    b.composite_score - a.composite_score ||
    compareText(a.table_a, b.table_a) ||
    compareText(a.table_b, b.table_b)
  );
}

/** Keeps a pair if it is among the best few of either of its tables. */
function bestLinks(bestFirst: DuplicatePair[]): DuplicatePair[] {
  const links = new Map<string, number>();

  const isAmongBestOf = (table: string): boolean => {
    const position = (links.get(table) ?? 0) + 1;
    links.set(table, position);

    return position <= LINKS_PER_MEMBER;
  };

  return bestFirst.filter((pair) => [pair.table_a, pair.table_b].map(isAmongBestOf).includes(true));
}
