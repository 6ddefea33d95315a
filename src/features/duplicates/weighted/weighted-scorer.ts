import type { DuplicateSettings } from '../../../model/duplicates.js';
import { Standings } from '../naming/standing.js';
import type { YieldIfDue } from '../pacing.js';
import type { ScoredLink, Scorer } from '../scorer.js';
import type { TableFactsByKey } from '../table-facts.js';
import { foldAliases } from './aliases.js';
import { Candidates } from './candidates.js';
import { formClusters } from './clusters.js';
import type { TableSignals } from './kinds.js';
import type { TableLink } from './rivals.js';
import { Judge } from './score.js';
import { readEstate } from './scoring-index.js';
import { type TablePair, TablePairs } from './table-pairs.js';

const KINDS_PER_SHARD = 2000;

/** Pairs that miss the threshold by no more than this share still have a say in the grouping. */
export const NEAR_MISS = 0.5;

/** Weighs each column and word by its rarity. `docs/duplicates.md` has the rules. */
export async function weightedScorer(
  profiles: TableFactsByKey,
  { weights, threshold, synonyms }: DuplicateSettings,
  yieldIfDue: YieldIfDue,
): Promise<Scorer> {
  const standings = new Standings();
  const folded = { ...profiles, tables: foldAliases(profiles.tables, standings) };
  const estate = await readEstate(folded, standings, synonyms, yieldIfDue);

  const { tables, kinds } = estate;
  const candidates = await Candidates.index(estate, yieldIfDue);
  const tablePairs = new TablePairs(tables);
  const judge = new Judge(estate, weights);

  const linksOf = (pairs: TablePair[]): ScoredLink[] =>
    pairs.flatMap(([a, b]): ScoredLink[] => {
      const { score, signals } = judge.compareQuickly(a, b);

      return score >= NEAR_MISS * threshold ? [[a.id, b.id, score, signals.name]] : [];
    });

  return {
    notes: [],
    shardCount: Math.ceil(kinds.length / KINDS_PER_SHARD),
    trustMarks: (table) => standings.trustMarks(table),

    async findLinks(shard) {
      const links: ScoredLink[][] = [];

      for (const kind of kinds.slice(shard * KINDS_PER_SHARD, (shard + 1) * KINDS_PER_SHARD)) {
        for (const partner of candidates.partnersOf(kind)) {
          links.push(linksOf(tablePairs.between(partner, kind)));
        }

        for (const member of kind.members) {
          if (member.table.parents.size > 0) links.push(linksOf(tablePairs.alongLineage(member)));
        }

        await yieldIfDue();
      }

      return links.flat();
    },

    cluster: (links) =>
      formClusters(toEdges(links, tables), { kinds, judge, threshold, yieldIfDue }),
  };
}

/** Each pair once, with the earlier table first. Both the index and lineage can have found it. */
function toEdges(links: ScoredLink[], tables: TableSignals[]): TableLink[] {
  const edges = new Map<number, TableLink>();

  for (const [one, other, score, nameSimilarity] of links) {
    const [a, b] = [tables[Math.min(one, other)], tables[Math.max(one, other)]];

    if (a && b) edges.set(a.id * tables.length + b.id, { a, b, score, nameSimilarity });
  }

  return [...edges.values()];
}
