import { z } from 'zod';
import type { ReportSettings } from '../../config/report-settings.js';
import { fullName } from '../../model/names.js';
import { isoTime } from '../../model/time.js';
import { batchesOf } from '../../store/batches.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { priceOfBytes, storageCost } from '../costs/storage-cost.js';
import { readSizes } from '../inventory/sizes.js';
import { readTables } from '../inventory/store/tables.js';
import { tablesThatMayBeUnread } from './unread-tables.js';
import { UsageVisibility } from './usage-visibility.js';
import { UseVerdicts } from './use-verdicts.js';

const UnusedTable = z.object({
  full_name: z.string(),
  table_type: z.string(),
  usage: z.enum(['no use seen', 'unknown']),
  why: z.string(),
  owner: z.string().nullable(),
  created_at: z.string().nullable(),
  last_read: z.string().nullable().describe('Set only if it was read to make a copy of it.'),
  last_write: z.string().nullable(),
  bytes: z.number().nullable().describe('Null if its size is unknown.'),
  freed_bytes: z.number().nullable().describe('What dropping it would free. Null if unknown.'),
  monthly_cost: z.number().nullable().describe('Of the freed bytes, in US dollars at list price.'),
});

export type UnusedTable = z.infer<typeof UnusedTable>;

const UnusedTotals = z
  .object({
    tables: z.int(),
    freed_bytes: z.number(),
    monthly_cost: z.number(),
    unknown_sizes: z.int().describe('How many of them may free more, by an unknown amount.'),
    price_per_tib_month: z.number().describe('A list price, unless the config gives another.'),
  })
  .describe('Of the tables with no use seen. Those whose usage is unknown are not counted.');

export const UnusedReport = z.object({
  sources: z.array(UsageVisibility),
  tables: z.array(UnusedTable).describe('The dearest come first.'),
  totals: UnusedTotals,
});

export type UnusedReport = z.infer<typeof UnusedReport>;

/** The tables that nobody was seen to read: directly, under another name, or through a view. */
export async function reportUnused(view: View, settings: ReportSettings): Promise<UnusedReport> {
  const verdicts = await UseVerdicts.open(view);
  const tables: UnusedTable[] = [];

  for (const keys of batchesOf(await tablesThatMayBeUnread(view))) {
    const details = await readTables(view, keys);
    const sizes = await readSizes(view, details);

    for (const { key, table, verdict, why, use, lastReadOrCopied } of await verdicts.on(details)) {
      if (verdict === 'in use') continue;

      const bytes = sizes.get(key) ?? null;

      tables.push({
        full_name: fullName(table.name),
        table_type: table.type,
        usage: verdict,
        why,
        owner: table.owner,
        created_at: isoTime(table.createdAt),
        last_read: isoTime(lastReadOrCopied),
        last_write: isoTime(use.lastWrite),
        bytes,
        ...storageCost(table, bytes, settings),
      });
    }

    await takeTurn();
  }

  tables.sort((a, b) => rankOf(b) - rankOf(a));

  return { sources: verdicts.sources, tables, totals: totalsOf(tables, settings) };
}

/** One price holds for all, so bytes rank as costs do. An unknown size may be more than nothing. */
function rankOf({ freed_bytes }: UnusedTable): number {
  return freed_bytes ?? 0.5;
}

function totalsOf(tables: UnusedTable[], settings: ReportSettings): UnusedReport['totals'] {
  const unread = tables.filter(({ usage }) => usage === 'no use seen');
  const freed = unread.reduce((sum, { freed_bytes }) => sum + (freed_bytes ?? 0), 0);

  return {
    tables: unread.length,
    freed_bytes: freed,
    monthly_cost: priceOfBytes(freed, settings),
    unknown_sizes: unread.filter(({ freed_bytes }) => freed_bytes === null).length,
    price_per_tib_month: settings.price_per_tib_month,
  };
}
