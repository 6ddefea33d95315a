import type { DesignTag } from '../../../model/duplicates.js';
import { METRIC_VIEW_TYPE, POINTER_TYPES } from '../../../model/table-types.js';
import type { TableFacts } from '../table-facts.js';

/** A view holds no rows, and the others are filled by their definitions, so none is ever a copy. */
export function tagByType({ type }: TableFacts): DesignTag | undefined {
  if (type === 'VIEW' || type === METRIC_VIEW_TYPE) return 'governance_view';
  if (type === 'MATERIALIZED_VIEW' || type === 'STREAMING_TABLE') return 'pipeline_stage';

  return POINTER_TYPES.includes(type) ? 'own_rows' : undefined;
}
