import { type Edge, type EdgeActivity, nodeKey } from '../../../model/lineage.js';
import type { NodePair } from '../../../model/observation-key.js';
import { pagesOf, whereIn } from '../../../store/batches.js';
import type { Tables, View } from '../../../store/schema.js';
import { keepVersions, putVersions } from '../../../store/versions.js';
import { bodyHolds, contentOf, readByKey, visible } from '../../../store/visible.js';
import { digestNear } from '../../../text/digest.js';
import { readStatements } from './statements.js';

export interface DerivedEdge {
  edge: Edge;
  activity?: EdgeActivity;
}

export type ActiveEdge = Edge & EdgeActivity;

export interface StoredEdge extends ActiveEdge {
  sql: string | null;
}

export type Direction = 'upstream' | 'downstream';

const PAGE_SIZE = 1000;
const COLUMNS = ['key', 'from_node', 'to_node', 'tables_only', 'body'] as const;

export const NO_ACTIVITY: EdgeActivity = {
  lastSeen: null,
  entityTypes: [],
  statementId: null,
  writers: [],
  usedColumns: null,
};

/** For each direction, the column of the node that is asked about, and that of its neighbours. */
const ENDS = {
  upstream: { near: 'to_node', far: 'from_node' },
  downstream: { near: 'from_node', far: 'to_node' },
} as const;

type Row = Pick<Tables['edge'], (typeof COLUMNS)[number]>;

export async function putEdges(view: View, derived: DerivedEdge[]): Promise<void> {
  const keyed = derived.map(({ edge, activity }) => ({ key: edgeKey(edge), edge, activity }));

  await putVersions(
    view,
    { table: 'edge' },
    keyed.map(({ key, edge }) => ({
      key,
      content: edge,
      from_node: nodeKey(edge.source),
      to_node: nodeKey(edge.target),
      tables_only: movesDataBetweenTables(edge) ? 1 : 0,
      to_view: edge.kind === 'VIEW' ? 1 : 0,
      column_count: edge.columns.length,
    })),
  );

  await putVersions(
    view,
    { table: 'edge_activity' },
    keyed.flatMap(({ key, activity }) =>
      activity ? [{ key, content: activity, statement_id: activity.statementId }] : [],
    ),
  );
}

/** Leaves the edges between these nodes as the last run derived them. */
export async function keepEdges(view: View, pairs: NodePair[]): Promise<void> {
  const keys = pairs.map(keyOfPair);

  for (const table of ['edge', 'edge_activity', 'edge_statement'] as const)
    await keepVersions(view, { table }, keys);
}

/** Every edge, by target and then by source, a page at a time. */
export async function* listEdges(view: View): AsyncGenerator<StoredEdge[]> {
  for await (const { rows } of listRows(view))
    yield await withSql(view, await withActivity(view, rows));
}

/** The edges along which data moves from one table to another. */
export async function* listTableEdges(view: View): AsyncGenerator<Edge[]> {
  for await (const { rows } of listRows(view)) {
    yield rows.filter((row) => row.tables_only === 1).map(contentOf<Edge>);
  }
}

function listRows(view: View): AsyncGenerator<{ rows: Row[] }> {
  return pagesOf(visible(view, 'edge').select(COLUMNS), { to_node: '', from_node: '' }, PAGE_SIZE);
}

/** The edges that lead into these nodes, or out of them. */
export async function edgesAround(
  view: View,
  nodes: Iterable<string>,
  direction: Direction,
): Promise<StoredEdge[]> {
  return withSql(view, await activeEdgesAround(view, nodes, direction));
}

/** The same without their SQL, which a long walk has no use for. */
export async function activeEdgesAround(
  view: View,
  nodes: Iterable<string>,
  direction: Direction,
): Promise<ActiveEdge[]> {
  const { near, far } = ENDS[direction];
  const edges = visible(view, 'edge').select(COLUMNS).orderBy(near).orderBy(far);

  return withActivity(view, await whereIn(edges, near, nodes));
}

/** One page of the edges that lead into a node, or out of it. */
export async function pageOfEdges(
  view: View,
  node: string,
  direction: Direction,
  { offset, limit }: { offset: number; limit: number },
): Promise<StoredEdge[]> {
  const rows = await visible(view, 'edge')
    .select(COLUMNS)
    .where(ENDS[direction].near, '=', node)
    .orderBy(ENDS[direction].far)
    .limit(limit)
    .offset(offset)
    .execute();

  return withSql(view, await withActivity(view, rows));
}

/** The edges whose writers may include a consumer with this id. It scans them all. */
export async function edgesMentioning(view: View, id: string): Promise<ActiveEdge[]> {
  const keys = visible(view, 'edge_activity').select('key').where(bodyHolds({ id }));

  return withActivity(
    view,
    await visible(view, 'edge').select(COLUMNS).where('key', 'in', keys).execute(),
  );
}

/** How many edges lead into each of these nodes, or out of it, for those that have any. */
export async function countEdges(
  view: View,
  nodes: Iterable<string>,
  direction: Direction,
): Promise<Map<string, number>> {
  const { near } = ENDS[direction];

  const counts = visible(view, 'edge')
    .select(({ fn, ref }) => [ref(near).as('node'), fn.countAll<number>().as('count')])
    .groupBy(near);

  return new Map((await whereIn(counts, near, nodes)).map(({ node, count }) => [node, count]));
}

/** How many tables have another table upstream. */
export async function countFedNodes(view: View): Promise<number> {
  const { nodes } = await visible(view, 'edge')
    .select(({ fn }) => fn.count<number>('to_node').distinct().as('nodes'))
    .where('tables_only', '=', 1)
    .executeTakeFirstOrThrow();

  return nodes;
}

/** Just the ends of the table-to-table edges that lead into these tables, or out of them. */
export function linksAround(
  view: View,
  keys: Iterable<string>,
  direction: Direction,
): Promise<NodePair[]> {
  const links = visible(view, 'edge')
    .select(['from_node as from', 'to_node as to'])
    .where('tables_only', '=', 1);

  return whereIn(links, ENDS[direction].near, keys);
}

/** Just the keys of the nodes that lead into these, by any kind of edge. */
export async function sourcesOf(view: View, keys: Iterable<string>): Promise<string[]> {
  const rows = await whereIn(visible(view, 'edge').select('from_node'), 'to_node', keys);

  return rows.map((row) => row.from_node);
}

/** Just the ends of the edges from these nodes to the views over them. */
export function viewsOver(view: View, keys: Iterable<string>): Promise<NodePair[]> {
  const links = visible(view, 'edge')
    .select(['from_node as from', 'to_node as to'])
    .where('to_view', '=', 1);

  return whereIn(links, 'from_node', keys);
}

function movesDataBetweenTables({ kind, source, target }: Edge): boolean {
  return (
    (kind === 'TRANSFORMED' || kind === 'VIEW') &&
    source.kind !== 'location' &&
    target.kind !== 'location'
  );
}

async function withActivity(view: View, rows: Row[]): Promise<ActiveEdge[]> {
  const keys = rows.map((row) => row.key);
  const activities = await readByKey<EdgeActivity>(view, 'edge_activity', keys);

  return rows.map((row) => ({
    ...contentOf<Edge>(row),
    ...(activities.get(row.key) ?? NO_ACTIVITY),
  }));
}

export async function withSql<Each extends ActiveEdge>(
  view: View,
  edges: Each[],
): Promise<(Each & StoredEdge)[]> {
  const statementIds = edges.flatMap(({ statementId }) => statementId ?? []);
  const statements = await readStatements(view.db, statementIds);

  return edges.map((edge) => ({ ...edge, sql: statements.get(edge.statementId ?? '') ?? null }));
}

export function edgeKey({ source, target }: Edge): string {
  return keyOfPair({ from: nodeKey(source), to: nodeKey(target) });
}

function keyOfPair({ from, to }: NodePair): string {
  return digestNear(to, JSON.stringify([from, to]));
}
