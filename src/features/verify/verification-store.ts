import { LakemapError } from '../../model/errors.js';
import type { Holder } from '../../model/run.js';
import { bulkInsert } from '../../store/bulk-insert.js';
import type { Db } from '../../store/schema.js';
import type { PairToVerify } from './choose-pairs.js';
import type { RowCheck } from './row-checks.js';

// The store holds only the latest verification. Its row is its own lease, apart from the harvest's.

export interface Verification {
  holder: Holder;
  /** A hash of what was asked for, and of the run that it was planned on. */
  request: string;
  startedAt: number;
  overBudget: number;
  status: 'running' | 'complete' | 'failed';
  error: string | null;
}

export interface QueuedPair extends PairToVerify {
  source: string | null;
}

const ONLY_ROW = 'latest';

export async function readVerification(db: Db): Promise<Verification | undefined> {
  const row = await db.selectFrom('verification').select('body').executeTakeFirst();

  return row && (JSON.parse(row.body) as Verification);
}

/** Returns false if someone else has replaced `previous` since it was read. With no pairs, its own stay. */
export function replaceVerification(
  db: Db,
  previous: Verification | undefined,
  next: Verification,
  pairs?: { pair: QueuedPair; result: RowCheck | null }[],
): Promise<boolean> {
  const row = { execution: next.holder.executionId, body: JSON.stringify(next) };

  return db.transaction().execute(async (transaction) => {
    const taken = await transaction
      .insertInto('verification')
      .values({ id: ONLY_ROW, ...row })
      .onConflict((conflict) =>
        conflict
          .column('id')
          .doUpdateSet(row)
          .where('verification.execution', '=', previous?.holder.executionId ?? ''),
      )
      .returning('id')
      .execute();
    if (taken.length === 0 || pairs === undefined) return taken.length > 0;

    await transaction.deleteFrom('verification_pair').execute();
    await bulkInsert(
      transaction,
      'verification_pair',
      pairs.map(({ pair, result }, position) => ({
        position,
        body: JSON.stringify(pair),
        result: result && JSON.stringify(result),
      })),
    );

    return true;
  });
}

/** A workflow that was given up for dead can wake, so each of its writes checks that it was not replaced. */
export function writeAsHolder(
  db: Db,
  { executionId }: Holder,
  write: (transaction: Db) => Promise<void>,
): Promise<void> {
  return db.transaction().execute(async (transaction) => {
    const fence = await transaction
      .updateTable('verification')
      .set({ execution: executionId })
      .where('execution', '=', executionId)
      .executeTakeFirst();

    if (fence.numUpdatedRows === 0n)
      throw new LakemapError('superseded', 'Another verification has replaced this one.');

    await write(transaction);
  });
}

export async function nextPair(
  db: Db,
  after: number,
): Promise<(QueuedPair & { position: number }) | undefined> {
  const row = await db
    .selectFrom('verification_pair')
    .select(['position', 'body'])
    .where('position', '>', after)
    .where('result', 'is', null)
    .orderBy('position')
    .limit(1)
    .executeTakeFirst();

  return row && { ...(JSON.parse(row.body) as QueuedPair), position: row.position };
}

export async function putResult(db: Db, position: number, check: RowCheck): Promise<void> {
  await db
    .updateTable('verification_pair')
    .set({ result: JSON.stringify(check) })
    .where('position', '=', position)
    .execute();
}

export async function countPairs(db: Db): Promise<{ done: number; total: number }> {
  return db
    .selectFrom('verification_pair')
    .select(({ fn }) => [fn.count<number>('result').as('done'), fn.countAll<number>().as('total')])
    .executeTakeFirstOrThrow();
}

/** In the order in which the pairs were planned. */
export async function listResults(db: Db): Promise<RowCheck[]> {
  const rows = await db
    .selectFrom('verification_pair')
    .select('result')
    .orderBy('position')
    .execute();

  return rows.flatMap(({ result }) => (result === null ? [] : (JSON.parse(result) as RowCheck)));
}
