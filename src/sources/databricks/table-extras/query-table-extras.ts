import type { InventoryRecord, TableExtraKind } from '../../../model/inventory.js';
import type { Probe } from '../../../model/probe.js';
import type { Cursor, Page } from '../../../model/reads.js';
import type { UnityConfig } from '../config/reads.js';
import { mapNames } from '../map-names.js';
import type { QueryContext } from '../queries/fragments.js';
import { toFlatPages } from '../rows/pages.js';
import { JOB_COSTS } from './job-costs.js';
import { JOB_TRIGGERS } from './job-triggers.js';
import { TABLE_METRICS } from './metrics.js';
import { COLUMN_MASKS, ROW_FILTERS } from './protections.js';
import { SHARES } from './shares.js';
import type { TableExtraRead } from './table-extra-read.js';

const READS: Record<TableExtraKind, TableExtraRead> = {
  table_metrics: TABLE_METRICS,
  shares: SHARES,
  job_triggers: JOB_TRIGGERS,
  job_costs: JOB_COSTS,
  column_masks: COLUMN_MASKS,
  row_filters: ROW_FILTERS,
};

export async function* queryTableExtras(
  context: QueryContext & UnityConfig,
  { kind, probe }: { kind: TableExtraKind; probe: Probe },
  after: Cursor | undefined,
): AsyncGenerator<Page<InventoryRecord>> {
  const { tables, relations, pageSize } = context;
  const { build, sortKey, parse } = READS[kind];
  const names = mapNames(context, probe);
  const query = build(context, { end: probe.window.end, after });

  yield* toFlatPages(tables.query(query, relations), {
    subject: kind,
    sortKey,
    pageSize,
    parse: (row) => parse(row, names),
  });
}
