import { type Selectable, sql } from 'kysely';
import { type Edge, type EdgeActivity, nodeKey } from '../../../model/lineage.js';
import { inBatches, walk } from '../../../store/batches.js';
import type { Tables, View } from '../../../store/schema.js';
import { putVersions, visibleAt } from '../../../store/versions.js';
import { digestNear } from '../../../text/digest.js';
import type { NodePair } from './observations.js';
import { readStatements } from './statements.js';

export interface DerivedEdge {
  edge: Edge;
  activity?: EdgeActivity;
}

export interface StoredEdge extends Edge {
  lastSeen: number | null;
  entityTypes: string[];
  sql: string | null;
}

export type Direction = 'upstream' | 'downstream';

const PAGE_SIZE = 1000;
const LISTED = ['key', 'from_node', 'to_node', 'tables_only', 'body'] as const;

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

/** Every edge, by target and then by source, a page at a time. */
export async function* listEdges(view: View): AsyncGenerator<StoredEdge[]> {
  for await (const rows of listRows(view)) yield await withActivity(view, rows);
}

/** Those along which data moves from one table to another. */
export async function* listTableEdges(view: View): AsyncGenerator<Edge[]> {
  for await (const rows of listRows(view)) {
    yield rows.filter((row) => row.tables_only === 1).map((row) => JSON.parse(row.body) as Edge);
  }
}

async function* listRows(view: View): AsyncGenerator<Row[]> {
  const fetchAfter = ({ from, to }: NodePair): Promise<Row[]> =>
    view.db
      .selectFrom('edge')
      .select(LISTED)
      .where(sql<boolean>`(to_node, from_node) > (${to}, ${from})`)
      .where(visibleAt(view.run))
      .orderBy('to_node')
      .orderBy('from_node')
      .limit(PAGE_SIZE)
      .execute();

  const positionOf = (row: Row): NodePair => ({ from: row.from_node, to: row.to_node });

  for await (const { rows } of walk({ from: '', to: '' }, fetchAfter, positionOf)) yield rows;
}

/** The edges that lead into these nodes, or out of them. */
export async function edgesAround(
  view: View,
  nodes: Iterable<string>,
  direction: Direction,
): Promise<StoredEdge[]> {
  const rows = await inBatches(nodes, (batch) =>
    view.db
      .selectFrom('edge')
      .select(LISTED)
      .where(direction === 'upstream' ? 'to_node' : 'from_node', 'in', batch)
      .where(visibleAt(view.run))
      .execute(),
  );

  return withActivity(view, rows);
}

/** One page of the edges that lead into a node, or out of it. */
export async function pageOfEdges(
  view: View,
  node: string,
  direction: Direction,
  { offset, limit }: { offset: number; limit: number },
): Promise<StoredEdge[]> {
  const [near, far] = endsOf(direction);

  const rows = await view.db
    .selectFrom('edge')
    .select(LISTED)
    .where(near, '=', node)
    .where(visibleAt(view.run))
    .orderBy(far)
    .limit(limit)
    .offset(offset)
    .execute();

  return withActivity(view, rows);
}

/** How many edges lead into each of these nodes, or out of it, for those that have any. */
export async function countEdges(
  { db, run }: View,
  nodes: Iterable<string>,
  direction: Direction,
): Promise<Map<string, number>> {
  const [near] = endsOf(direction);

  const rows = await inBatches(nodes, (batch) =>
    db
      .selectFrom('edge')
      .select(({ fn, ref }) => [ref(near).as('node'), fn.countAll<number>().as('count')])
      .where(near, 'in', batch)
      .where(visibleAt(run))
      .groupBy(near)
      .execute(),
  );

  return new Map(rows.map(({ node, count }) => [node, count]));
}

function endsOf(direction: Direction): ['to_node', 'from_node'] | ['from_node', 'to_node'] {
  return direction === 'upstream' ? ['to_node', 'from_node'] : ['from_node', 'to_node'];
}

/** Just the ends of the table-to-table edges that lead into these tables, or out of them. */
export function linksAround(
  { db, run }: View,
  keys: Iterable<string>,
  direction: Direction,
): Promise<NodePair[]> {
  return inBatches(keys, (batch) =>
    db
      .selectFrom('edge')
      .select(['from_node as from', 'to_node as to'])
      .where(direction === 'upstream' ? 'to_node' : 'from_node', 'in', batch)
      .where('tables_only', '=', 1)
      .where(visibleAt(run))
      .execute(),
  );
}

function movesDataBetweenTables({ kind, source, target }: Edge): boolean {
  return (
    (kind === 'TRANSFORMED' || kind === 'VIEW') &&
    source.kind !== 'location' &&
    target.kind !== 'location'
  );
}

type Row = Pick<Selectable<Tables['edge']>, (typeof LISTED)[number]>;

async function withActivity({ db, run }: View, rows: Row[]): Promise<StoredEdge[]> {
  const found = await inBatches(
    rows.map((row) => row.key),
    (keys) =>
      db
        .selectFrom('edge_activity')
        .select(['key', 'body', 'statement_id'])
        .where('key', 'in', keys)
        .where(visibleAt(run))
        .execute(),
  );

  const activities = new Map(found.map((row) => [row.key, JSON.parse(row.body) as EdgeActivity]));
  const statements = await readStatements(
    db,
    found.flatMap((row) => row.statement_id ?? []),
  );

  return rows.map((row) => {
    const activity = activities.get(row.key);

    return {
      ...(JSON.parse(row.body) as Edge),
      lastSeen: activity?.lastSeen ?? null,
      entityTypes: activity?.entityTypes ?? [],
      sql: statements.get(activity?.statementId ?? '') ?? null,
    };
  });
}

export function edgeKey({ source, target }: Edge): string {
  return digestNear(nodeKey(target), JSON.stringify([nodeKey(source), nodeKey(target)]));
}
