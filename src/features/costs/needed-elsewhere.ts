import { appendTo } from '../../model/collections.js';
import { parseTableName } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { readJobTriggers } from '../consumers/job-triggers.js';
import { readShares } from '../inventory/shares.js';
import { readAllIdentities } from '../lineage/store/aliases.js';
import { viewsOver } from '../lineage/store/edges.js';

/**
 * Those of some tables that may be needed though no read is seen: they are shared, start a job or
 * have a second name, or a view over them does.
 */
export async function findNeededElsewhere(view: View, keys: string[]): Promise<Set<string>> {
  const sharesOf = await readShares(view);
  const triggers = await readJobTriggers(view);
  const aliased = await readAllIdentities(view);

  const reached = new Set(keys);
  const tablesBehind = new Map<string, string[]>();

  for (let frontier = keys; frontier.length > 0; ) {
    const links = await viewsOver(view, frontier);

    for (const { from, to } of links) appendTo(tablesBehind, to, from);
    frontier = [...new Set(links.map(({ to }) => to))].filter((key) => !reached.has(key));
    for (const key of frontier) reached.add(key);
    await takeTurn();
  }

  const isShared = (key: string): boolean => {
    const name = parseTableName(key);

    return name !== undefined && sharesOf(name).length > 0;
  };
  const needed = new Set(
    [...reached].filter((key) => triggers.has(key) || aliased.has(key) || isShared(key)),
  );

  for (const key of needed) for (const behind of tablesBehind.get(key) ?? []) needed.add(behind);

  return needed;
}
