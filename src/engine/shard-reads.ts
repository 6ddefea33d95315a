import { type ErrorKind, isKind, type LakemapError, recover } from '../model/errors.js';
import type { Probe } from '../model/probe.js';
import type { ReadKind, ReadRequest, Slice } from '../model/reads.js';
import type { SourceReader } from '../sources/reader.js';
import {
  type Checkpoint,
  listCheckpoints,
  moveCheckpoint,
  planTasks,
  type Shard,
} from './checkpoints.js';
import type { Step } from './step.js';

/** Errors that cost one read, and do not fail the step. */
const REFUSALS: ErrorKind[] = ['too-large', 'denied', 'missing'];

export interface ShardReading<Kind extends ReadKind> {
  shard: Shard;
  probe: Probe;
  reader: SourceReader;
  /** Pages through one read. */
  read(request: ReadRequest<Kind>, checkpoint: Checkpoint<Kind>): Promise<void>;
  /** If a read of this kind is refused, the rest of its catalog or database is skipped. */
  essential?: Kind;
}

/**
 * Works through a shard's reads until none is pending. A read that is too large is replaced by
 * narrower ones. One that is denied is marked unread, so that a later step holds its scope back.
 */
export async function workThroughShard<Kind extends ReadKind>(
  step: Step,
  reading: ShardReading<Kind>,
): Promise<void> {
  for (;;) {
    const checkpoints = await listCheckpoints<Kind>(step.view, reading.shard);
    const next = nextRead(checkpoints);
    if (next === undefined) return;

    const request = { ...next.task, probe: reading.probe };

    try {
      await reading.read(request, next);
    } catch (error) {
      if (!isKind(error, ...REFUSALS)) throw error;

      const slices =
        error.kind === 'too-large'
          ? await reading.reader.splitter?.split(request).catch(recover(REFUSALS, () => []))
          : [];

      if (slices?.length) await split(step, next, slices);
      else await giveUp(step, next, error, next.task.kind === reading.essential);
    }
  }
}

/** Why a kind of read could not be finished, if it could not. */
export function problemWith(checkpoints: Checkpoint[], kind: ReadKind): string | undefined {
  return (
    checkpoints.find(({ task, state }) => task.kind === kind && state === 'unread')?.problem ??
    undefined
  );
}

/**
 * The pieces of a split read share its position, and the narrowest goes first. A read that no split
 * can cure then costs one statement at each width, which matters since each can take hours to time
 * out.
 */
function nextRead<Kind extends ReadKind>(
  checkpoints: Checkpoint<Kind>[],
): Checkpoint<Kind> | undefined {
  return checkpoints
    .filter(({ state }) => state === 'pending')
    .sort((a, b) => a.position - b.position || (b.task.depth ?? 0) - (a.task.depth ?? 0))[0];
}

/** Every slice is sorted like the wide read, so each resumes after the last row that was stored. */
function split(step: Step, wide: Checkpoint, slices: Slice[]): Promise<void> {
  return step.write(async (transaction) => {
    const current = (await listCheckpoints(transaction, wide)).find(({ id }) => id === wide.id);
    if (current?.state !== 'pending') return;

    const depth = (current.task.depth ?? 0) + 1;

    await moveCheckpoint(transaction, current, { state: 'split' });
    await planTasks(
      transaction,
      slices.map((slice) => ({ ...current, task: { ...current.task, slice, depth } })),
    );
  });
}

function giveUp(
  step: Step,
  failed: Checkpoint,
  error: LakemapError,
  endsShard: boolean,
): Promise<void> {
  return step.write(async (transaction) => {
    for (const checkpoint of await listCheckpoints(transaction, failed)) {
      const { kind, slice } = checkpoint.task;
      const isMoot =
        slice.database?.name === failed.task.slice.database?.name &&
        (endsShard || kind === failed.task.kind);

      if (isMoot && checkpoint.state === 'pending') {
        await moveCheckpoint(transaction, checkpoint, { state: 'unread', problem: error.message });
      }
    }
  });
}
