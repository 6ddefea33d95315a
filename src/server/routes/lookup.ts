import type { CachedRun } from '../../cache/run-cache.js';
import type { Run } from '../../engine/runs.js';
import { Dismissals } from '../../features/duplicates/dismissals.js';
import { readGroups } from '../../features/duplicates/store/groups.js';
import { type ReportedTable, readTables } from '../../features/inventory/store/tables.js';
import { tableKey } from '../../features/inventory/table-key.js';
import { type FoundNode, findNode } from '../../features/lineage/find-node.js';
import type { ReviewedGroup } from '../../model/duplicates.js';
import type { View } from '../../store/schema.js';
import { refusal } from '../refusal.js';

export function requireScan({ run }: CachedRun): void {
  if (run === undefined)
    throw refusal(400, 'Nothing has been scanned yet. Start a scan, or run `lakemap harvest`.');
}

/** Looks a table up by name with `find`, and refuses the request if there is none. */
export async function lookUp<Found>(
  latest: CachedRun,
  name: string,
  find: (view: View, key: string) => Promise<Found | undefined>,
): Promise<Found> {
  requireScan(latest);

  const found = await find(latest.view, tableKey(name));
  if (found) return found;

  throw refusal(
    404,
    `There is no table ${name}. It may have been dropped, or be hidden from lakemap.`,
  );
}

export function requireTable(latest: CachedRun, name: string): Promise<ReportedTable> {
  return lookUp(latest, name, async (view, key) => (await readTables(view, [key])).get(key));
}

export function requireNode(latest: CachedRun, name: string): Promise<FoundNode> {
  return lookUp(latest, name, (view) => findNode(view, name));
}

export function requireRun(runs: Run[], id: number): Run {
  const run = runs.find((each) => each.id === id);
  if (run) return run;

  throw refusal(404, `There is no run ${id}. Only the latest are kept, by keep_runs.`);
}

export async function requireGroup({ view }: CachedRun, id: number): Promise<ReviewedGroup> {
  const [group] = await readGroups(view, [id]);
  if (group) return (await Dismissals.load(view.db)).review(group);

  throw refusal(404, `There is no group ${id}. Its tables may no longer be alike.`);
}
