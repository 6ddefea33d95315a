import { DAY_MS, dayOf } from '../model/time.js';
import type { ExportBuilder } from './export-builder.js';

const MIB = 2 ** 20;

/** How many MiB a column takes, by what its table is about. The first match counts. */
const MIB_PER_COLUMN: [about: RegExp, size: number][] = [
  [/attendance_agg/, 600],
  [/attendance/, 96_000],
  [/exam|assessment/, 14_000],
  [/student|pupil/, 2_100],
];

/** Measures the managed tables, as Databricks does. A shallow clone has no files of its own. */
export function addSizes(estate: ExportBuilder): ExportBuilder {
  for (const { name, columns, type = 'MANAGED', view, path } of estate.described.tables) {
    if (view || path || !type.startsWith('MANAGED')) continue;

    const [catalog_name, schema_name, table_name] = name.split('.');
    const [, perColumn = 3] = MIB_PER_COLUMN.find(([about]) => about.test(name)) ?? [];

    estate.add('table_metrics_history', {
      snapshot_date: dayOf(estate.now - DAY_MS),
      table_id: name,
      catalog_name,
      schema_name,
      table_name,
      active_bytes: type === 'MANAGED' ? perColumn * columns.length * MIB : 0,
    });
  }

  return estate;
}
