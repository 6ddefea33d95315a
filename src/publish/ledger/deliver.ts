import { chunk } from 'es-toolkit/array';
import pMap from 'p-map';
import { BatchRefused, ServerFault, type Sink } from '../sink.js';
import type { ServerHealth } from './health.js';

export interface Delivery<Item, Result> {
  health: ServerHealth;
  /** Gives a result for each item, in order. */
  attempt(items: Item[]): Promise<Result[]>;
  /** Called for each item as soon as its result is known, so that a later outage does not lose it. */
  onResult(item: Item, result: Result | { refused: string }): void;
}

/** Sends items in batches, several at a time. After an outage, it waits for those in flight and throws. */
export async function deliver<Item, Result>(
  { batchSize, concurrency }: Pick<Sink, 'batchSize' | 'concurrency'>,
  items: Item[],
  delivery: Delivery<Item, Result>,
): Promise<void> {
  const failures: unknown[] = [];
  const faults = new Map<Item, string>();

  await pMap(
    chunk(items, batchSize),
    async (batch) => {
      if (failures.length === 0)
        await bisect(batch, delivery, faults).catch((error) => failures.push(error));
    },
    { concurrency },
  );

  // In an outage no record is reported as refused, since its server error may have been the outage.
  if (failures.length > 0) throw failures[0];

  for (const [item, refused] of faults) delivery.onResult(item, { refused });
}

/**
 * A batch that is refused, or that a working server fails on, is halved until the record at fault
 * is alone. `faults` gains each record that the server fails on, with the reason.
 */
async function bisect<Item, Result>(
  batch: Item[],
  delivery: Delivery<Item, Result>,
  faults: Map<Item, string>,
): Promise<void> {
  const error = await send(batch, delivery);
  if (error === undefined) return;
  if (error instanceof ServerFault && !(await delivery.health.isUpDespite(error))) throw error;

  if (batch.length > 1) {
    for (const half of chunk(batch, Math.ceil(batch.length / 2)))
      await bisect(half, delivery, faults);

    return;
  }

  // A short outage may have ended just before the server was found to be up.
  const last = error instanceof ServerFault ? await send(batch, delivery) : error;

  for (const item of batch) {
    if (last instanceof ServerFault) faults.set(item, last.reason);
    else if (last) delivery.onResult(item, { refused: last.message });
  }
}

/** Reports the batch's results, or returns the error that one of its records may have caused. */
async function send<Item, Result>(
  batch: Item[],
  delivery: Delivery<Item, Result>,
): Promise<BatchRefused | ServerFault | undefined> {
  try {
    const results = await delivery.attempt(batch);

    for (const [index, item] of batch.entries()) {
      delivery.onResult(
        item,
        results[index] ?? { refused: 'The server did not say what became of it.' },
      );
    }

    return undefined;
  } catch (error) {
    if (error instanceof BatchRefused || error instanceof ServerFault) return error;

    throw error;
  }
}
