import type { SqlSettings } from '../model/definitions.js';
import type { SourceKeys } from './schema.js';

export function toSqlSettings(keys: SourceKeys['config']): SqlSettings {
  const hasLineage = !('include_table_lineage' in keys) || keys.include_table_lineage;
  const drawn =
    keys.include_column_lineage && keys.include_view_column_lineage ? 'column_edges' : 'edge';
  const kept = keys.mask_sql_literals ? 'masked' : 'whole';

  return {
    policy: keys.store_sql ? kept : 'none',
    viewsDraw: hasLineage && keys.include_view_lineage ? drawn : 'nothing',
  };
}
