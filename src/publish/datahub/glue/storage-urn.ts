import type { Table } from '../../../model/inventory.js';
import { locationUrn, type Rules, tableUrn } from '../naming.js';

/** The dataset that stands for a Glue table's files. */
export function storageUrn(table: Table, rules: Rules): string | undefined {
  if (table.storagePath === null) return undefined;

  // DataHub knows the parameter only in upper case, and the URN depends on that.
  return table.properties?.table_type === 'ICEBERG'
    ? tableUrn(table, { ...rules, platform: 'iceberg' })
    : locationUrn(table.storagePath, rules);
}
