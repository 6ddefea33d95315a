import type { DuplicateSettings } from '../../model/duplicates.js';
import type { ReportedTable } from '../inventory/store/tables.js';
import { ColumnPool } from './column-pool.js';
import { toProfile } from './load-profiles.js';
import { Standings } from './naming/standing.js';
import type { Profile } from './profile.js';
import type { Match } from './weighted/alignment.js';
import { readEstate } from './weighted/estate.js';
import { Judge } from './weighted/score.js';

export interface Compared {
  key: string;
  table: ReportedTable;
  parents: Profile['parents'];
}

/** The columns of two tables that are one, though not the very same in name and type. */
export async function matchColumns(
  sides: [Compared, Compared],
  { synonyms, weights }: DuplicateSettings,
): Promise<Match[]> {
  const columns = new ColumnPool();

  const tables = sides.map(({ key, table, parents }) => ({
    ...toProfile(key, table, columns),
    parents,
    hasLineage: true,
  }));

  const estate = await readEstate({ tables, columns }, new Standings(), synonyms, async () => {});
  const [a, b] = estate.tables;

  return a && b ? new Judge(estate, weights).compare(a, b).columns.matches : [];
}
