import { listScopes } from '../../engine/scopes.js';
import { readSummaries } from '../../features/inventory/store/tables.js';
import {
  type EdgeEntry,
  listEdgeEntries,
  reportNeighbourhood,
} from '../../features/lineage/edge-report.js';
import { EDGE_FEATURES } from '../../features/lineage/graph-report.js';
import type { LineageNode } from '../../model/lineage.js';
import { normaliseLocation } from '../../model/locations.js';
import type { View } from '../../store/schema.js';
import { fieldGrid, type Grid } from '../../text/grid.js';
import { truncate } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { printList } from '../output/results.js';
import { indented, textTable } from '../output/text-table.js';
import { keyFromTyped, noSuchTable, type Reading, remarkOnGaps } from '../reading.js';

const SQL_PREVIEW_LENGTH = 80;

const GRID: Grid<EdgeEntry> = fieldGrid(
  ['source', 'target', 'kind', 'source_kind', 'target_kind', 'last_seen', 'columns', 'sql'],
  (edge) => [{ ...edge, columns: JSON.stringify(edge.columns) }],
);

export async function lineage(
  { cli, view }: Reading,
  typed: string | undefined,
  options: { depth: number; details?: boolean },
): Promise<void> {
  const pages =
    typed === undefined ? listEdgeEntries(view) : [await edgesAt(view, typed, options.depth)];
  const layout = options.details ? { itemText: detailedText } : { text: edgesText };

  const count = await printList(cli, pages, { ...GRID, ...layout });
  const hasGaps = await remarkOnGaps(cli, view, ['tables', ...EDGE_FEATURES]);
  if (view.run === 0 || hasGaps) return;

  const wasRead = (await listScopes(view)).some(
    ({ feature, state }) => (feature === 'table_lineage' || feature === 'jobs') && state === 'read',
  );

  if (!wasRead)
    cli.remark(
      `${count === 0 ? 'Lineage' : 'Other lineage'} is unknown: no source provides it, or it is switched off.`,
    );
  else if (count === 0) cli.remark('Lineage was read, and there are no such edges.');
}

export function edgesText(edges: EdgeEntry[], width: number | undefined): string {
  const rows = edges.map((edge) => [
    marked(edge.source, edge.source_kind),
    marked(edge.target, edge.target_kind),
    edge.kind,
    edge.columns.length,
    truncate(oneLine(edge.sql ?? jobsText(edge)), SQL_PREVIEW_LENGTH),
  ]);

  return textTable(rows, { headings: ['source', 'target', 'kind', 'columns', 'sql'], width });
}

function detailedText(edge: EdgeEntry): string {
  return [
    `${oneLine(`${marked(edge.source, edge.source_kind)} -> ${marked(edge.target, edge.target_kind)}`)} (${edge.kind})\n`,
    textTable(
      edge.columns.map(({ source, target }) => [source, '->', target]),
      { indent: 2 },
    ),
    edge.jobs.length > 0 ? indented(jobsText(edge)) : '',
    edge.sql === null ? '' : `\n${indented(edge.sql, 4)}`,
  ].join('');
}

function jobsText({ jobs }: EdgeEntry): string {
  return jobs.length > 0 ? `-- Glue job ${jobs.join(', ')}` : '';
}

function marked(name: string, kind: LineageNode['kind']): string {
  return kind === 'missing' ? `${name} [not in inventory]` : name;
}

/** A location, or a table that only lineage knows, can be asked about like any table. */
async function edgesAt(view: View, typed: string, depth: number): Promise<EdgeEntry[]> {
  const node = typed.includes('/') ? normaliseLocation(typed) : keyFromTyped(typed);
  const edges = await reportNeighbourhood(view, node, depth);

  if (edges.length === 0 && !(await readSummaries(view, [node])).has(node))
    throw await noSuchTable(view, typed);

  return edges;
}
