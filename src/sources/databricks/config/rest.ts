import { z } from 'zod';
import { flag, section, text, wholeNumberBetween } from '../../../config/fields.js';
import type { Quota } from '../../../model/lineage-quota.js';

export type DataSource = 'AUTO' | 'SYSTEM_TABLES' | 'API';

export interface RestSettings {
  lineage: DataSource;
  usage: DataSource;
  concurrency: number;
  /** 0 lets the service choose. */
  pageSize: number;
  /** How many of a table's columns the lineage API is asked about. */
  columnLimit: number;
  quota: Quota;
  waitsForQuota: boolean;
}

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

export function toRestSettings(keys: z.output<typeof restKeys>): RestSettings {
  const quota = keys.lineage_api_quota;

  return {
    lineage: keys.lineage_data_source,
    usage: keys.usage_data_source,
    concurrency: keys.rest_concurrency ?? Math.min(keys.lineage_max_workers ?? 10, 100),
    pageSize: keys.databricks_api_page_size,
    columnLimit: keys.column_lineage_column_limit,
    quota: {
      tables: { hour: quota.tables_per_hour, day: quota.tables_per_day },
      columns: { hour: quota.columns_per_hour, day: quota.columns_per_day },
    },
    waitsForQuota: quota.wait,
  };
}
