import { z } from 'zod';
import { readLineageWindow } from '../../engine/increments.js';
import { largest } from '../../model/collections.js';
import { batchesOf } from '../../store/batches.js';
import { noteRevision } from '../../store/revision.js';
import type { Db, View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { digest } from '../../text/digest.js';
import { compareText } from '../../text/phrases.js';
import { UseReader } from '../consumers/use-reader.js';
import { readTables } from '../inventory/store/tables.js';

// A check belongs to no run, so it needs no lease and outlasts any rollback.

export const RowCheck = z
  .object({
    table: z.string(),
    keeper: z.string(),
    result: z
      .enum(['identical', 'contained', 'overlapping', 'different', 'unknown'])
      .describe(
        'Its keeper has just its rows (`identical`), all of them and more (`contained`), some (`overlapping`) or none (`different`).',
      ),
    rows: z.number().nullable().describe('Null if they were not counted.'),
    keeper_rows: z.number().nullable(),
    checked_at: z.string().describe('When the comparison began.'),
    reason: z.string().describe('What was found, or why nothing was, in whole sentences.'),
  })
  .meta({ id: 'RowCheck' });

export type RowCheck = z.infer<typeof RowCheck>;

type Pair = Pick<RowCheck, 'table' | 'keeper'>;

/** Replaces any earlier check of the same table against the same keeper. */
export async function putRowCheck(db: Db, check: RowCheck): Promise<void> {
  const body = JSON.stringify(check);

  await db
    .insertInto('row_check')
    .values({ id: digest(pairKey(check)), body })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ body }))
    .execute();
  await noteRevision(db);
}

export async function readRowCheck(db: Db, pair: Pair): Promise<RowCheck | undefined> {
  const row = await db
    .selectFrom('row_check')
    .select('body')
    .where('id', '=', digest(pairKey(pair)))
    .executeTakeFirst();

  return row && (JSON.parse(row.body) as RowCheck);
}

/** Newest first, whether or not they have lapsed. */
export async function listRowChecks(db: Db): Promise<RowCheck[]> {
  const rows = await db.selectFrom('row_check').select('body').execute();

  return rows
    .map((row) => JSON.parse(row.body) as RowCheck)
    .sort((a, b) => compareText(b.checked_at, a.checked_at) || compareText(a.table, b.table));
}

/** Reads every check at once. Call the result with one copy. */
export async function loadValidChecks(view: View): Promise<(copy: Pair) => RowCheck | undefined> {
  const valid = await withoutLapsed(view, await listRowChecks(view.db));
  const byPair = new Map(valid.map((check) => [pairKey(check), check]));

  return (copy) => byPair.get(pairKey(copy));
}

/**
 * A check lapses when either table is written, altered, made again or dropped. It lapses too once it is
 * older than the lineage, which would then no longer show a write.
 */
export async function withoutLapsed(view: View, checks: RowCheck[]): Promise<RowCheck[]> {
  const changedAt = await readLastChanges(view, checks.flatMap(keysOf));

  const firstDay = (await readLineageWindow(view))?.firstDay ?? '';

  return checks.filter(
    (check) =>
      check.checked_at >= firstDay &&
      keysOf(check).every((key) => (changedAt.get(key) ?? Infinity) < Date.parse(check.checked_at)),
  );
}

/** A table that is not in the map has no entry. */
async function readLastChanges(view: View, keys: string[]): Promise<Map<string, number>> {
  const uses = new UseReader(view);
  const changedAt = new Map<string, number>();

  for (const batch of batchesOf(new Set(keys))) {
    const useOf = await uses.read(batch);

    for (const [key, { createdAt, updatedAt }] of await readTables(view, batch)) {
      // A write under a partial name counts too, since it may have meant this table.
      const writes = useOf(key).writes.map(({ lastSeen }) => lastSeen);

      changedAt.set(key, largest([createdAt, updatedAt, ...writes]) ?? 0);
    }

    await takeTurn();
  }

  return changedAt;
}

export function keysOf({ table, keeper }: Pair): string[] {
  return [table.toLowerCase(), keeper.toLowerCase()];
}

function pairKey(pair: Pair): string {
  return JSON.stringify(keysOf(pair));
}
