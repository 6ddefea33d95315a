import { commitOnce } from '../../engine/checkpoint-loop.js';
import type { Step } from '../../engine/step.js';
import { Precomputed } from '../../store/precomputed.js';
import type { View } from '../../store/schema.js';
import { listTableKeys } from '../inventory/store/tables.js';

const UNREAD = new Precomputed<string[]>('unread tables');

/** Scoring loads the use of nearly every table, so it notes which ones `unused` need look at. */
export async function storeUnreadTables(
  step: Step,
  tables: { key: string; history: { lastRead: number | null } }[],
): Promise<void> {
  const read = new Set(
    tables.flatMap(({ key, history }) => (history.lastRead === null ? [] : key)),
  );
  const unread = (await listTableKeys(step.view)).filter((key) => !read.has(key));

  await commitOnce(step, { name: 'unread tables', source: '' }, (transaction) =>
    UNREAD.put(transaction, unread),
  );
}

/** The keys of all tables but some that are known to be in use. */
export async function tablesThatMayBeUnread(view: View): Promise<string[]> {
  return (await UNREAD.read(view)) ?? listTableKeys(view);
}
