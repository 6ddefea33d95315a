import { CancellationScope } from '@temporalio/workflow';

/**
 * Runs a task for each item, a few at a time. The first failure cancels the others, and is
 * thrown only when they have stopped, so that nothing is still reading after the run has failed.
 */
export async function forEach<Item>(
  items: Item[],
  concurrency: number,
  task: (item: Item) => Promise<void>,
): Promise<void> {
  const scope = new CancellationScope();
  const queue = items.values();
  const failures: unknown[] = [];

  const lane = async (): Promise<void> => {
    try {
      for (const item of queue) await task(item);
    } catch (error) {
      failures.push(error);
      scope.cancel();
    }
  };

  await scope.run(() => Promise.all(Array.from({ length: concurrency }, lane)));

  if (failures.length > 0) throw failures[0];
}
