import { chunk } from 'es-toolkit/array';
import { groupBy } from '../../../model/collections.js';
import { DisjointSets } from '../../../model/disjoint-sets.js';
import type { DuplicateSettings } from '../../../model/duplicates.js';
import { type Cluster, reaches, type ScoredLink, type Scorer } from '../scorer.js';
import type { LoadedTables, TableFacts } from '../table-facts.js';
import type { YieldIfDue } from '../yielding.js';
import { bucketByName } from './candidates.js';
import { explain, labelOf } from './describe.js';
import { meritsAmong } from './merits.js';
import { areComparable, type ClassicFeatures, compare, featuresOf, toPair } from './score.js';
import { createColumnNamer } from './vocabulary.js';

const BUCKETS_PER_BATCH = 1000;

/** Scores tables that share a name by a weighted mean of four signals. See `docs/reference/duplicates.md`. */
export async function classicScorer(
  { tables, columns }: LoadedTables,
  { synonyms, weights, threshold }: DuplicateSettings,
  yieldIfDue: YieldIfDue,
): Promise<Scorer> {
  const nameColumn = createColumnNamer(synonyms);
  const featuresOfTable = (table: TableFacts): ClassicFeatures =>
    featuresOf(table, columns, nameColumn);

  const { buckets, notes } = bucketByName(tables);
  const batches = chunk(buckets, BUCKETS_PER_BATCH);

  const featuresAt = (positions: number[]): [number, ClassicFeatures][] =>
    positions.flatMap((position) => {
      const table = tables[position];

      return table ? [[position, featuresOfTable(table)]] : [];
    });

  const toCluster = (links: ScoredLink[]): Cluster => {
    const positions = [...new Set(links.flatMap((link) => link.slice(0, 2)))].sort((a, b) => a - b);
    const members = positions.flatMap((position) => tables[position] ?? []);

    return {
      members,
      label: () => labelOf(members),
      merits: () => meritsAmong(members),
      explain: (bestFirst) => explain(bestFirst, featuresOfTable),

      pairs() {
        const features = new Map(featuresAt(positions));

        return links.flatMap(([one, other]) => {
          const [a, b] = [features.get(one), features.get(other)];

          return a && b ? toPair(a, b, weights) : [];
        });
      },
    };
  };

  return {
    notes,
    batchCount: batches.length,

    async findLinks(batch) {
      const links: ScoredLink[] = [];

      for (const bucket of (batches[batch] ?? []).map(featuresAt)) {
        for (const [index, [one, a]] of bucket.entries()) {
          for (const [other, b] of bucket.slice(index + 1)) {
            const score = areComparable(a.table, b.table) ? compare(a, b, weights).score : 0;

            if (reaches(score, threshold)) links.push([one, other, score, 1]);
          }

          await yieldIfDue();
        }
      }

      return links;
    },

    async cluster(links) {
      const components = new DisjointSets<number>();
      for (const [a, b] of links) components.join(a, b);

      return [...groupBy(links, ([a]) => components.rootOf(a)).values()].map(toCluster);
    },
  };
}
