import { uniq } from 'es-toolkit/array';
import { LakemapError } from '../../model/errors.js';
import type { LineageNode } from '../../model/lineage.js';
import { normaliseLocation } from '../../model/locations.js';
import { fullName } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { didYouMean } from '../../text/suggest.js';
import { readActivities } from '../consumers/store.js';
import { readTables } from '../inventory/store/tables.js';
import { tableKey } from '../inventory/table-key.js';
import { findUnlistedTable } from '../inventory/unlisted-table.js';
import { pageOfEdges } from './store/edges.js';

export interface FoundNode {
  node: LineageNode;
  columns: string[];
}

/** A node that is not a table of the map is known only from its edges, or from its reads and writes. */
export async function findNode(view: View, name: string): Promise<FoundNode | undefined> {
  const key = tableKey(name);
  const location = normaliseLocation(name);
  const table = (await readTables(view, [key])).get(key);

  if (table) {
    const columns = table.columns?.map((column) => column.name) ?? [];

    return { node: { name: fullName(table.name), kind: 'table', type: table.type }, columns };
  }

  for (const candidate of uniq([location, key])) {
    for (const end of ['source', 'target'] as const) {
      const direction = end === 'source' ? 'downstream' : 'upstream';
      const [edge] = await pageOfEdges(view, candidate, direction, { offset: 0, limit: 1 });

      if (edge) return { node: edge[end], columns: uniq(edge.columns.map((pair) => pair[end])) };
    }
  }

  const unlisted = await findUnlistedTable(view, key);
  if (unlisted)
    return { node: { name: fullName(unlisted.name), kind: 'missing', type: null }, columns: [] };

  const isReadByPath = name.includes('/') && (await readActivities(view, [location])).length > 0;

  return isReadByPath
    ? { node: { name: location, kind: 'location', type: null }, columns: [] }
    : undefined;
}

/** A misspelt column must not pass for one that nothing uses. */
export function requireColumn({ node, columns }: FoundNode, typed: string): string {
  const name = typed.trim().replace(/^`(.*)`$/, '$1');
  const found = columns.find((column) => column.toLowerCase() === name.toLowerCase());
  if (found !== undefined) return found;

  // Only the inventory lists all of a table's columns.
  if (name !== '' && (node.kind !== 'table' || columns.length === 0)) return name;

  const hint =
    didYouMean(name.split('.')[0] ?? name, columns) ||
    ` \`lakemap show ${node.name}\` lists its columns.`;

  throw new LakemapError('usage', `${node.name} has no column ${typed}.${hint}`);
}
