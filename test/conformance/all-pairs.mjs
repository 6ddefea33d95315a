import { DEFAULT_SETTINGS } from '../../dist/src/config/report-settings.js';
import { committedView } from '../../dist/src/engine/runs.js';
import { loadTableFacts } from '../../dist/src/features/duplicates/load-table-facts.js';
import { formClusters } from '../../dist/src/features/duplicates/weighted/clusters.js';
import { PairScorer } from '../../dist/src/features/duplicates/weighted/pair-scorer.js';
import { buildScoringIndex } from '../../dist/src/features/duplicates/weighted/scoring-index.js';
import { NEAR_MISS } from '../../dist/src/features/duplicates/weighted/weighted-scorer.js';
import { openStore } from '../../dist/src/store/store.js';

const yieldIfDue = async () => {};

/** The pairs that the weighted scorer would report if it had no index, and compared every two tables. */
export async function searchAllPairs(home) {
  const store = await openStore({ home });
  const loaded = await loadTableFacts(await committedView(store.db), yieldIfDue);
  await store.close();

  const { weights, threshold, synonyms, words } = DEFAULT_SETTINGS.duplicates;
  const index = await buildScoringIndex(loaded, { words, synonyms }, yieldIfDue);
  const { tables } = index;
  const scorer = new PairScorer(index, weights);

  const edges = tables.flatMap((a) =>
    tables.slice(a.id + 1).flatMap((b) => {
      const { score, signals } = scorer.compare(a, b);
      const isLink = a.tableClass !== b.tableClass && score >= NEAR_MISS * threshold;

      return isLink ? { a, b, score, nameSimilarity: signals.name } : [];
    }),
  );

  const clusters = await formClusters(edges, { ...loaded, tables, scorer, threshold, yieldIfDue });

  return clusters.flatMap((cluster) => cluster.pairs());
}
