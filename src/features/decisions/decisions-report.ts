import { chunk } from 'es-toolkit/array';
import { z } from 'zod';
import { largest } from '../../model/collections.js';
import { fullName } from '../../model/names.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { UseReader } from '../consumers/use-reader.js';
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
    freed_bytes: z.number().nullable().describe('As it was known at the time of the decision.'),
  })
  .meta({ id: 'Decision' });

export type Decision = z.infer<typeof Decision>;

/** What one run shows of each table, by its key. A server keeps this from one report to the next. */
export type KnownOutcomes = Map<string, { lastUse: number; goneAt: number | null }>;

const KEYS_PER_READ = 500;

/** Every decision, newest first, with what has become of its table. */
export async function reportDecisions(
  view: View,
  outcomes: KnownOutcomes = new Map(),
): Promise<Decision[]> {
  const decisions = await listDecisions(view.db);
  const unknown = decisions.flatMap(({ key }) => (outcomes.has(key) ? [] : key));

  await readOutcomes(view, unknown, outcomes);

  return decisions.map(({ key, name, choice, reason, at, owner, freedBytes }) => {
    const { lastUse = 0, goneAt = null } = outcomes.get(key) ?? {};

    return {
      table: fullName(name),
      decision: choice,
      reason,
      decided_at: isoTime(at),
      state: goneAt !== null ? 'gone' : lastUse > at ? 'used again' : 'waiting',
      gone_at: isoTime(goneAt),
      owner,
      freed_bytes: freedBytes,
    };
  });
}

async function readOutcomes(view: View, keys: string[], into: KnownOutcomes): Promise<void> {
  const uses = new UseReader(view);

  for (const batch of chunk(keys, KEYS_PER_READ)) {
    const tables = await readTables(view, batch);
    const gone = await readOwnRecords(view, DERIVED.decisions, 'gone_tables', batch);
    const useOf = await uses.read(batch);

    for (const key of batch) {
      const { lastRead, lastWrite } = useOf(key);
      const lastUse = largest([lastRead, lastWrite, tables.get(key)?.createdAt ?? null]) ?? 0;

      into.set(key, { lastUse, goneAt: gone.get(key)?.at ?? null });
    }

    await takeTurn();
  }
}
