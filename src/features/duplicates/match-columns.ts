import type { DuplicateSettings } from '../../model/duplicates.js';
import type { ReportedTable } from '../inventory/store/tables.js';
import { ColumnPool } from './column-pool.js';
import { toTableFacts } from './load-table-facts.js';
import type { TableFacts } from './table-facts.js';
import type { Match } from './weighted/alignment.js';
import { PairScorer } from './weighted/pair-scorer.js';
import { buildScoringIndex } from './weighted/scoring-index.js';

export interface ComparedTable {
  key: string;
  table: ReportedTable;
  parents: TableFacts['parents'];
}

/** Matches the columns of two tables that correspond but differ in name or type. */
export async function matchColumns(
  sides: [ComparedTable, ComparedTable],
  settings: DuplicateSettings,
): Promise<Match[]> {
  const columns = new ColumnPool();

  const tables = sides.map(({ key, table, parents }) => ({
    ...toTableFacts(key, table, columns),
    parents,
    hasLineage: true,
  }));

  const index = await buildScoringIndex({ tables, columns }, settings, async () => {});
  const [a, b] = index.tables;

  return a && b ? new PairScorer(index, settings.weights).compare(a, b).columns.matches : [];
}
