import { z } from 'zod';
import { largest } from '../../../model/collections.js';
import { isKind } from '../../../model/errors.js';
import { type Note, warning } from '../../../model/notes.js';
import { UNKNOWN_PRINCIPAL } from '../../../model/probe.js';
import {
  describeAge,
  isStale,
  REFRESH_SNAPSHOT,
  type SnapshotAge,
} from '../../../model/snapshots.js';
import { isoTime } from '../../../model/time.js';
import { counted } from '../../../text/phrases.js';
import { grantsToRead, locate, quoteName } from '../admin-sql.js';
import type { RelationName } from '../relations.js';
import { KeepsFailing } from '../statement-faults.js';
import type { RelationStatuses, Row, SystemTableProbe } from '../system-tables.js';
import { EXTRA_STAGES, locateLog, MAIN_STAGES, STARTED } from './stages.js';

interface SnapshotSource extends Pick<SnapshotAge, 'schema' | 'staleAfterDays'> {
  select(text: string): Promise<Row[]>;
}

/** When each stage was last logged. */
type Log = ReadonlyMap<unknown, number | undefined>;

const EVENT_TIMES: [RelationName, string][] = [
  ['table_lineage', 'event_time'],
  ['query_history', 'start_time'],
];

const millis = z.union([z.number(), z.bigint(), z.string()]).transform(Number).pipe(z.int());

/**
 * Dates a probe by the snapshot's own time, and marks what a refresh left half done as unreadable.
 */
export async function surveySnapshot(
  source: SnapshotSource,
  survey: SystemTableProbe,
): Promise<{ survey: SystemTableProbe; age: SnapshotAge }> {
  const { schema, staleAfterDays } = source;
  const { log, notes } = await readLog(source, survey.principal);

  const startedAt = log.get(STARTED);
  const takenAt = startedAt ?? (await newestEvent(source, survey));
  const basis = startedAt !== undefined ? 'record' : takenAt === null ? 'unknown' : 'newest_event';
  const age: SnapshotAge = { schema, basis, takenAt, staleAfterDays };

  if (isStale(age, survey.now)) {
    const message = `${describeAge(age, survey.now)} It is stale after ${counted(staleAfterDays, 'day')} (snapshot_stale_after_days). ${REFRESH_SNAPSHOT}`;

    notes.push(warning('snapshot_stale', message));
  }

  return {
    age,
    survey: {
      ...survey,
      relations: { ...survey.relations, ...unfinished(schema, log, survey.relations) },
      now: takenAt ?? survey.now,
      notes: [...survey.notes, ...notes],
    },
  };
}

/** A snapshot made by hand has no log, which is no fault. */
async function readLog(
  { schema, select }: SnapshotSource,
  principal: string | null,
): Promise<{ log: Log; notes: Note[] }> {
  const table = locateLog(schema);

  try {
    const rows = await select(
      `SELECT stage, unix_millis(max(logged_at)) AS logged FROM ${quoteName(table)} GROUP BY stage`,
    );
    const log = new Map(rows.map(({ stage, logged }) => [stage, millis.safeParse(logged).data]));

    return { log, notes: [] };
  } catch (error) {
    if (error instanceof KeepsFailing || !isKind(error, 'denied', 'missing')) throw error;
    if (error.kind === 'missing') return { log: new Map(), notes: [] };

    const grant = grantsToRead(table, principal ?? UNKNOWN_PRINCIPAL).at(-1);
    const message = `${quoteName(table)} could not be read, so a refresh that stopped half-way would not show. ${error.message} Ask an admin to run: ${grant}`;

    return { log: new Map(), notes: [warning('snapshot_log_unread', message)] };
  }
}

async function newestEvent(
  { schema, select }: SnapshotSource,
  { relations, now }: SystemTableProbe,
): Promise<number | null> {
  const times: (number | null)[] = [];

  for (const [name, column] of EVENT_TIMES) {
    const status = relations[name];
    if (status?.state !== 'readable' || status.lacks.includes(column)) continue;

    try {
      const [row] = await select(
        `SELECT unix_millis(max(${column})) AS newest FROM ${quoteName(locate(name, schema))} WHERE unix_millis(${column}) <= ${now}`,
      );

      times.push(millis.safeParse(row?.newest).data ?? null);
    } catch (error) {
      // The relation can be a view of the live table, which refuses a query with no filter.
      if (error instanceof KeepsFailing || !isKind(error, 'too-large', 'denied', 'missing'))
        throw error;

      return null;
    }
  }

  return largest(times) ?? null;
}

/**
 * Finds the relations that a refresh has not reached. Their old rows would pass for current ones.
 */
function unfinished(schema: string, log: Log, surveyed: RelationStatuses): RelationStatuses {
  const startedAt = log.get(STARTED);
  if (startedAt === undefined) return {};

  // An older script copies no extras, and that is not a refresh that stopped.
  const extras = EXTRA_STAGES.filter(({ relations }) =>
    relations.some((name) => surveyed[name]?.state === 'readable'),
  );

  const behind = [...MAIN_STAGES, ...extras].filter(({ name }) => (log.get(name) ?? 0) < startedAt);
  const status = {
    state: 'unreadable',
    problem: `The refresh of the snapshot ${schema} that began at ${isoTime(startedAt).slice(0, 19)}Z has not finished copying the ${behind[0]?.name}.`,
    cure: `If it is still running, harvest again when it ends. Otherwise: ${REFRESH_SNAPSHOT}`,
  } as const;

  return Object.fromEntries(
    behind
      .flatMap(({ relations }) => relations)
      .filter((name) => name in surveyed)
      .map((name) => [name, status]),
  );
}
