// Looks up a name as a person typed it. An error suggests what they may have meant.

import { collect } from '../../model/collections.js';
import { LakemapError } from '../../model/errors.js';
import { splitName } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { didYouMean } from '../../text/suggest.js';
import { type FoundNode, findNode } from '../lineage/find-node.js';
import { listTables, type ReportedTable, readTables } from './store/tables.js';
import { tableKey } from './table-key.js';

export function keyFromTyped(typed: string): string {
  return tableKey(typed.trim());
}

export async function requireTable(view: View, typed: string): Promise<ReportedTable> {
  const key = keyFromTyped(typed);
  const table = (await readTables(view, [key])).get(key);
  if (table) return table;

  throw await noSuchTable(view, typed);
}

/** A location, or a table that only lineage knows, can be asked about like any table. */
export async function requireNode(view: View, typed: string): Promise<FoundNode> {
  const found = await findNode(view, typed.trim());
  if (found) return found;

  throw await noSuchTable(view, typed);
}

export async function noSuchTable(view: View, typed: string): Promise<LakemapError> {
  const key = keyFromTyped(typed);
  const parts = splitName(key) ?? [key];

  const namesWith = async (text: string): Promise<string[]> =>
    (await collect(listTables(view, { name: text }))).flat().map((table) => table.fullName);

  const similar = await namesWith(parts.at(-1) ?? key);
  const hint =
    similar.length > 0
      ? ` Did you mean ${similar.slice(0, 3).join(', or ')}?`
      : didYouMean(key, await namesWith(parts.slice(0, -1).join('.')));

  return new LakemapError(
    'usage',
    `There is no table ${typed}.${hint || ' Write it as catalog.schema.table, or search with `lakemap tables TEXT`.'}`,
  );
}
