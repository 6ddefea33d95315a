import { sql } from 'kysely';
import type { Format1 } from './rows.js';

/**
 * A process of 0.1.0 may still be at work, and checks the store's format only when it starts. Its
 * run and its publications find at their next write that they have been replaced.
 */
export async function stopWriters(db: Format1): Promise<void> {
  // The holder stays, so that the next run terminates its workflow.
  await db
    .updateTable('lease')
    .set({ epoch: sql`epoch + 1` })
    .where('holder', 'is not', null)
    .execute();

  const running = db
    .selectFrom('publication')
    .select(['id', 'body'])
    .where('status', '=', 'running');

  for (const { id, body } of await running.execute()) {
    const error = 'lakemap was upgraded while it was publishing. The next publish sends the rest.';
    const ended = {
      ...(JSON.parse(String(body)) as object),
      finishedAt: Date.now(),
      waiting: null,
      error,
    };

    await db
      .updateTable('publication')
      .set({ status: 'failed', body: JSON.stringify(ended) })
      .where('id', '=', id)
      .execute();
  }
}
