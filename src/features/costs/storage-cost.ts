import type { ReportSettings } from '../../config/report-settings.js';
import { parseGlueCatalog } from '../../model/names.js';
import {
  isExternalType,
  isShallowCloneType,
  METRIC_VIEW_TYPE,
  POINTER_TYPES,
} from '../../model/table-types.js';
import type { ReportedTable } from '../inventory/store/tables.js';

export interface StorageCost {
  freed_bytes: number | null;
  /** Of the freed bytes, in US dollars. */
  monthly_cost: number | null;
}

const TIB = 2 ** 40;

/** The types whose files are deleted with them. */
const MANAGED_TYPES = ['MANAGED', 'STREAMING_TABLE', 'MATERIALIZED_VIEW'];

const TYPES_WITH_NO_FILES = ['VIEW', METRIC_VIEW_TYPE, ...POINTER_TYPES];

/** What dropping a table would save. */
export function storageCost(
  table: ReportedTable,
  bytes: number | null,
  settings: ReportSettings,
): StorageCost {
  const freed = freedBytes(table, bytes);

  return { freed_bytes: freed, monthly_cost: freed && priceOfBytes(freed, settings) };
}

/** Null if the table's size is unknown, or whether its files would go with it. */
export function freedBytes(table: ReportedTable, bytes: number | null): number | null {
  if (freesNothing(table)) return 0;

  return MANAGED_TYPES.includes(table.type) ? bytes : null;
}

/** In US dollars a month. It is not rounded to cents, since many small tables add up. */
export function priceOfBytes(
  bytes: number,
  { price_per_tib_month }: Pick<ReportSettings, 'price_per_tib_month'>,
): number {
  return Number(((bytes / TIB) * price_per_tib_month).toPrecision(8));
}

/** Glue never deletes a table's files, whatever its type. */
function freesNothing({ name, type }: ReportedTable): boolean {
  return (
    parseGlueCatalog(name.catalog) !== undefined ||
    isExternalType(type) ||
    isShallowCloneType(type) ||
    TYPES_WITH_NO_FILES.includes(type)
  );
}
