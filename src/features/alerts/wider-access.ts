import { batchesOf } from '../../store/batches.js';
import type { View } from '../../store/schema.js';
import { diffAccess } from '../changes/access-changes.js';
import type { RunPair } from '../changes/run-pair.js';
import { listSensitiveTables } from '../exposure/sensitive-columns.js';
import type { SensitiveTags } from '../exposure/sensitive-tags.js';
import { readSpread } from '../exposure/trace-spread.js';
import { type ReportedTable, readTables } from '../inventory/store/tables.js';
import type { WiderAccessAlert } from './alert.js';

/** Who can newly read a table that has a sensitive tag, or readable values from one. */
export async function findWiderAccess(
  runs: RunPair,
  tags: SensitiveTags,
): Promise<WiderAccessAlert[]> {
  const { findings, steps } = await readSpread(runs.to, tags, runs.pause);

  const keys = new Set(
    findings
      .filter(({ certainty, treatment }) => certainty === 'sure' && treatment === undefined)
      .map(({ step }) => steps[step]?.[0].toLowerCase() ?? ''),
  );

  for await (const tables of listSensitiveTables(runs.to, tags))
    for (const { key } of tables) keys.add(key);

  const { added } = await diffAccess(runs, inBatches(runs.to, [...keys].sort()));

  return added.flatMap(({ ability, ...change }) =>
    ability === 'read' ? { on: 'wider_access' as const, ...change } : [],
  );
}

async function* inBatches(view: View, keys: string[]): AsyncGenerator<Map<string, ReportedTable>> {
  for (const batch of batchesOf(keys)) yield readTables(view, batch);
}
