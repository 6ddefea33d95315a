import { isDeepStrictEqual } from 'node:util';
import { completePass, type Pass } from '../../../engine/checkpoint-loop.js';
import { before } from '../../../engine/runs.js';
import type { Step } from '../../../engine/step.js';
import type { SqlPolicy } from '../../../model/definitions.js';
import type { Observation } from '../../../model/lineage.js';
import { observationKey } from '../../../model/observation-key.js';
import { keptText } from '../../../sql/mask.js';
import type { View } from '../../../store/schema.js';
import { closeVersions, reopenVersions } from '../../../store/versions.js';
import { hasLostFacts, withdraw, withHiddenStatement, withUnreadColumns } from '../corrections.js';
import { type ExpiryTimes, expire, type FactFilter, mergeObservations } from '../observations.js';
import {
  listObservations,
  putObservations,
  type Reporter,
  readObservations,
  type StoredObservation,
} from '../store/observations.js';
import { putStatements, statementId } from '../store/statements.js';

/** Merges reported observations into the store. `policy` says how much of their SQL is kept. */
export async function addReports(
  transaction: View,
  reporter: Reporter,
  reported: Observation[],
  policy: SqlPolicy,
): Promise<void> {
  const reports = await withStatementsStored(
    transaction,
    reported.map((report) => withTextKept(report, policy)),
  );
  const keyed = reports.map((report) => [observationKey(reporter, report), report] as const);
  const keys = keyed.map(([key]) => key);
  const merged = await readObservations(transaction, keys);

  for (const [key, report] of keyed) {
    const known = merged.get(key);

    merged.set(key, mergeObservations(known && withoutForbidden(known, policy), report));
  }

  await putObservations(transaction, reporter, [...merged.values()]);
}

export async function withStatementsStored(
  view: View,
  reports: Observation[],
): Promise<Observation[]> {
  const texts = reports.flatMap((report) =>
    report.kind === 'edge' && report.statement ? report.statement.sql : [],
  );
  await putStatements(view.db, texts);

  return reports.map((report) =>
    report.kind === 'edge' && report.statement
      ? { ...report, statement: { ...report.statement, sql: statementId(report.statement.sql) } }
      : report,
  );
}

function withTextKept(report: Observation, policy: SqlPolicy): Observation {
  if (report.kind !== 'edge' || report.statement === null || policy === 'whole') return report;

  const sql = keptText(report.statement.sql, policy);

  return {
    ...report,
    statement: sql === null ? null : { ...report.statement, sql, isMasked: true },
  };
}

/** Takes away a statement that was stored under a laxer policy. */
function withoutForbidden(stored: Observation, policy: SqlPolicy): Observation {
  if (stored.kind !== 'edge' || policy === 'whole') return stored;

  return policy === 'masked' && stored.statement?.isMasked
    ? stored
    : { ...stored, statement: null };
}

/** Removes the facts that have expired from a source's observations. */
export function expiryPass(
  view: View,
  reporter: Reporter,
  expiryTimes: ExpiryTimes,
  policy: SqlPolicy,
): Pass<StoredObservation> {
  const newest =
    policy === 'whole' ? Math.max(...Object.values(expiryTimes)) : Number.POSITIVE_INFINITY;
  const holdingOlderThan = Math.min(newest, Number.MAX_SAFE_INTEGER);

  return {
    isHousekeeping: true,
    read: (after) => listObservations(view, { ...reporter, holdingOlderThan }, after),
    save: trimming(reporter, (stored) => expire(withoutForbidden(stored, policy), expiryTimes)),
  };
}

/** Withdraws the facts of the days that are about to be read again, so that new ones replace them. */
export function withdrawFacts(step: Step, reporter: Reporter, reread: FactFilter): Promise<void> {
  return completePass(step, {
    name: `withdrawal of ${reporter.origin}`,
    source: reporter.source,
    isHousekeeping: true,
    read: (after) => listObservations(step.view, reporter, after),
    save: trimming(reporter, (stored) => withdraw(stored, reread)),
  });
}

/**
 * Runs after the withdrawn days have been read again. It passes on each observation with a fact
 * that did not come back, since a day that was not read again may also have that fact. An
 * observation that came back unchanged keeps its earlier version.
 */
export function findLostFacts(
  step: Step,
  reporter: Reporter,
  reread: FactFilter,
  onLost: (transaction: View, observations: Observation[]) => Promise<void>,
): Promise<void> {
  const { view } = step;

  return completePass(step, {
    name: `lost facts of ${reporter.origin}`,
    source: reporter.source,
    isHousekeeping: true,
    read: (after) => listObservations(before(view), { ...reporter, closedBy: view.run }, after),

    async save(transaction, stored) {
      const earlier = new Map(
        stored.map((row) => [observationKey(reporter, row.observation), row]),
      );
      const current = await readObservations(transaction, [...earlier.keys()]);

      const unchanged: { id: number; key: string }[] = [];
      const restored: Observation[] = [];
      const lost: Observation[] = [];

      for (const [key, { id, observation }] of earlier) {
        const read = current.get(key);
        const whole =
          read && withUnreadColumns(observation, withHiddenStatement(observation, read), reread);

        if (isDeepStrictEqual(whole, observation)) unchanged.push({ id, key });
        else if (whole && !isDeepStrictEqual(whole, read)) restored.push(whole);

        if (hasLostFacts(observation, whole)) lost.push(observation);
      }

      await reopenVersions(transaction, 'observation', unchanged);
      await putObservations(transaction, reporter, restored);
      if (lost.length > 0) await onLost(transaction, lost);
    },
  });
}

/** Stores what `trim` leaves of each observation. */
function trimming(
  reporter: Reporter,
  trim: (observation: Observation) => Observation | undefined,
): Pass<StoredObservation>['save'] {
  return async (transaction, stored) => {
    const gone: number[] = [];
    const trimmed: Observation[] = [];

    for (const { id, observation } of stored) {
      const rest = trim(observation);

      if (rest === undefined) gone.push(id);
      else if (JSON.stringify(rest) !== JSON.stringify(observation)) trimmed.push(rest);
    }

    await closeVersions(transaction, 'observation', gone);
    await putObservations(transaction, reporter, trimmed);
  };
}
