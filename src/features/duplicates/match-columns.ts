import type { DuplicateSettings } from '../../model/duplicates.js';
import type { ReportedTable } from '../inventory/store/tables.js';
import { ColumnPool } from './column-pool.js';
import { toTableFacts } from './load-table-facts.js';
import { Standings } from './naming/standing.js';
import type { TableFacts } from './table-facts.js';
import type { Match } from './weighted/alignment.js';
import { Judge } from './weighted/score.js';
import { readEstate } from './weighted/scoring-index.js';

export interface ComparedTable {
  key: string;
  table: ReportedTable;
  parents: TableFacts['parents'];
}

/** The columns of two tables that are one, though not the very same in name and type. */
export async function matchColumns(
  sides: [ComparedTable, ComparedTable],
  { synonyms, weights }: DuplicateSettings,
): Promise<Match[]> {
  const columns = new ColumnPool();

  const tables = sides.map(({ key, table, parents }) => ({
    ...toTableFacts(key, table, columns),
    parents,
    hasLineage: true,
  }));

  const estate = await readEstate({ tables, columns }, new Standings(), synonyms, async () => {});
  const [a, b] = estate.tables;

  return a && b ? new Judge(estate, weights).compare(a, b).columns.matches : [];
}
