import type { DuplicateSettings } from '../../../model/duplicates.js';
import { Standings } from '../naming/standing.js';
import type { Breathe } from '../pacing.js';
import type { Profiles } from '../profile.js';
import type { Link, Scorer } from '../scorer.js';
import { foldAliases } from './aliases.js';
import { Candidates } from './candidates.js';
import { formClusters } from './clusters.js';
import { readEstate } from './estate.js';
import type { Features } from './kinds.js';
import type { Edge } from './rivals.js';
import { Judge } from './score.js';
import { type TablePair, TablePairs } from './table-pairs.js';

const KINDS_PER_SHARD = 2000;

/** Pairs that miss the threshold by no more than this share still have a say in the grouping. */
export const NEAR_MISS = 0.5;

/** Weighs each column and word by its rarity. `docs/duplicates.md` has the rules. */
export async function weightedScorer(
  profiles: Profiles,
  { weights, threshold, synonyms }: DuplicateSettings,
  breathe: Breathe,
): Promise<Scorer> {
  const standings = new Standings();
  const folded = { ...profiles, tables: foldAliases(profiles.tables, standings) };
  const estate = await readEstate(folded, standings, synonyms, breathe);

  const { tables, kinds } = estate;
  const candidates = await Candidates.index(estate, breathe);
  const tablePairs = new TablePairs(tables);
  const judge = new Judge(estate, weights);

  const linksOf = (pairs: TablePair[]): Link[] =>
    pairs.flatMap(([a, b]): Link[] => {
      const { score, signals } = judge.compareQuickly(a, b);

      return score >= NEAR_MISS * threshold ? [[a.id, b.id, score, signals.name]] : [];
    });

  return {
    notes: [],
    shardCount: Math.ceil(kinds.length / KINDS_PER_SHARD),
    trustMarks: (table) => standings.trustMarks(table),

    async findLinks(shard) {
      const links: Link[][] = [];

      for (const kind of kinds.slice(shard * KINDS_PER_SHARD, (shard + 1) * KINDS_PER_SHARD)) {
        for (const partner of candidates.partnersOf(kind)) {
          links.push(linksOf(tablePairs.between(partner, kind)));
        }

        for (const member of kind.members) {
          if (member.table.parents.size > 0) links.push(linksOf(tablePairs.alongLineage(member)));
        }

        await breathe();
      }

      return links.flat();
    },

    cluster: (links) => formClusters(toEdges(links, tables), { kinds, judge, threshold, breathe }),
  };
}

/** Each pair once, with the earlier table first. Both the index and lineage can have found it. */
function toEdges(links: Link[], tables: Features[]): Edge[] {
  const edges = new Map<number, Edge>();

  for (const [one, other, score, nameSimilarity] of links) {
    const [a, b] = [tables[Math.min(one, other)], tables[Math.max(one, other)]];

    if (a && b) edges.set(a.id * tables.length + b.id, { a, b, score, nameSimilarity });
  }

  return [...edges.values()];
}
