import { type Format1, rewriteRows } from './rows.js';

/**
 * Format 1 only ever added to its lineage, so it may hold what the source has since corrected. With no
 * watermarks, the next harvest reads the whole window and replaces it.
 */
export async function restartLineage(db: Format1): Promise<void> {
  await db.deleteFrom('watermark').execute();

  // Format 1 did not record when each type of writer was last seen.
  await rewriteRows(db, 'observation', ({ body }) => {
    if (!body.includes('"entityTypes":["')) return {};

    const edge = JSON.parse(body) as { lastSeen: number | null; entityTypes: string[] };
    const entityTypes = edge.entityTypes.map((name) => ({ name, lastSeen: edge.lastSeen ?? 0 }));

    return { body: JSON.stringify({ ...edge, entityTypes }) };
  });
}
