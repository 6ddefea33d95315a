import { committedView } from '../../src/engine/runs.js';
import { visibleAt } from '../../src/store/visible.js';

/** What the last committed run holds of the sources' objects, and the names of its edges and usage. */
export async function storedInventory(project) {
  const { db, run } = await committedView((await project.store()).db);
  const rowsOf = (table) => db.selectFrom(table).selectAll().where(visibleAt(run)).execute();

  return [
    ...(await rowsOf('inventory')).map(({ kind, key, body }) => `${kind} ${key} ${body}`),
    ...(await rowsOf('edge')).map(({ key }) => `edge ${key}`),
    ...(await rowsOf('usage')).map(({ key }) => `usage ${key}`),
  ].sort();
}
