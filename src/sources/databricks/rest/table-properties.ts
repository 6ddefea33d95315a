import { sortedByKey } from '../../../model/collections.js';
import { METRIC_VIEW_TYPE, type TableProperties } from '../../../model/inventory.js';
import { ownProperties } from '../../../model/metric-views.js';
import type { ReadSettings } from '../config/reads.js';
import type { RestTable } from './replies.js';

/** These hold SQL: a check constraint, or parts of a metric view's spec. */
const WITH_SQL = /^(delta\.constraints|metric_view)\./;

export function toTableProperties(entry: RestTable, reads: ReadSettings): TableProperties {
  const policy = reads.sql.definitions;
  const isMetricView = entry.table_type === METRIC_VIEW_TYPE && reads.includeMetricViews;

  const listed = entry.properties ?? {};
  const kept = Object.entries(isMetricView ? ownProperties(policy, listed) : listed).filter(
    ([key]) => policy === 'whole' || !WITH_SQL.test(key),
  );

  return {
    id: entry.table_id,
    generation: entry.generation,
    type: entry.table_type,
    owner: entry.owner,
    properties: sortedByKey(Object.fromEntries(kept)),
  };
}
