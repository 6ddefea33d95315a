import { chunk } from 'es-toolkit/array';
import { maskCredentials } from '../credentials/mask-credentials.js';
import type { Note } from '../model/notes.js';
import type { Cursor, Page } from '../model/reads.js';
import type { View } from '../store/schema.js';
import { type Checkpoint, checkpointOf, moveCheckpoint } from './checkpoints.js';
import type { Step } from './step.js';

/** A resumable pass over some rows. */
export interface Pass<Item> {
  /** Its rows come from the store, so they are masked already. */
  isDerived?: boolean;
  /** Its rows are derived, and do not count as the step's either. */
  isHousekeeping?: boolean;
  read(after: Cursor | undefined): AsyncIterable<Page<Item>> | Iterable<Page<Item>>;
  /** Runs in the transaction that moves the cursor. */
  save(
    transaction: View,
    items: Item[],
    page: Page<Item>,
  ): Promise<Note[] | undefined> | Promise<void>;
  /** Runs in the transaction that marks the pass done. */
  finish?(transaction: View): Promise<void>;
}

/** Identifies a pass's checkpoint within its step. */
interface PassName {
  name: string;
  source?: string;
}

/** A pass that is a task of its own. */
export type NamedPass<Item> = Pass<Item> & PassName;

/**
 * The loop that every step runs on. A page's rows, notes and cursor commit together or not at all,
 * so a crash costs the page in hand and nothing is counted twice. Everything from a source passes
 * through here on its way to the store, so this is where credentials are masked.
 */
export async function pageThrough<Item>(
  step: Step,
  start: Checkpoint,
  pass: Pass<Item>,
): Promise<void> {
  let checkpoint = start;

  for await (const page of pass.read(start.cursor)) {
    const { cursor } = page;
    const items = pass.isDerived || pass.isHousekeeping ? page.items : maskCredentials(page.items);
    const notes = maskCredentials(page.notes ?? []);

    checkpoint = await step.writePage(
      async (transaction) => {
        const moved = await moveCheckpoint(transaction, checkpoint, { cursor });
        const ownNotes = (await pass.save(transaction, items, page)) ?? [];

        await step.note(transaction, start.source || null, [...notes, ...ownNotes]);

        return moved;
      },
      pass.isHousekeeping ? 0 : items.length,
    );
  }

  await step.writePage(async (transaction) => {
    await moveCheckpoint(transaction, checkpoint, { state: 'done' });
    await pass.finish?.(transaction);
  });
}

/** Runs a single pass from its checkpoint to its end. */
export async function completePass<Item>(step: Step, pass: NamedPass<Item>): Promise<void> {
  const checkpoint = await checkpointOfPass(step, pass);

  if (checkpoint.state === 'pending') await pageThrough(step, checkpoint, pass);
}

export async function isPassDone(step: Step, pass: PassName): Promise<boolean> {
  return (await checkpointOfPass(step, pass)).state === 'done';
}

function checkpointOfPass(step: Step, { name, source = '' }: PassName): Promise<Checkpoint> {
  const shard = { step: step.name, source, shard: '' };

  return checkpointOf(step.view, { ...shard, position: 0, task: { kind: name, slice: {} } });
}

/** Makes one change that a later attempt must not make again. */
export function commitOnce(
  step: Step,
  task: { name: string; source: string },
  change: (transaction: View) => Promise<void>,
): Promise<void> {
  return completePass(step, { ...task, read: () => [], async save() {}, finish: change });
}

/** Reads a list that is sorted by its keys. The cursor is the last key of a page. */
export function readList<Item>(
  items: Item[],
  keyOf: (item: Item) => string,
  pageSize: number,
): Pass<Item>['read'] {
  return ([after = ''] = []) => {
    const remaining = items.filter((item) => keyOf(item) > after);

    return chunk(remaining, pageSize).map((page) => ({
      items: page,
      cursor: page.slice(-1).map(keyOf),
    }));
  };
}
