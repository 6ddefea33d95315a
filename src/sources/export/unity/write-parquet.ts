import type { DuckDb } from '../../../duckdb/duckdb.js';
import { literal } from '../../../duckdb/quoting.js';
import type { ReadWatcher } from '../../../model/reads.js';
import { HOUR_MS } from '../../../model/time.js';
import { waitFor } from '../../../network/waiting.js';
import { type ColumnType, type RelationName, relation } from '../../databricks/relations.js';
import { type BadValue, badValueIn, isSameValue } from './conversions.js';
import { describeBadValue, faultAt } from './faults.js';
import type { DataFile } from './folder.js';
import { type DateOrder, isTime } from './times.js';
import { provenOrders, type Scan, typedRows } from './typed-rows.js';

export interface FileStaging {
  name: RelationName;
  file: DataFile;
  encoding: string;
  /** The Parquet file to write. */
  target: string;
  /** The prefix for the paths of working copies. */
  scratch: string;
  duckDb: DuckDb;
  watcher: ReadWatcher;
}

/** Keeps the step alive, and cancellable, during a pass over a file that is not DuckDB's. */
export function whileReading<Result>(
  { watcher }: FileStaging,
  pass: Promise<Result>,
): Promise<Result> {
  return waitFor(pass, watcher, { ms: HOUR_MS, subject: 'Reading a file' });
}

/** Times that are not ISO 8601 take a second attempt, in the order that the file's dates prove. */
export async function writeParquet(staging: FileStaging, scan: Scan): Promise<void> {
  const { name, file, target, duckDb } = staging;
  const scanned = { name, file, scan };
  const typeOf = ({ column }: BadValue): ColumnType => relation(name).columns[column] ?? 'text';

  const attempt = async (order?: DateOrder): Promise<BadValue | undefined> => {
    try {
      await duckDb.all(
        `COPY (${typedRows(scanned, order)}) TO ${literal(target)} (FORMAT parquet)`,
      );

      return undefined;
    } catch (error) {
      const bad = badValueIn(error);
      if (bad === undefined) throw error;

      return bad;
    }
  };

  let bad = await attempt();
  let orders: DateOrder[] = [];

  if (bad && isTime(typeOf(bad))) {
    orders = (await duckDb.all(provenOrders(scanned))).map((row) => row.date_order as DateOrder);
    bad = await attempt(orders.length === 1 ? orders[0] : 'unknown');
  }

  if (bad === undefined) return;

  const search = scan.findLine?.(bad.column, (cell) => isSameValue(bad, cell));
  const line = search && (await whileReading(staging, search));

  throw faultAt(line, describeBadValue(bad, typeOf(bad), orders));
}
