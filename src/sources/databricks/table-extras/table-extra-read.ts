import type { Sql } from 'sql-template-tag';
import type { InventoryRecord } from '../../../model/inventory.js';
import type { Cursor } from '../../../model/reads.js';
import type { MapNames } from '../map-names.js';
import type { QueryContext } from '../queries/fragments.js';
import type { Row } from '../system-tables.js';

/** One query over a whole metastore, and how to read its rows. */
export interface TableExtraRead {
  sortKey: string[];
  /** `end` is where the source's time window ends. */
  build(context: QueryContext, position: { end: number; after: Cursor | undefined }): Sql;
  /** Throws a ZodError for a malformed row. */
  parse(row: Row, names: MapNames): InventoryRecord[];
}
