import { digest } from '../../../text/digest.js';
import { walk } from '../../batches.js';
import type { Db } from '../../schema.js';

interface FormerEdge {
  lastSeen: number | null;
  entityTypes: string[];
}

const PAGE_SIZE = 500;

/**
 * Format 1 only ever added to its lineage, so that may hold what the source has since corrected.
 * With no watermarks, the next harvest reads the whole window and replaces it.
 */
export async function restartLineage(db: Db): Promise<void> {
  await db.deleteFrom('watermark').execute();
  await dateEntityTypes(db);
}

/** Format 1 did not record when each type of writer was last seen. */
async function dateEntityTypes(db: Db): Promise<void> {
  const fetchAfter = (id: number): Promise<{ id: number; body: string }[]> =>
    db
      .selectFrom('observation')
      .select(['id', 'body'])
      .where('id', '>', id)
      .where('body', 'like', '%"entityTypes":["%')
      .orderBy('id')
      .limit(PAGE_SIZE)
      .execute();

  for await (const { rows } of walk(0, fetchAfter, ({ id }) => id)) {
    for (const row of rows) {
      const edge = JSON.parse(row.body) as FormerEdge;
      const entityTypes = edge.entityTypes.map((name) => ({ name, lastSeen: edge.lastSeen ?? 0 }));
      const body = JSON.stringify({ ...edge, entityTypes });

      await db
        .updateTable('observation')
        .set({ body, hash: digest(body) })
        .where('id', '=', row.id)
        .execute();
    }
  }
}
