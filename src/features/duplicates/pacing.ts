/** Awaited often, so that whoever runs a search can let other work in, or stop it. */
export type YieldIfDue = () => Promise<void>;

const STEPS_PER_BREATH = 500;

/** For a long run of short steps, where awaiting after each would cost more than the step. */
export async function repeat(
  count: number,
  yieldIfDue: YieldIfDue,
  step: (index: number) => void,
): Promise<void> {
  for (let index = 0; index < count; index += 1) {
    step(index);
    if (index % STEPS_PER_BREATH === 0) await yieldIfDue();
  }
}

export function forEach<Item>(
  items: readonly Item[],
  yieldIfDue: YieldIfDue,
  step: (item: Item) => void,
): Promise<void> {
  return repeat(items.length, yieldIfDue, (index) => step(items[index] as Item));
}
