import type { CleanupSettings } from '../../config/top-level-keys.js';
import {
  isExternalType,
  isShallowCloneType,
  METRIC_VIEW_TYPE,
  POINTER_TYPES,
} from '../../model/inventory.js';
import { parseGlueCatalog } from '../../model/names.js';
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

/** What dropping a table would save. Null if its size is unknown, or whether its files would go. */
export function storageCost(
  table: ReportedTable,
  bytes: number | null,
  settings: CleanupSettings,
): StorageCost {
  if (freesNothing(table)) return { freed_bytes: 0, monthly_cost: 0 };
  if (bytes === null || !MANAGED_TYPES.includes(table.type))
    return { freed_bytes: null, monthly_cost: null };

  return { freed_bytes: bytes, monthly_cost: priceOfBytes(bytes, settings) };
}

/** In US dollars a month. It is not rounded to cents, since many small tables add up. */
export function priceOfBytes(
  bytes: number,
  { price_per_tib_month }: Pick<CleanupSettings, 'price_per_tib_month'>,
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
