import { readMapTime } from '../../engine/increments.js';
import { nodeKey } from '../../model/lineage.js';
import { DAY_MS } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { readTables } from '../inventory/store/tables.js';
import type { ActiveEdge } from '../lineage/store/edges.js';

/** The write that makes a table can start hours before it exists, and be reported hours later. */
const MARGIN_MS = DAY_MS;

/**
 * The writes into a table that has since been dropped and made again. Their rows may be gone, or
 * may have come back by a way that lineage does not show, such as an external table's files.
 */
export async function findOutdatedWrites(
  view: View,
  edges: ActiveEdge[],
): Promise<Set<ActiveEdge>> {
  const reportedUntil = (await readMapTime(view)) - MARGIN_MS;
  const endOf = ({ lastSeen }: ActiveEdge): number => (lastSeen ?? Infinity) + MARGIN_MS;

  const old = edges.filter((edge) => edge.kind === 'TRANSFORMED' && endOf(edge) < reportedUntil);
  const targets = await readTables(
    view,
    old.map(({ target }) => nodeKey(target)),
  );

  return new Set(
    old.filter((edge) => {
      const createdAt = targets.get(nodeKey(edge.target))?.createdAt ?? 0;

      return endOf(edge) < createdAt && createdAt < reportedUntil;
    }),
  );
}
