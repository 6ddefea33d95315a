import { z } from 'zod';
import type { RunCounts, Scope } from '../../model/run.js';
import type { TableIndex } from '../inventory/search/table-index.js';
import { StepProgress } from './progress-report.js';
import { explainGap, isMissed } from './run-report.js';

const Sizes = z.object({ schema_count: z.int(), table_count: z.int(), column_count: z.int() });
const CatalogScan = z.union([
  Sizes.extend({ catalog: z.string() }),
  Sizes.extend({ error: z.string() }),
]);

/** What the last committed run found, catalog by catalog. */
export const ScanSummary = z
  .object({
    catalogs_scanned: z.array(z.string()),
    per_catalog: z.record(z.string(), CatalogScan),
    total: Sizes.extend({ catalog_count: z.int() }),
    errors: z.array(z.string()),
    groups_count: z.int(),
  })
  .meta({ id: 'Scan' });

export type ScanSummary = z.infer<typeof ScanSummary>;

/** The latest scan or detection, however it was started. */
export const ScanStatus = z
  .object({
    state: z.enum(['idle', 'running', 'completed', 'failed']),
    message: z.string(),
    current_catalog: z.string().nullable(),
    catalogs_done: z.int(),
    catalogs_total: z.int(),
    catalogs_scanned: z.array(z.string()),
    errors: z.array(z.string()),
    error: z.string().nullable(),
    result: z.union([ScanSummary, z.object({ groups_count: z.int() })]).nullable(),
    phase: z.literal('detection').optional(),
    run: z.int().nullable(),
    is_partial: z.boolean().describe('A `completed` run may have left some scopes unread.'),
    steps: z.array(StepProgress),
  })
  .meta({ id: 'Status' });

export type ScanStatus = z.infer<typeof ScanStatus>;

const MOST_ERRORS = 50;
const EMPTY = { schema_count: 0, table_count: 0, column_count: 0 };

export function summariseScan(
  index: TableIndex,
  scopes: Scope[],
  counts: RunCounts | null | undefined,
): ScanSummary {
  const gaps = scopes.filter(isMissed);
  const perCatalog = new Map<string, z.infer<typeof CatalogScan>>();

  for (const { name, schemas, tableCount, columnCount } of index.catalogs.values()) {
    perCatalog.set(name, {
      catalog: name,
      schema_count: schemas.size,
      table_count: tableCount,
      column_count: columnCount,
    });
  }

  for (const gap of gaps) {
    if (gap.feature === 'tables' && gap.catalog !== null && gap.schema === undefined)
      perCatalog.set(gap.catalog, { error: explainGap(gap), ...EMPTY });
  }

  return {
    catalogs_scanned: [...perCatalog].filter(([, each]) => 'catalog' in each).map(([name]) => name),
    per_catalog: Object.fromEntries(perCatalog),
    total: {
      catalog_count: counts?.catalogs ?? 0,
      schema_count: counts?.schemas ?? 0,
      table_count: counts?.tables ?? 0,
      column_count: counts?.columns ?? 0,
    },
    errors: gaps.slice(0, MOST_ERRORS).map(explainGap),
    groups_count: counts?.duplicate_groups ?? 0,
  };
}
