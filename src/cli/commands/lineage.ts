import { listScopes } from '../../engine/scopes.js';
import { readSummaries } from '../../features/inventory/store/tables.js';
import { neighbourhood } from '../../features/lineage/edge-report.js';
import { listEdges, type StoredEdge } from '../../features/lineage/store/edges.js';
import type { ColumnPair, Edge, EdgeOrigin, LineageNode } from '../../model/lineage.js';
import { normaliseLocation } from '../../model/locations.js';
import { LINEAGE_FEATURES } from '../../model/source.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { truncate } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import type { ExitCode } from '../exit-codes.js';
import type { Invocation } from '../invocation.js';
import { type Presentation, printList } from '../output/results.js';
import { indented, textTable } from '../output/text-table.js';
import { keyFromTyped, noSuchTable, readStore, remarkOnGaps } from '../reading.js';

/** The public JSON of an edge. */
export interface EdgeEntry {
  source: string;
  target: string;
  kind: Edge['kind'];
  sql: string | null;
  columns: ColumnPair[];
  source_kind: LineageNode['kind'];
  target_kind: LineageNode['kind'];
  source_type: string | null;
  target_type: string | null;
  last_seen: string | null;
  entity_types: string[];
  origins: EdgeOrigin[];
  jobs: string[];
}

const SQL_PREVIEW_LENGTH = 80;

const PRESENTATION: Presentation<EdgeEntry> = {
  headings: [
    'source',
    'target',
    'kind',
    'source_kind',
    'target_kind',
    'last_seen',
    'columns',
    'sql',
  ],
  rows: (edge) => [
    [
      edge.source,
      edge.target,
      edge.kind,
      edge.source_kind,
      edge.target_kind,
      edge.last_seen,
      JSON.stringify(edge.columns),
      edge.sql,
    ],
  ],
  text: edgesText,
};

export function lineage(
  cli: Invocation,
  typed: string | undefined,
  options: { depth: number; details?: boolean },
): Promise<ExitCode> {
  return readStore(cli, async (view) => {
    const pages =
      typed === undefined ? listEdges(view) : [await edgesAt(view, typed, options.depth)];
    const presentation = options.details ? { ...PRESENTATION, text: detailedText } : PRESENTATION;

    const count = await printList(cli, entries(pages), presentation);
    const hasGaps = await remarkOnGaps(cli, view, [
      'tables',
      ...LINEAGE_FEATURES,
      'jobs',
      'foreign_catalogs',
    ]);
    if (view.run === 0 || hasGaps) return;

    const wasRead = (await listScopes(view)).some(
      ({ feature, state }) =>
        (feature === 'table_lineage' || feature === 'jobs') && state === 'read',
    );

    if (!wasRead)
      cli.remark(
        `${count === 0 ? 'Lineage' : 'Other lineage'} is unknown: no source provides it, or it is switched off.`,
      );
    else if (count === 0) cli.remark('Lineage was read, and there are no such edges.');
  });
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

function detailedText(edges: EdgeEntry[]): string {
  const describe = (edge: EdgeEntry): string =>
    [
      `${oneLine(`${marked(edge.source, edge.source_kind)} -> ${marked(edge.target, edge.target_kind)}`)} (${edge.kind})\n`,
      textTable(
        edge.columns.map(({ source, target }) => [source, '->', target]),
        { indent: 2 },
      ),
      edge.jobs.length > 0 ? indented(jobsText(edge)) : '',
      edge.sql === null ? '' : `\n${indented(edge.sql, 4)}`,
    ].join('');

  return edges.map(describe).join('\n');
}

function jobsText({ jobs }: EdgeEntry): string {
  return jobs.length > 0 ? `-- Glue job ${jobs.join(', ')}` : '';
}

function marked(name: string, kind: LineageNode['kind']): string {
  return kind === 'missing' ? `${name} [not in inventory]` : name;
}

/** A location, or a table that only lineage knows, can be asked about like any table. */
async function edgesAt(view: View, typed: string, depth: number): Promise<StoredEdge[]> {
  const node = typed.includes('/') ? normaliseLocation(typed) : keyFromTyped(typed);
  const edges = await neighbourhood(view, node, depth);

  if (edges.length === 0 && !(await readSummaries(view, [node])).has(node))
    throw await noSuchTable(view, typed);

  return edges;
}

async function* entries(
  pages: AsyncIterable<StoredEdge[]> | StoredEdge[][],
): AsyncGenerator<EdgeEntry[]> {
  for await (const page of pages) yield page.map(toEdgeEntry);
}

export function toEdgeEntry({
  source,
  target,
  kind,
  sql,
  columns,
  lastSeen,
  entityTypes,
  origins,
  jobs = [],
}: StoredEdge): EdgeEntry {
  return {
    source: source.name,
    target: target.name,
    kind,
    sql,
    columns,
    source_kind: source.kind,
    target_kind: target.kind,
    source_type: source.type,
    target_type: target.type,
    last_seen: isoTime(lastSeen),
    entity_types: entityTypes,
    origins,
    jobs,
  };
}
