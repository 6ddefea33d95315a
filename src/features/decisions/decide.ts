import type { View } from '../../store/schema.js';
import { freedBytes } from '../costs/storage-cost.js';
import { readSizes } from '../inventory/sizes.js';
import type { ReportedTable } from '../inventory/store/tables.js';
import { type Choice, columnsDigest, putDecisions } from './store.js';

/** Records one decision for each of some tables, in place of any earlier one. */
export async function decide(
  view: View,
  tables: ReadonlyMap<string, ReportedTable>,
  { choice, reason }: { choice: Choice; reason: string | undefined },
): Promise<void> {
  const sizes = await readSizes(view, tables);
  const at = Date.now();

  await putDecisions(
    view.db,
    [...tables].map(([key, table]) => ({
      key,
      name: table.name,
      choice,
      reason: reason?.trim() || null,
      at,
      owner: table.owner,
      sources: table.sources,
      createdAt: table.createdAt,
      columns: columnsDigest(table),
      freedBytes: freedBytes(table, sizes.get(key) ?? null),
    })),
  );
}
