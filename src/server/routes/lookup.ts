import { z } from '@hono/zod-openapi';
import { type ReportedTable, readTables } from '../../features/inventory/store/tables.js';
import { fullName, parseTableName } from '../../model/names.js';
import { refusal, text } from '../api.js';
import type { Snapshot } from '../run-cache.js';
import type { Services } from '../services.js';

const part = text().min(1);

export const byName = z.object({ name: part });
export const threeParts = z.object({ catalog: part, schema: part, table: part });
export const sixParts = z.object({
  cat1: part,
  s1: part,
  t1: part,
  cat2: part,
  s2: part,
  t2: part,
});

export const THREE_PARTS = '{catalog}/{schema}/{table}';
export const SIX_PARTS = '{cat1}/{s1}/{t1}/{cat2}/{s2}/{t2}';

export function namesIn({
  cat1,
  s1,
  t1,
  cat2,
  s2,
  t2,
}: z.output<typeof sixParts>): [string, string] {
  return [
    fullName({ catalog: cat1, schema: s1, table: t1 }),
    fullName({ catalog: cat2, schema: s2, table: t2 }),
  ];
}

export async function scanned({ snapshots }: Services): Promise<Snapshot> {
  const snapshot = await snapshots.current();
  if (snapshot.run) return snapshot;

  throw refusal(400, 'Nothing has been scanned yet. Start a scan, or run `lakemap harvest`.');
}

export function tableKey(name: string): string {
  const parsed = parseTableName(name);

  return (parsed ? fullName(parsed) : name).toLowerCase();
}

export async function findTable({ view }: Snapshot, name: string): Promise<ReportedTable> {
  const key = tableKey(name);
  const table = (await readTables(view, [key])).get(key);
  if (table) return table;

  throw noSuchTable(name);
}

export function noSuchTable(name: string): Error {
  return refusal(
    404,
    `There is no table ${name}. It may have been dropped, or be hidden from lakemap.`,
  );
}
