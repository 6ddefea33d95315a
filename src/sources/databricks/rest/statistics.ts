import type { Properties } from '../../../model/inventory.js';
import type { ColumnProfile, Profile } from '../../../model/profiles.js';
import type { ReadSettings } from '../config/reads.js';
import { toCount } from '../rows/cells.js';
import type { RestTable } from './replies.js';

const PREFIX = 'spark.sql.statistics.';

/** What ANALYZE has left in a table's properties. Undefined if it was never run. */
export function toProfile(
  { properties, columns }: RestTable,
  { profiling }: ReadSettings,
): Profile | undefined {
  const stored = properties ?? {};
  const rows = count(stored, 'numRows');
  const size = count(stored, 'totalSize');

  const profiled = (profiling?.includeColumns ? (columns ?? []) : []).flatMap(
    ({ name }) => toColumnProfile(name, stored, rows) ?? [],
  );
  if (rows === undefined && size === undefined && profiled.length === 0) return undefined;

  return {
    partition: null,
    row_count: rows,
    column_count: columns?.length,
    size_in_bytes: size,
    columns: profiled,
  };
}

function toColumnProfile(
  name: string,
  stored: Properties,
  rows: number | undefined,
): ColumnProfile | undefined {
  const figures = {
    unique_count: count(stored, `colStats.${name}.distinctCount`),
    null_count: count(stored, `colStats.${name}.nullCount`),
    min: stored[`${PREFIX}colStats.${name}.min`],
    max: stored[`${PREFIX}colStats.${name}.max`],
  };
  if (Object.values(figures).every((figure) => figure === undefined)) return undefined;

  // The distinct count is an estimate, and can exceed the rows.
  const share = (part: number | undefined): number | undefined =>
    rows && part !== undefined ? Math.min(part / rows, 1) : undefined;

  return {
    name,
    ...figures,
    unique_proportion: share(figures.unique_count),
    null_proportion: share(figures.null_count),
  };
}

function count(stored: Properties, statistic: string): number | undefined {
  return toCount(stored[PREFIX + statistic]);
}
