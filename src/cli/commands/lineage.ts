import { listScopes } from '../../engine/scopes.js';
import { consumerLabel } from '../../features/consumers/consumer-report.js';
import {
  type FoundConsumer,
  findConsumers,
  searchConsumers,
} from '../../features/consumers/find-consumers.js';
import { requireNode } from '../../features/inventory/typed-names.js';
import {
  consumerNodeName,
  type EdgeEntry,
  listEdgeEntries,
  reportColumnPath,
  reportConsumerEdges,
  reportNeighbourhood,
} from '../../features/lineage/edge-report.js';
import { requireColumn } from '../../features/lineage/find-node.js';
import { EDGE_FEATURES } from '../../features/lineage/graph-report.js';
import { DIRECTIONS } from '../../features/lineage/walk.js';
import { LakemapError } from '../../model/errors.js';
import { nodeKey } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import { fieldGrid, type Grid } from '../../text/grid.js';
import { truncate } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { lineageTree } from '../output/lineage-tree.js';
import { printList } from '../output/results.js';
import { indented, textTable } from '../output/text-table.js';
import { type Reading, remarkOnGaps } from '../reading.js';

const SQL_PREVIEW_LENGTH = 80;

const GRID: Grid<EdgeEntry> = fieldGrid(
  ['source', 'target', 'kind', 'source_kind', 'target_kind', 'last_seen', 'columns', 'sql'],
  (edge) => [{ ...edge, columns: JSON.stringify(edge.columns) }],
);

interface LineageOptions {
  depth?: number;
  upstream?: boolean;
  downstream?: boolean;
  column?: string;
  consumer?: string;
  details?: boolean;
}

/** The edges that were asked for, and the node from which their tree grows. */
interface Neighbourhood {
  edges: EdgeEntry[];
  root: { name: string; label: string };
}

export async function lineage(
  { cli, view }: Reading,
  typed: string | undefined,
  options: LineageOptions,
): Promise<void> {
  const around = await neighbourhoodOf(view, typed, options);
  const pages = around ? [around.edges] : listEdgeEntries(view);

  const text = (edges: EdgeEntry[], width: number | undefined): string =>
    around ? lineageTree(around.root, edges, width) : edgesText(edges, width);
  const layout = options.details ? { itemText: detailedText } : { text };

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

function edgesText(edges: EdgeEntry[], width: number | undefined): string {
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

function marked(name: string, kind: EdgeEntry['source_kind']): string {
  return kind === 'missing' ? `${name} [not in inventory]` : name;
}

async function neighbourhoodOf(
  view: View,
  typed: string | undefined,
  options: LineageOptions,
): Promise<Neighbourhood | undefined> {
  const { column, consumer, depth, upstream, downstream } = options;
  const directions = DIRECTIONS.filter((each) => options[each] || !(upstream || downstream));

  if (consumer !== undefined) {
    if (typed !== undefined) throw new LakemapError('usage', 'Give either a table or --consumer.');

    const found = await requireConsumer(view, consumer);
    const root = { name: consumerNodeName(found.consumer), label: consumerLabel(found.consumer) };

    return { root, edges: await reportConsumerEdges(view, found, { directions, depth }) };
  }

  if (typed === undefined) {
    if (column === undefined && !upstream && !downstream) return undefined;

    throw new LakemapError(
      'usage',
      'Give the table to start from, as in `lakemap lineage TABLE --downstream`.',
    );
  }

  const found = await requireNode(view, typed);
  const { node } = found;

  if (column === undefined) {
    const edges = await reportNeighbourhood(view, nodeKey(node), { directions, depth: depth ?? 1 });

    return { root: { name: node.name, label: node.name }, edges };
  }

  const spelled = requireColumn(found, column);
  const edges = await reportColumnPath(view, node, spelled, { directions, depth });

  return { root: { name: node.name, label: `${node.name} (${spelled})` }, edges };
}

/** An id can stand for several consumers, so a kind and a workspace may come before it. */
async function requireConsumer(view: View, typed: string): Promise<FoundConsumer> {
  const spelledInFull = ({ consumer }: FoundConsumer): string =>
    [consumer.workspace, consumer.kind, consumer.id].filter(Boolean).join(':');

  const qualified = (await findConsumers(view, typed.split(':').at(-1) ?? '')).filter((each) =>
    `:${spelledInFull(each)}`.toLowerCase().endsWith(`:${typed.toLowerCase()}`),
  );
  const matches = qualified.length > 0 ? qualified : await searchConsumers(view, typed);

  const named = matches.filter(
    ({ consumer }) => consumer.name?.toLowerCase() === typed.toLowerCase(),
  );
  const [only, another] = named.length > 0 ? named : matches;
  if (only && another === undefined) return only;

  const choices = matches.map((each) => `${spelledInFull(each)} (${consumerLabel(each.consumer)})`);

  throw new LakemapError(
    'usage',
    only
      ? `Several consumers match ${typed}. Give one of: ${choices.join(', ')}.`
      : `No consumer with the id or name ${typed} was seen in the window. \`lakemap show TABLE\` lists a table's.`,
  );
}
