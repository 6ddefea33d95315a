import { pick } from 'es-toolkit/object';
import { groupBy } from '../../model/collections.js';
import { batchesOf } from '../../store/batches.js';
import { ACCESS_FEATURES, comparableTables } from '../changes/comparable.js';
import type { RunPair } from '../changes/run-pair.js';
import { PROTECTION_FEATURES, SPREAD_FEATURES } from '../exposure/blind-spots.js';
import { toExposedTable } from '../exposure/exposed-tables.js';
import { type ExposedColumn, isExposed, toColumns } from '../exposure/exposure-report.js';
import type { SensitiveTags } from '../exposure/sensitive-tags.js';
import { hasStoredSpread, type Spread, type SpreadColumn } from '../exposure/spread.js';
import { readSpread } from '../exposure/trace-spread.js';
import { readSummaries, readTables } from '../inventory/store/tables.js';
import type { ExposureAlert } from './alert.js';

/** Columns that are sure to be exposed now, and were not before. */
export async function findNewExposures(
  runs: RunPair,
  tags: SensitiveTags,
): Promise<ExposureAlert[]> {
  if (!(await hasStoredSpread(runs.from))) return [];

  const earlier = await readSpread(runs.from, tags, runs.pause);
  const known = new Set(sureExposures(earlier).map((finding) => placeOf(finding, earlier)));

  const spread = await readSpread(runs.to, tags, runs.pause);
  const added = sureExposures(spread).filter((finding) => !known.has(placeOf(finding, spread)));

  const byTable = groupBy(toColumns(added, spread), ({ table }) => table);

  return (await withoutFirstSights([...byTable.values()], runs)).map(toExposureAlert);
}

/** Leaves out the tables whose exposure the earlier run could not have seen, and which may so be old. */
async function withoutFirstSights(
  tables: ExposedColumn[][],
  runs: RunPair,
): Promise<ExposedColumn[][]> {
  const sawTable = await comparableTables(runs, ['tables']);
  const sawSpread = await comparableTables(runs, [...SPREAD_FEATURES, ...ACCESS_FEATURES]);
  const sawProtections = await comparableTables(runs, PROTECTION_FEATURES);
  const news: ExposedColumn[][] = [];

  for (const batch of batchesOf(tables)) {
    const keys = new Set(batch.flat().flatMap(keysOnPath));
    const earlier = await readSummaries(runs.from, keys);
    const later = await readTables(runs.to, [...keys]);

    const isNews = (column: ExposedColumn): boolean => {
      const onPath = keysOnPath(column).flatMap((key) => later.get(key) ?? []);
      if (!earlier.has(column.table.toLowerCase())) return onPath.every(sawTable);

      return (
        onPath.every(sawSpread) && (column.extra_reader_count !== 0 || onPath.every(sawProtections))
      );
    };

    news.push(...batch.filter((columns) => columns.every(isNews)));
    await runs.pause();
  }

  return news;
}

function sureExposures(spread: Spread): SpreadColumn[] {
  return spread.findings.filter((each) => each.certainty === 'sure' && isExposed(each, spread));
}

function placeOf({ step }: SpreadColumn, { steps }: Spread): string {
  const [table, column] = steps[step] ?? [];

  return `${table}\0${column}`.toLowerCase();
}

function keysOnPath({ path }: ExposedColumn): string[] {
  return path.map(({ table }) => table.toLowerCase());
}

function toExposureAlert(columns: ExposedColumn[]): ExposureAlert {
  const first = columns[0] as ExposedColumn;

  return {
    on: 'exposure',
    ...toExposedTable(columns),
    ...pick(first, ['extra_readers', 'extra_reader_count', 'through']),
    columns: columns.map((each) =>
      pick(each, ['column', 'from_table', 'from_column', 'tag', 'treatment']),
    ),
  };
}
