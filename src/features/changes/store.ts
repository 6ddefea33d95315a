import { type Expression, type SqlBool, sql } from 'kysely';
import type { InventoryKind } from '../../model/inventory.js';
import { compareText, sortedUnique } from '../../text/phrases.js';
import type { RunPair } from './run-pair.js';

// Only a key that had a version opened or closed between two runs can have changed.

export async function touchedRecords(runs: RunPair, ...kinds: InventoryKind[]): Promise<string[]> {
  const rows = await runs.to.db
    .selectFrom('inventory')
    .select('key')
    .where('kind', 'in', kinds)
    .where(touchedWithin(runs))
    .execute();

  return sortedUnique(rows.map(({ key }) => key).filter(runs.includes));
}

/** By target, and then by source. */
export async function touchedEdges(runs: RunPair): Promise<string[]> {
  const rows = await runs.to.db
    .selectFrom('edge')
    .select(['to_node', 'from_node', 'key'])
    .where(touchedWithin(runs))
    .execute();

  const sorted = rows
    .filter(({ to_node }) => runs.includes(to_node))
    .sort((a, b) => compareText(a.to_node, b.to_node) || compareText(a.from_node, b.from_node));

  return [...new Set(sorted.map(({ key }) => key))];
}

export async function touchedStatements(runs: RunPair): Promise<string[]> {
  const rows = await runs.to.db
    .selectFrom('edge_statement')
    .select('key')
    .where(touchedWithin(runs))
    .execute();

  return sortedUnique(rows.map(({ key }) => key));
}

function touchedWithin({ from, to }: RunPair): Expression<SqlBool> {
  const first = Math.min(from.run, to.run) + 1;
  const last = Math.max(from.run, to.run);

  return sql`(opened_run between ${first} and ${last} or closed_run between ${first} and ${last})`;
}
