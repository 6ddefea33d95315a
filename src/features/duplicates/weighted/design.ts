import { type DesignTag, GROUP_TAGS, type GroupTag } from '../../../model/duplicates.js';
import { DisjointSets } from '../disjoint-sets.js';
import type { Explanation } from '../scorer.js';
import { haveCommonParent, type TableFacts } from '../table-facts.js';
import { keepersFor } from './keepers.js';
import type { TableSignals } from './kinds.js';
import type { Judge } from './score.js';
import { findTies } from './ties.js';

/**
 * Works out which members are alike on purpose. Those tied to the best one are wanted, and the rest
 * are copies. A group has a design's tag, and so is hidden, only if it has no copy.
 */
export function explain(bestFirst: TableSignals[], judge: Judge): Explanation {
  const families = new DisjointSets<TableSignals>();
  const byDesign = new Map<TableFacts, DesignTag>();
  const tags = new Set<GroupTag>();
  const models = new Map<TableFacts, DesignTag>();

  for (const [first, second, tag] of findTies(bestFirst, judge)) {
    if (!families.join(first, second)) continue;

    if (!byDesign.has(second.table)) byDesign.set(second.table, tag);
    if (!models.has(first.table)) models.set(first.table, tag);

    tags.add(tag);
    if (tag === 'governance_view' && isTracedTo(second, first)) tags.add('lineage_confirmed');
  }

  // A silver table with a twin in dev is a pipeline stage. Only the twin is an environment copy.
  for (const [table, tag] of models) if (!byDesign.has(table)) byDesign.set(table, tag);

  const [wanted = []] = families.setsOf(bestFirst);
  const isWanted = new Set(wanted);
  const strays = bestFirst.filter((member) => !isWanted.has(member));
  const keepers = keepersFor(strays, wanted, byDesign);

  for (const { table } of strays) {
    if (keepers.has(table)) continue;

    byDesign.set(table, 'shards');
    tags.add('shards');
  }

  if (keepers.size > 0) tags.clear();
  if (haveCommonParent(bestFirst.map(({ table }) => table))) tags.add('shared_source');

  return { tags: GROUP_TAGS.filter((tag) => tags.has(tag)), byDesign, keepers };
}

function isTracedTo(view: TableSignals, table: TableSignals): boolean {
  return (
    (view.table.parents.get(table.table.key)?.tracedColumns ?? 0) >= view.kind.shape.terms.length
  );
}
