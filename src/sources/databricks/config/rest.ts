import { z } from 'zod';
import { flag, section, text, wholeNumberBetween } from '../../../config/fields.js';
import type { LineageApiLimits } from '../../../model/lineage-quota.js';

const dataSource = text
  .transform((written) => written.toUpperCase())
  .pipe(z.enum(['AUTO', 'SYSTEM_TABLES', 'API'], 'must be AUTO, SYSTEM_TABLES or API.'))
  .default('AUTO');

const calls = wholeNumberBetween(1, 1_000_000_000);

export const restKeys = section({
  lineage_data_source: dataSource,
  usage_data_source: dataSource,
  rest_concurrency: wholeNumberBetween(1, 100).optional(),
  lineage_max_workers: wholeNumberBetween(1, 10_000).optional(),
  /** 0 lets the service choose. */
  databricks_api_page_size: wholeNumberBetween(0, 10_000).default(0),
  column_lineage_column_limit: wholeNumberBetween(0, 100_000).default(300),
  lineage_api_quota: section({
    tables_per_hour: calls.default(10_000),
    tables_per_day: calls.default(50_000),
    columns_per_hour: calls.default(100_000),
    columns_per_day: calls.default(500_000),
    wait: flag.default(false),
  }).prefault({}),
});

export type DataSource = z.output<typeof dataSource>;
export type RestKeys = z.output<typeof restKeys>;

export function toLineageLimits(keys: RestKeys, origin: string): LineageApiLimits {
  const quota = keys.lineage_api_quota;

  return {
    host: new URL(origin).host,
    quota: {
      tables: { hour: quota.tables_per_hour, day: quota.tables_per_day },
      columns: { hour: quota.columns_per_hour, day: quota.columns_per_day },
    },
    columnLimit: keys.column_lineage_column_limit,
    waitsForQuota: quota.wait,
  };
}
