import { chunk } from 'es-toolkit/array';
import { groupBy } from '../../../model/collections.js';
import type { DuplicateSettings } from '../../../model/duplicates.js';
import { DisjointSets } from '../disjoint-sets.js';
import type { YieldIfDue } from '../pacing.js';
import { type Cluster, reaches, type ScoredLink, type Scorer } from '../scorer.js';
import type { TableFacts, TableFactsByKey } from '../table-facts.js';
import { bucketByName } from './candidates.js';
import { explain, labelOf } from './describe.js';
import { areComparable, type ClassicSignals, compare, featuresOf, toPair } from './score.js';
import { createColumnNamer } from './vocabulary.js';

const BUCKETS_PER_SHARD = 1000;

/** Four weighted signals over tables that share a name. `docs/duplicates.md` has the rules. */
export async function classicScorer(
  { tables, columns }: TableFactsByKey,
  { synonyms, weights, threshold }: DuplicateSettings,
  yieldIfDue: YieldIfDue,
): Promise<Scorer> {
  const nameColumn = createColumnNamer(synonyms);
  const read = (table: TableFacts): ClassicSignals => featuresOf(table, columns, nameColumn);

  const { buckets, notes } = bucketByName(tables);
  const shards = chunk(buckets, BUCKETS_PER_SHARD);

  const featuresAt = (places: number[]): [number, ClassicSignals][] =>
    places.flatMap((place) => {
      const table = tables[place];

      return table ? [[place, read(table)]] : [];
    });

  const toCluster = (links: ScoredLink[]): Cluster => {
    const places = [...new Set(links.flatMap((link) => link.slice(0, 2)))].sort((a, b) => a - b);
    const members = places.flatMap((place) => tables[place] ?? []);

    return {
      members,
      label: () => labelOf(members),
      explain: (bestFirst) => explain(bestFirst, read),

      pairs() {
        const features = new Map(featuresAt(places));

        return links.flatMap(([one, other]) => {
          const [a, b] = [features.get(one), features.get(other)];

          return a && b ? toPair(a, b, weights) : [];
        });
      },
    };
  };

  return {
    notes,
    shardCount: shards.length,
    trustMarks: () => [],

    async findLinks(shard) {
      const links: ScoredLink[] = [];

      for (const bucket of (shards[shard] ?? []).map(featuresAt)) {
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
