import type { Selectable } from 'kysely';
import type { Observation, ObservationOrigin } from '../../../model/lineage.js';
import { type NodePair, observationKey, unresolvedNodes } from '../../../model/observation-key.js';
import type { Cursor, Page } from '../../../model/reads.js';
import { pagesOf } from '../../../store/batches.js';
import { bulkInsert } from '../../../store/bulk-insert.js';
import type { Tables, View } from '../../../store/schema.js';
import {
  closeUnseen,
  closeVersions,
  type NewVersion,
  putVersions,
} from '../../../store/versions.js';
import { contentOf, readByKey, visible } from '../../../store/visible.js';
import { oldestSeen } from '../observations.js';

/** A source, and the route by which it gives lineage. */
export interface Reporter {
  source: string;
  origin: ObservationOrigin;
}

/** The `sql` of a stored observation's statement is the statement's id, and not its text. */
export interface StoredObservation {
  id: number;
  source: string;
  origin: ObservationOrigin;
  nodes: NodePair;
  observation: Observation;
}

const PAGE_SIZE = 2000;
const COLUMNS = ['id', 'source', 'origin', 'from_node', 'to_node', 'body'] as const;

export async function putObservations(
  view: View,
  reporter: Reporter,
  observations: Observation[],
): Promise<void> {
  const rows = observations.map((observation): NewVersion<'observation'> => {
    const { from, to } = unresolvedNodes(observation);
    const isEdge = observation.kind === 'edge';

    return {
      key: observationKey(reporter, observation),
      content: observation,
      ...reporter,
      kind: observation.kind,
      from_node: from,
      to_node: to,
      by_path: 'path' in observation.target || (isEdge && 'path' in observation.source) ? 1 : 0,
      oldest_seen: oldestSeen(observation),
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

export function readObservations(view: View, keys: string[]): Promise<Map<string, Observation>> {
  return readByKey(view, 'observation', keys);
}

type ObservationSearch =
  { byPath: true } | (Reporter & { holdingOlderThan?: number; closedBy?: number });

/** Pages through observations in the order of their ids. */
export async function* listObservations(
  view: View,
  search: ObservationSearch,
  [afterId = '0']: Cursor = [],
): AsyncGenerator<Page<StoredObservation>> {
  const matching = visible(view, 'observation')
    .select(COLUMNS)
    .where((row) => {
      if ('byPath' in search) return row('by_path', '=', 1);

      const { source, origin, holdingOlderThan, closedBy } = search;

      return row.and([
        row.and({ source, origin, closed_run: closedBy }),
        ...(holdingOlderThan === undefined ? [] : [row('oldest_seen', '<', holdingOlderThan)]),
      ]);
    });

  for await (const { rows, last } of pagesOf(matching, { id: Number(afterId) }, PAGE_SIZE))
    yield { items: rows.map(toStored), cursor: [String(last.id)] };
}

/** It makes a new version, since readers of the last run must still find the old nodes. */
export async function setNodes(view: View, id: number, { from, to }: NodePair): Promise<void> {
  const { db, run } = view;
  const stored = db.selectFrom('observation').selectAll().where('id', '=', id);
  const { id: _, ...row } = await stored.executeTakeFirstOrThrow();
  const nodes = { from_node: from, to_node: to };

  if (row.opened_run === run) {
    await db.updateTable('observation').set(nodes).where('id', '=', id).execute();
  } else {
    await closeVersions(view, 'observation', [id]);
    await bulkInsert(db, 'observation', [{ ...row, ...nodes, opened_run: run }]);
  }
}

/** Pages through the observations of edges by their ends. All of one pair come in the same page. */
export async function* listByNodes(
  view: View,
  [to = '', from = '']: Cursor = [],
): AsyncGenerator<Page<StoredObservation>> {
  const all = visible(view, 'observation').select(COLUMNS).where('kind', '=', 'edge');
  const start = { to_node: to, from_node: from };

  for await (const { rows, last } of pagesOf(all, start, PAGE_SIZE)) {
    // The page may end in the middle of its last pair, so that pair is read again, whole.
    const { from_node, to_node } = last;
    const lastPair = await all.where((row) => row.and({ from_node, to_node })).execute();
    const earlier = rows.filter((row) => row.from_node !== from_node || row.to_node !== to_node);

    yield { items: [...earlier, ...lastPair].map(toStored), cursor: [to_node, from_node] };
  }
}

type Row = Pick<Selectable<Tables['observation']>, (typeof COLUMNS)[number]>;

function toStored(row: Row): StoredObservation {
  const { id, source, origin, from_node: from, to_node: to } = row;

  return { id, source, origin, nodes: { from, to }, observation: contentOf<Observation>(row) };
}
