import { chunk } from 'es-toolkit/array';
import type { DuplicateSettings } from '../../../model/duplicates.js';
import type { ScoredLink, Scorer } from '../scorer.js';
import type { LoadedTables } from '../table-facts.js';
import type { YieldIfDue } from '../yielding.js';
import { Candidates } from './candidates.js';
import { formClusters } from './clusters.js';
import { PairScorer } from './pair-scorer.js';
import { buildScoringIndex } from './scoring-index.js';
import type { TableLink } from './sibling-discount.js';
import type { IndexedTable } from './table-classes.js';
import { type TablePair, TablePairs } from './table-pairs.js';

const CLASSES_PER_BATCH = 2000;

/** Pairs that reach this fraction of the threshold still count in a group's mean score. */
export const NEAR_MISS = 0.5;

/**
 * The default scorer, which weighs each column and word by its rarity. It builds an index, picks
 * candidate pairs, scores them, and clusters the links. See `docs/reference/duplicates.md`.
 */
export async function weightedScorer(
  loaded: LoadedTables,
  { weights, threshold, synonyms, words }: DuplicateSettings,
  yieldIfDue: YieldIfDue,
): Promise<Scorer> {
  const index = await buildScoringIndex(loaded, { words, synonyms }, yieldIfDue);

  const { tables, classes } = index;
  const batches = chunk(classes, CLASSES_PER_BATCH);
  const scorer = new PairScorer(index, weights);

  // Only `findLinks` needs these, so `cluster` lets go of them.
  let pairing: Promise<[Candidates, TablePairs]> | undefined;

  const linksOf = (pairs: TablePair[]): ScoredLink[] =>
    pairs.flatMap(([a, b]): ScoredLink[] => {
      const { score, signals } = scorer.compareQuickly(a, b);

      return score >= NEAR_MISS * threshold ? [[a.id, b.id, score, signals.name]] : [];
    });

  return {
    notes: [],
    batchCount: batches.length,

    async findLinks(batch) {
      pairing ??= Promise.all([Candidates.build(index, yieldIfDue), new TablePairs(tables)]);

      const [candidates, tablePairs] = await pairing;
      const links: ScoredLink[][] = [];

      for (const tableClass of batches[batch] ?? []) {
        for (const partner of candidates.partnersOf(tableClass)) {
          links.push(linksOf(tablePairs.between(partner, tableClass)));
        }

        for (const member of tableClass.members) {
          if (member.table.parents.size > 0) links.push(linksOf(tablePairs.alongLineage(member)));
        }

        await yieldIfDue();
      }

      return links.flat();
    },

    cluster(links) {
      pairing = undefined;

      const input = { ...loaded, tables, scorer, threshold, yieldIfDue };

      return formClusters(toTableLinks(links, tables), input);
    },
  };
}

/** Drops repeats, since a pair can be found both through the index and through lineage. */
function toTableLinks(links: ScoredLink[], tables: IndexedTable[]): TableLink[] {
  const unique = new Map<number, TableLink>();

  for (const [one, other, score, nameSimilarity] of links) {
    const [a, b] = [tables[Math.min(one, other)], tables[Math.max(one, other)]];

    if (a && b) unique.set(a.id * tables.length + b.id, { a, b, score, nameSimilarity });
  }

  return [...unique.values()];
}
