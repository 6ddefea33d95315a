import type { SourceKeys } from '../config/schema.js';
import type { SqlPolicy, SqlSettings } from '../model/definitions.js';

/** Unity Catalog's lineage switches cover its views too. Glue's, as in DataHub, do not. */
export function toSqlSettings(
  keys: SourceKeys['config'],
  allowed = { edges: true, metricViewEdges: true, columns: true },
): SqlSettings {
  const drawn = allowed.columns && keys.include_view_column_lineage ? 'column_edges' : 'edge';

  const policy = (isMasked: boolean): SqlPolicy => {
    if (!keys.store_sql) return 'none';

    return isMasked ? 'masked' : 'whole';
  };

  return {
    // A statement's literals are other people's data. A definition's are its logic.
    statements: policy(keys.mask_sql_literals ?? true),
    definitions: policy(keys.mask_sql_literals ?? false),
    viewsDraw: allowed.edges && keys.include_view_lineage ? drawn : 'nothing',
    metricViewsDraw: allowed.metricViewEdges && keys.include_view_lineage ? drawn : 'nothing',
  };
}
