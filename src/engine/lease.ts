import { sql } from 'kysely';
import { LakemapError } from '../model/errors.js';
import type { Holder, Lease } from '../model/run.js';
import type { Db, View } from '../store/schema.js';
import type { Store } from '../store/store.js';

export interface LeaseState {
  epoch: number;
  holder: Holder | null;
  /** The hash of the holder's whole config. */
  configHash: string | null;
}

export async function readLease(db: Db): Promise<LeaseState> {
  const row = await db.selectFrom('lease').selectAll().executeTakeFirstOrThrow();

  return {
    epoch: row.epoch,
    holder: row.holder === null ? null : (JSON.parse(row.holder) as Holder),
    configHash: row.config_hash,
  };
}

/** Moves the lease to its next epoch, unless someone else has moved it since it was read. */
export async function passLease(
  db: Db,
  fromEpoch: number,
  to: { holder: Holder; configHash: string } | null,
): Promise<boolean> {
  const result = await db
    .updateTable('lease')
    .set({
      epoch: fromEpoch + 1,
      holder: to && JSON.stringify(to.holder),
      config_hash: to?.configHash ?? null,
    })
    .where('epoch', '=', fromEpoch)
    .executeTakeFirst();

  return result.numUpdatedRows === 1n;
}

/**
 * Writes while nothing else does. A workflow that was given up for dead can wake, so the epoch is
 * checked inside the transaction, by an update whose lock holds off a takeover until the end.
 */
export function writeUnder<Result>(
  db: Db,
  lease: Lease,
  write: (transaction: View) => Promise<Result>,
): Promise<Result> {
  return db.transaction().execute(async (transaction) => {
    const fence = await transaction
      .updateTable('lease')
      .set({ epoch: sql`epoch` })
      .where('epoch', '=', lease.epoch)
      .executeTakeFirst();

    if (fence.numUpdatedRows === 0n) throw superseded(lease);

    return write({ db: transaction, run: lease.run });
  });
}

/** Like `writeUnder`, but other activities may write at the same time, so they must touch other rows. */
export function writeAlongside<Result>(
  store: Store,
  lease: Lease,
  write: (transaction: View) => Promise<Result>,
): Promise<Result> {
  return store.db.transaction().execute(async (transaction) => {
    await store.lockShared(transaction, 'lease');
    if ((await readLease(transaction)).epoch !== lease.epoch) throw superseded(lease);

    return write({ db: transaction, run: lease.run });
  });
}

function superseded(lease: Lease): LakemapError {
  return new LakemapError(
    'superseded',
    `This workflow no longer holds the lease for run ${lease.run}, and has stopped. \`lakemap runs\` shows what became of the run.`,
  );
}
