import type { Selectable } from 'kysely';
import { LakemapError } from '../../model/errors.js';
import type { Note } from '../../model/notes.js';
import type { PublishCounts, PublishStatus } from '../../model/publishing.js';
import type { Cursor } from '../../model/reads.js';
import type { Holder } from '../../model/run.js';
import type { Db, Tables } from '../../store/schema.js';
import { forgetSeen } from '../../store/seen.js';
import type { NewEntry } from './entries.js';

/** One sending of one run to one sink. */
export interface Publication {
  id: number;
  /** The sink's id in the ledger. */
  sink: string;
  run: number;
  status: PublishStatus;
  /** How many times the row has been written. Compare-and-set goes by this. */
  page: number;
  name: string;
  type: string;
  holder: Holder;
  /** Everything is sent, whatever the ledger says. */
  isFull: boolean;
  /** The `settingsDigest` that its attempts had. It is empty if they differed. */
  settings?: string;
  startedAt: number;
  finishedAt: number | null;
  /** The listing and source that are being sent, and the cursor within them. */
  position: { listing: string; source: string; cursor: Cursor } | null;
  /** The new records of the current page, which the server may have though the ledger does not. */
  inFlight?: NewEntry[];
  counts: PublishCounts;
  notes: Note[];
  waiting: string | null;
  error: string | null;
}

export async function createPublication(
  db: Db,
  fresh: Omit<Publication, 'id'>,
): Promise<Publication> {
  const { id } = await db
    .insertInto('publication')
    .values(toRow(fresh))
    .returning('id')
    .executeTakeFirstOrThrow();

  return { ...fresh, id };
}

export async function getPublication(db: Db, id: number): Promise<Publication> {
  return toPublication(
    await db.selectFrom('publication').selectAll().where('id', '=', id).executeTakeFirstOrThrow(),
  );
}

/** The oldest first. */
export async function listPublications(
  db: Db,
  search: { run?: number; sink?: string; status?: PublishStatus; workflow?: string },
): Promise<Publication[]> {
  const rows = await db
    .selectFrom('publication')
    .selectAll()
    .where((row) => row.and(search))
    .orderBy('id')
    .execute();

  return rows.map(toPublication);
}

/** Compare-and-set, so that an attempt that has been given up on or replaced writes nothing. */
export async function updatePublication(
  db: Db,
  from: Publication,
  change: Partial<Publication>,
): Promise<Publication> {
  const moved = { ...from, ...change, page: from.page + 1 };

  const { numUpdatedRows } = await db
    .updateTable('publication')
    .set(toRow(moved))
    .where((row) => row.and({ id: from.id, page: from.page, status: 'running' }))
    .executeTakeFirst();

  if (numUpdatedRows === 0n) {
    const { status } = await getPublication(db, from.id);

    throw status === 'running'
      ? new LakemapError('transient', 'Another attempt at publishing has moved its checkpoint.')
      : new LakemapError(
          'superseded',
          `Another workflow has taken over publishing to ${from.name}.`,
        );
  }

  if (moved.status !== 'running') await forgetSeen(db, `publication ${from.id}`);

  return moved;
}

function toRow({
  id: _,
  sink,
  run,
  status,
  page,
  ...body
}: Omit<Publication, 'id'> & { id?: number }): Omit<Tables['publication'], 'id'> {
  return { sink, run, status, page, workflow: body.holder.workflowId, body: JSON.stringify(body) };
}

function toPublication({
  body,
  workflow: _,
  ...columns
}: Selectable<Tables['publication']>): Publication {
  return { ...(JSON.parse(body) as Publication), ...columns };
}
