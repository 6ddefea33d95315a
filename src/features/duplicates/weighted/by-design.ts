import { DisjointSets } from '../../../model/disjoint-sets.js';
import { type DesignTag, GROUP_TAGS, type GroupTag } from '../../../model/duplicates.js';
import type { Explanation } from '../scorer.js';
import { haveCommonParent, type TableFacts } from '../table-facts.js';
import { findDesignRelations } from './design-relations.js';
import { keepersFor } from './keepers.js';
import type { PairScorer } from './pair-scorer.js';
import type { IndexedTable } from './table-classes.js';

/**
 * Decides which members are alike by design. Those related to the best member are wanted, and the
 * rest are copies. A group gets a design tag, which hides it, only if it contains no copy.
 */
export function explain(bestFirst: IndexedTable[], scorer: PairScorer): Explanation {
  const related = new DisjointSets<IndexedTable>();
  const byDesign = new Map<TableFacts, DesignTag>();
  const tags = new Set<GroupTag>();
  const originals = new Map<TableFacts, DesignTag>();

  for (const [first, second, tag] of findDesignRelations(bestFirst, scorer)) {
    if (!related.join(first, second)) continue;

    if (!byDesign.has(second.table)) byDesign.set(second.table, tag);
    if (!originals.has(first.table)) originals.set(first.table, tag);

    tags.add(tag);
    if (tag === 'governance_view' && isTracedTo(second, first)) tags.add('lineage_confirmed');
  }

  // A table's own tag comes first: a silver table that has a copy in dev is a pipeline stage, and
  // only the copy in dev is an environment copy.
  for (const [table, tag] of originals) if (!byDesign.has(table)) byDesign.set(table, tag);

  const [wanted = []] = related.setsOf(bestFirst);
  const isWanted = new Set(wanted);
  const unrelated = bestFirst.filter((member) => !isWanted.has(member));
  const keepers = keepersFor(unrelated, wanted, byDesign);

  for (const { table } of unrelated) {
    if (keepers.has(table)) continue;

    byDesign.set(table, 'shards');
    tags.add('shards');
  }

  if (keepers.size > 0) tags.clear();
  if (haveCommonParent(bestFirst.map(({ table }) => table))) tags.add('shared_source');

  return { tags: GROUP_TAGS.filter((tag) => tags.has(tag)), byDesign, keepers };
}

function isTracedTo(view: IndexedTable, { table }: IndexedTable): boolean {
  return (view.table.parents.get(table.key)?.tracedColumns ?? 0) >= view.columnSet.terms.length;
}
