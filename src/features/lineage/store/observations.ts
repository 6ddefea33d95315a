import { type Selectable, sql } from 'kysely';
import { groupBy } from '../../../model/collections.js';
import type { SqlPolicy } from '../../../model/definitions.js';
import type { Observation, ObservationOrigin } from '../../../model/lineage.js';
import { type NodePair, observationKey, unresolvedNodes } from '../../../model/observation-key.js';
import type { Cursor, KeyRange, Page } from '../../../model/reads.js';
import { pagesOf, whereIn } from '../../../store/batches.js';
import { bulkInsert } from '../../../store/bulk-insert.js';
import type { IdSet } from '../../../store/id-set.js';
import type { Partition } from '../../../store/partitions.js';
import type { Tables, View } from '../../../store/schema.js';
import {
  type CurrentVersion,
  closeUnseen,
  closeVersions,
  type NewVersion,
  replaceVersions,
  seenIds,
} from '../../../store/versions.js';
import { contentOf, visible } from '../../../store/visible.js';
import { timeSpanOf } from '../observations.js';

/** A source, and the route by which it gives lineage. */
export interface Reporter {
  source: string;
  origin: ObservationOrigin;
}

/** The `sql` of a stored observation's statement is the statement's id, and not its text. */
export interface StoredObservation extends Reporter, CurrentVersion {
  nodes: NodePair;
  observation: Observation;
}

/** All that is reported of the edge between two nodes. */
export interface ReportedPair {
  nodes: NodePair;
  /** This run has not touched its reports, none gives an end by path, and none lacks its SQL. */
  isSettled: boolean;
  reports(): StoredObservation[];
}

const PAGE_SIZE = 1000;

const COLUMNS = [
  ...(['id', 'key', 'hash', 'opened_run'] as const),
  ...(['source', 'origin', 'from_node', 'to_node', 'body'] as const),
];

type Row = Pick<Selectable<Tables['observation']>, (typeof COLUMNS)[number]>;

export async function putObservations(
  view: View,
  reporter: Reporter,
  observations: Observation[],
): Promise<void> {
  const byKey = new Map(observations.map((each) => [observationKey(reporter, each), each]));
  const stored = await readObservations(view, byKey.keys());

  await replaceObservations(view, reporter, [...stored.values()], byKey);
}

/** Puts new observations, by key, in the place of stored ones. A stored one with no successor is closed. */
export function replaceObservations(
  view: View,
  reporter: Reporter,
  stored: StoredObservation[],
  successors: ReadonlyMap<string, Observation>,
): Promise<void> {
  const rows = [...successors].map(([key, observation]): NewVersion<'observation'> => {
    const { from, to } = unresolvedNodes(observation);
    const { oldest, newest } = timeSpanOf(observation);
    const isEdge = observation.kind === 'edge';

    return {
      key,
      content: observation,
      source: reporter.source,
      origin: reporter.origin,
      kind: observation.kind,
      from_node: from,
      to_node: to,
      by_path: 'path' in observation.target || (isEdge && 'path' in observation.source) ? 1 : 0,
      oldest_seen: oldest,
      newest_seen: newest,
      statement_id: isEdge ? (observation.statement?.sql ?? null) : null,
    };
  });

  return replaceVersions(view, partitionOf(reporter), stored, rows);
}

/** The ids of the earlier observations that this run has put again or replaced. */
export function seenObservations(view: View, reporter: Reporter): Promise<IdSet> {
  return seenIds(view, partitionOf(reporter));
}

/** Closes what one source reported in earlier runs by one route, and has not put again. */
export function closeUnseenReports(view: View, reporter: Reporter): Promise<void> {
  return closeUnseen(view, { table: 'observation', ...reporter }, partitionOf(reporter));
}

export async function readObservations(
  view: View,
  keys: Iterable<string>,
): Promise<Map<string, StoredObservation>> {
  const rows = await whereIn(visible(view, 'observation').select(COLUMNS), 'key', keys);

  return new Map(rows.map((row) => [row.key, toStored(row)]));
}

type ObservationSearch =
  | { byPath: true }
  | (Reporter & { holdingOlderThan: number; orForbiddenBy: SqlPolicy })
  /** Only those that earlier runs stored. */
  | (Reporter & { holdingSince: number });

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

      const ofReporter = row.and({ source: search.source, origin: search.origin });

      if ('holdingSince' in search)
        return ofReporter
          .and('newest_seen', '>=', search.holdingSince)
          .and('opened_run', '<', view.run);

      const hasStatement = row('statement_id', 'is not', null);
      const isForbidden = {
        whole: [],
        masked: [hasStatement.and('body', 'not like', '%"isMasked":true%')],
        none: [hasStatement],
      }[search.orForbiddenBy];

      return ofReporter.and(
        row.or([row('oldest_seen', '<', search.holdingOlderThan), ...isForbidden]),
      );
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

/** Pages through the pairs whose target is in a range. It includes those that this run has emptied. */
export async function* listPairs(
  { db, run }: View,
  range: KeyRange,
  [to = range.from, from = '']: Cursor = [],
): AsyncGenerator<Page<ReportedPair>> {
  const all = db
    .selectFrom('observation')
    .select([...COLUMNS, 'closed_run', 'by_path'])
    .where('from_node', '!=', '')
    // With `=`, PostgreSQL would expect few rows to match, and scan the whole table for each page.
    .where(sql<boolean>`coalesce(closed_run, ${run}) >= ${run}`);
  const inRange = range.before === undefined ? all : all.where('to_node', '<', range.before);

  for await (const { rows, last } of pagesOf(
    inRange,
    { to_node: to, from_node: from },
    PAGE_SIZE,
  )) {
    // The page may end in the middle of its last pair, so that pair is read again, whole.
    const { from_node, to_node } = last;
    const lastPair = await all.where((row) => row.and({ from_node, to_node })).execute();
    const earlier = rows.filter((row) => row.from_node !== from_node || row.to_node !== to_node);

    const byPair = groupBy([...earlier, ...lastPair], (row) => `${row.from_node}\0${row.to_node}`);

    const items = [...byPair.values()].map((alike): ReportedPair => {
      const [first = last] = alike;

      return {
        nodes: { from: first.from_node, to: first.to_node },
        isSettled: alike.every(
          ({ opened_run, closed_run, by_path, body }) =>
            opened_run < run &&
            closed_run === null &&
            by_path === 0 &&
            !body.includes('"redacted":true'),
        ),
        reports: () => alike.filter((row) => row.closed_run === null).map(toStored),
      };
    });

    yield { items, cursor: [to_node, from_node] };
  }
}

function partitionOf({ origin }: Reporter): Partition<'observation'> {
  return { table: 'observation', origin };
}

function toStored(row: Row): StoredObservation {
  const { id, key, hash, opened_run, source, origin, from_node: from, to_node: to } = row;
  const observation = contentOf<Observation>(row);

  return { id, key, hash, opened_run, source, origin, nodes: { from, to }, observation };
}
