import { type Selectable, sql } from 'kysely';
import {
  type EdgeOrigin,
  nameOfEnd,
  type Observation,
  type ReportedEnd,
} from '../../../model/lineage.js';
import { inBatches, walk } from '../../../store/batches.js';
import type { Tables, View } from '../../../store/schema.js';
import { closeUnseen, type NewVersion, putVersions, visibleAt } from '../../../store/versions.js';
import { digest, digestNear } from '../../../text/digest.js';

/** An observation whose statement is an id. */
export interface StoredObservation {
  id: number;
  source: string;
  origin: EdgeOrigin;
  nodes: NodePair;
  observation: Observation;
}

/** An activity has no `from`, and leaves it empty. */
export interface NodePair {
  from: string;
  to: string;
}

export interface Reporter {
  source: string;
  origin: EdgeOrigin;
}

const PAGE_SIZE = 2000;
const LISTED = ['id', 'source', 'origin', 'from_node', 'to_node', 'body'] as const;

export function observationKey({ source, origin }: Reporter, observation: Observation): string {
  const { from, to } = rawNodes(observation);

  const job = observation.kind === 'edge' && observation.job ? [observation.job] : [];

  return digestNear(to, JSON.stringify([source, origin, observation.kind, from, to, ...job]));
}

export async function putObservations(
  view: View,
  reporter: Reporter,
  observations: { key?: string; observation: Observation; oldestSeen: number }[],
): Promise<void> {
  const rows = observations.map(({ key, observation, oldestSeen }): NewVersion<'observation'> => {
    const { from, to } = rawNodes(observation);
    const isEdge = observation.kind === 'edge';

    return {
      key: key ?? observationKey(reporter, observation),
      content: observation,
      ...reporter,
      kind: observation.kind,
      from_node: from,
      to_node: to,
      by_path: 'path' in observation.target || (isEdge && 'path' in observation.source) ? 1 : 0,
      oldest_seen: oldestSeen,
      statement_id: isEdge ? (observation.statement?.sql ?? null) : null,
    };
  });

  await putVersions(view, { table: 'observation', origin: reporter.origin }, rows);
}

/** Closes what one source reported in earlier runs by one route, and has not put again. */
export function closeUnseenReports(view: View, reporter: Reporter): Promise<void> {
  return closeUnseen(
    view,
    { table: 'observation', ...reporter },
    { table: 'observation', origin: reporter.origin },
  );
}

export async function readObservations(
  { db, run }: View,
  keys: string[],
): Promise<Map<string, Observation>> {
  const rows = await inBatches(keys, (batch) =>
    db
      .selectFrom('observation')
      .select(['key', 'body'])
      .where('key', 'in', batch)
      .where(visibleAt(run))
      .execute(),
  );

  return new Map(rows.map((row) => [row.key, JSON.parse(row.body) as Observation]));
}

export type ObservationSearch =
  { byPath: true } | (Reporter & { holdingOlderThan?: number; closedBy?: number });

/** Pages through observations in the order of their ids. */
export async function* listObservations(
  { db, run }: View,
  search: ObservationSearch,
  afterId = 0,
): AsyncGenerator<{ observations: StoredObservation[]; lastId: number }> {
  const fetchAfter = (id: number): Promise<Row[]> =>
    db
      .selectFrom('observation')
      .select(LISTED)
      .where('id', '>', id)
      .where(visibleAt(run))
      .where((row) => {
        if ('byPath' in search) return row('by_path', '=', 1);

        const { source, origin, holdingOlderThan, closedBy } = search;

        return row.and([
          row.and({ source, origin, closed_run: closedBy }),
          ...(holdingOlderThan === undefined ? [] : [row('oldest_seen', '<', holdingOlderThan)]),
        ]);
      })
      .orderBy('id')
      .limit(PAGE_SIZE)
      .execute();

  for await (const { rows, position } of walk(afterId, fetchAfter, (row) => row.id)) {
    yield { observations: rows.map(toStored), lastId: position };
  }
}

export async function setNodes({ db }: View, id: number, { from, to }: NodePair): Promise<void> {
  await db
    .updateTable('observation')
    .set({ from_node: from, to_node: to })
    .where('id', '=', id)
    .execute();
}

/** Pages through observations by their resolved ends. Those of one pair are never parted. */
export async function* listByNodes(
  { db, run }: View,
  after: NodePair = { from: '', to: '' },
): AsyncGenerator<{ observations: StoredObservation[]; last: NodePair }> {
  const visible = db.selectFrom('observation').select(LISTED).where(visibleAt(run));

  const fetchAfter = async ({ from, to }: NodePair): Promise<Row[]> => {
    const page = await visible
      .where(sql<boolean>`(to_node, from_node) > (${to}, ${from})`)
      .orderBy('to_node')
      .orderBy('from_node')
      .limit(PAGE_SIZE)
      .execute();

    const last = page.at(-1);
    if (last === undefined) return [];

    const { from_node, to_node } = last;
    const lastPair = await visible.where((row) => row.and({ from_node, to_node })).execute();

    return [
      ...page.filter((row) => row.from_node !== from_node || row.to_node !== to_node),
      ...lastPair,
    ];
  };

  for await (const { rows, position } of walk(after, fetchAfter, nodesOf)) {
    yield { observations: rows.map(toStored), last: position };
  }
}

type Row = Pick<Selectable<Tables['observation']>, (typeof LISTED)[number]>;

function nodesOf(row: Row): NodePair {
  return { from: row.from_node, to: row.to_node };
}

function toStored(row: Row): StoredObservation {
  const { id, source, origin } = row;

  return {
    id,
    source,
    origin,
    nodes: nodesOf(row),
    observation: JSON.parse(row.body) as Observation,
  };
}

/** A name is already its node. A path stands in for one until it is resolved. */
function rawNodes(observation: Observation): NodePair {
  const nodeOf = (end: ReportedEnd): string =>
    'path' in end ? `/${digest(end.path)}` : nameOfEnd(end).toLowerCase();

  return {
    from: observation.kind === 'edge' ? nodeOf(observation.source) : '',
    to: nodeOf(observation.target),
  };
}
