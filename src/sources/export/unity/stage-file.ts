import { dirname } from 'node:path';
import { messageOf } from '../../../model/errors.js';
import type { ReadWatcher } from '../../../model/source.js';
import { HOUR_MS } from '../../../model/time.js';
import { waitFor } from '../../../network/waiting.js';
import { type ColumnType, type RelationName, relation } from '../../databricks/relations.js';
import { type BadValue, badValueIn, isSameValue } from './conversions.js';
import { findCsvLine, rewriteStrictly } from './csv-records.js';
import { decode } from './decoding.js';
import { findLayout } from './delimited.js';
import { type DuckDb, literal } from './duckdb.js';
import { blame, describeBadValue, faultAt, isFileFault } from './faults.js';
import type { DataFile } from './folder.js';
import { checkJsonRecords, endsInBracket, findJsonLine } from './json-records.js';
import { type Scan, scanDelimited, scanJson, scanParquet } from './scans.js';
import { type DateOrder, isTime } from './times.js';
import { provenOrders, typedRows } from './typed-rows.js';

const READING = { ms: HOUR_MS, subject: 'Reading a file' };

const IRREGULAR_CSV = /^[\w ]+ Error: (CSV Error|The CSV Parser|The Parallel CSV Reader)/;

export interface FileStaging {
  name: RelationName;
  file: DataFile;
  /** The Parquet file to write. Scratch files take it as their prefix. */
  target: string;
  duckDb: DuckDb;
  watcher: ReadWatcher;
}

/** DuckDB knows no lines, so a fault is placed by reading the file again. */
type LineFinder = (
  heading: string,
  isWanted: (cell: string) => boolean,
) => Promise<number | undefined>;

const STAGERS = { csv: stageDelimited, json: stageJson, parquet: stageParquet };

/** Writes one file as Parquet, with exactly its relation's columns and types. */
export async function stageFile(staging: FileStaging): Promise<void> {
  const { file, target, watcher } = staging;

  try {
    await STAGERS[file.format](staging, await waitFor(decode(file, target), watcher, READING));
  } catch (error) {
    watcher.signal.throwIfAborted();

    throw blame(file, error);
  }
}

/** A regular file is read directly. Any other is first put in order, or its fault is found. */
async function stageDelimited(staging: FileStaging, path: string): Promise<void> {
  const layout = await findLayout(path, Object.keys(relation(staging.name).columns));
  const findLine: LineFinder = (heading, isWanted) => findCsvLine(path, layout, heading, isWanted);

  try {
    if (layout.isRegular) return await copy(staging, scanDelimited(path, layout), findLine);
  } catch (error) {
    if (!IRREGULAR_CSV.test(messageOf(error))) throw error;
  }

  const rewritten = `${staging.target}.strict`;
  await waitFor(rewriteStrictly(path, layout, rewritten), staging.watcher, READING);

  const scan = scanDelimited(rewritten, { ...layout, skip: 0, delimiter: ',' });

  return copy(staging, { ...scan, headerLine: layout.skip + 1 }, findLine);
}

async function stageJson(staging: FileStaging, path: string): Promise<void> {
  const findLine: LineFinder = (heading, isWanted) => findJsonLine(path, heading, isWanted);
  const check = (): Promise<void> => waitFor(checkJsonRecords(path), staging.watcher, READING);

  // Spark writes empty part files, but a lone one is what a failed command leaves.
  if (staging.file.size === 0 && dirname(staging.file.label) === '.')
    throw faultAt(undefined, 'it is empty. If there are no rows, write [] in it.');

  // DuckDB takes a list that stops after a comma for a whole one.
  if (!(await endsInBracket(path))) await check();

  try {
    await copy(staging, await scanJson(path, staging.duckDb), findLine);
  } catch (error) {
    if (isFileFault(error)) await check();

    throw error;
  }
}

async function stageParquet(staging: FileStaging, path: string): Promise<void> {
  return copy(staging, await scanParquet(path, staging.duckDb), async () => undefined);
}

/** Times that are not ISO 8601 take a second attempt, in the order that the file's dates prove. */
async function copy(staging: FileStaging, scan: Scan, findLine: LineFinder): Promise<void> {
  const { name, file, target, duckDb, watcher } = staging;
  const reading = { name, file, scan };
  const typeOf = ({ column }: BadValue): ColumnType => relation(name).columns[column] ?? 'text';

  const attempt = async (order?: DateOrder): Promise<BadValue | undefined> => {
    try {
      await duckDb.all(
        `COPY (${typedRows(reading, order)}) TO ${literal(target)} (FORMAT parquet)`,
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
    orders = (await duckDb.all(provenOrders(reading))).map((row) => row.date_order as DateOrder);
    bad = await attempt(orders.length === 1 ? orders[0] : 'unknown');
  }

  if (bad === undefined) return;

  const search = findLine(bad.column, (cell) => isSameValue(bad, cell));

  throw faultAt(
    await waitFor(search, watcher, READING),
    describeBadValue(bad, typeOf(bad), orders),
  );
}
