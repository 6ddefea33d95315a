// Scoring is long and CPU-bound. These loops yield to the event loop at intervals, so that
// heartbeats are sent and cancellation is noticed.

/** Yields to the event loop if enough time has passed. It throws to stop the search. */
export type YieldIfDue = () => Promise<void>;

const STEPS_PER_YIELD = 500;

/** Runs `step` for each index. It yields only now and then, since an await costs more than a step. */
export async function repeat(
  count: number,
  yieldIfDue: YieldIfDue,
  step: (index: number) => void,
): Promise<void> {
  for (let index = 0; index < count; index += 1) {
    step(index);
    if (index % STEPS_PER_YIELD === 0) await yieldIfDue();
  }
}

export function forEach<Item>(
  items: readonly Item[],
  yieldIfDue: YieldIfDue,
  step: (item: Item) => void,
): Promise<void> {
  return repeat(items.length, yieldIfDue, (index) => step(items[index] as Item));
}
