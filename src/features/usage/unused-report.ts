import { chunk } from 'es-toolkit/array';
import { z } from 'zod';
import { fullName } from '../../model/names.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { listTables, readTables } from '../inventory/store/tables.js';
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
});

export type UnusedTable = z.infer<typeof UnusedTable>;

export const UnusedReport = z.object({
  sources: z.array(UsageVisibility),
  tables: z.array(UnusedTable),
});

export type UnusedReport = z.infer<typeof UnusedReport>;

const KEYS_PER_READ = 500;

/** The tables that nobody was seen to read: directly, under another name, or through a view. */
export async function reportUnused(view: View): Promise<UnusedReport> {
  const verdicts = await UseVerdicts.open(view);
  const tables: UnusedTable[] = [];

  for await (const page of listTables(view)) {
    for (const keys of chunk(
      page.map(({ key }) => key),
      KEYS_PER_READ,
    )) {
      const details = await readTables(view, keys);

      for (const { table, verdict, why, use, lastReadOrCopied } of await verdicts.on(details)) {
        if (verdict === 'in use') continue;

        tables.push({
          full_name: fullName(table.name),
          table_type: table.type,
          usage: verdict,
          why,
          owner: table.owner,
          created_at: isoTime(table.createdAt),
          last_read: isoTime(lastReadOrCopied),
          last_write: isoTime(use.lastWrite),
        });
      }

      await takeTurn();
    }
  }

  return { sources: verdicts.sources, tables };
}
