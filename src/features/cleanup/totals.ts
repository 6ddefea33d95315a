import { sumBy } from 'es-toolkit/math';
import { counted, formatBytes, formatCount, formatMoney } from '../../text/phrases.js';
import { priceOfBytes } from '../costs/storage-cost.js';
import type { CleanupPlan, Total } from './plan.js';

export function totalOf(
  tables: { freed_bytes: number | null }[],
  price: Pick<CleanupPlan, 'price_per_tib_month'>,
): Total {
  const freed_bytes = sumBy(tables, (table) => table.freed_bytes ?? 0);

  return {
    tables: tables.length,
    freed_bytes,
    monthly_cost: priceOfBytes(freed_bytes, price),
    unknown_sizes: tables.filter((table) => table.freed_bytes === null).length,
  };
}

/** As in "4 tables, 1.2 TiB, $27.60 a month, and 1 of unknown size". */
export function describeTotal({ tables, freed_bytes, monthly_cost, unknown_sizes }: Total): string {
  if (unknown_sizes === tables)
    return `${counted(tables, 'table')}${tables > 0 ? ' of unknown size' : ''}`;

  const known = `${counted(tables, 'table')}, ${formatBytes(freed_bytes)}, ${formatMoney(monthly_cost)} a month`;

  return unknown_sizes > 0
    ? `${known}, not counting ${formatCount(unknown_sizes)} of unknown size`
    : known;
}
