import { z } from 'zod';
import type { DecisionOutcome } from '../../model/inventory.js';
import { fullName } from '../../model/names.js';
import { isoTime } from '../../model/time.js';
import { batchesOf } from '../../store/batches.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { DERIVED, readOwnRecords } from '../inventory/store/records.js';
import { readTables } from '../inventory/store/tables.js';
import { Choice, listDecisions } from './store.js';

export const Decision = z
  .object({
    table: z.string(),
    decision: Choice,
    reason: z.string().nullable(),
    decided_at: z.string(),
    state: z
      .enum(['waiting', 'gone', 'used again'])
      .describe('`used again` if it has been read, written or made anew since the decision.'),
    gone_at: z.string().nullable().describe('When the harvest began that no longer found it.'),
    owner: z.string().nullable(),
    freed_bytes: z
      .number()
      .nullable()
      .describe('As it was known at the time of the decision. 0 if the table was only renamed.'),
  })
  .meta({ id: 'Decision' });

export type Decision = z.infer<typeof Decision>;

/** What one run shows of each table, by its key. A server keeps this from one report to the next. */
export type KnownOutcomes = Map<string, DecisionOutcome & { createdAt?: number | null }>;

/** Every decision, newest first, with what has become of its table. */
export async function reportDecisions(
  view: View,
  outcomes: KnownOutcomes = new Map(),
): Promise<Decision[]> {
  const decisions = await listDecisions(view.db);
  const unknown = decisions.flatMap(({ key }) => (outcomes.has(key) ? [] : key));

  await readOutcomes(view, unknown, outcomes);

  return decisions.map(({ key, name, choice, reason, at, owner, freedBytes, ...then }) => {
    const { usedAt = 0, gone, createdAt = then.createdAt } = outcomes.get(key) ?? {};
    const isUsed = usedAt > at || createdAt !== then.createdAt;

    return {
      table: fullName(name),
      decision: choice,
      reason,
      decided_at: isoTime(at),
      state: gone ? 'gone' : isUsed ? 'used again' : 'waiting',
      gone_at: isoTime(gone?.at ?? null),
      owner,
      freed_bytes: gone?.isRenamed ? 0 : freedBytes,
    };
  });
}

async function readOutcomes(view: View, keys: string[], into: KnownOutcomes): Promise<void> {
  for (const batch of batchesOf(keys)) {
    const tables = await readTables(view, batch);
    const outcomes = await readOwnRecords(view, DERIVED.decisions, 'decision_outcomes', batch);

    for (const key of batch)
      into.set(key, { ...outcomes.get(key), createdAt: tables.get(key)?.createdAt });
    await takeTurn();
  }
}
