import { compact } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/map';
import type { Pass } from '../../../engine/checkpoint-loop.js';
import { groupBy } from '../../../model/collections.js';
import type { SqlPolicy } from '../../../model/definitions.js';
import type { Observation } from '../../../model/lineage.js';
import { observationKey } from '../../../model/observation-key.js';
import { keptText } from '../../../sql/mask.js';
import type { View } from '../../../store/schema.js';
import { type ExpiryTimes, expire, mergeObservations } from '../observations.js';
import {
  listObservations,
  type Reporter,
  readObservations,
  replaceObservations,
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
  const reports = await prepareReports(transaction, reporter, reported, policy);
  const stored = await readObservations(transaction, reports.keys());

  const merged = mapValues(reports, (report, key) =>
    withReport(stored.get(key)?.observation, report, policy),
  );

  await replaceObservations(transaction, reporter, [...stored.values()], merged);
}

/** Gives one report for each key, with its statement stored. */
export async function prepareReports(
  transaction: View,
  reporter: Reporter,
  reported: Observation[],
  policy: SqlPolicy,
): Promise<Map<string, Observation>> {
  const byKey = groupBy(reported, (report) => observationKey(reporter, report));

  const reports = mapValues(byKey, (alike) =>
    withTextKept(alike.length === 1 && alike[0] ? alike[0] : mergeObservations(alike), policy),
  );

  await storeStatements(transaction, [...reports.values()]);

  return mapValues(reports, withStatementId);
}

export function withReport(
  known: Observation | undefined,
  report: Observation,
  policy: SqlPolicy,
): Observation {
  return mergeObservations(compact([known && withoutForbidden(known, policy), report]));
}

export async function withStatementsStored(
  view: View,
  reports: Observation[],
): Promise<Observation[]> {
  await storeStatements(view, reports);

  return reports.map(withStatementId);
}

/** Removes the facts that have expired from a source's observations. */
export function expiryPass(
  view: View,
  reporter: Reporter,
  expiryTimes: ExpiryTimes,
  policy: SqlPolicy,
): Pass<StoredObservation> {
  const newest = Math.max(...Object.values(expiryTimes));
  const holdingOlderThan = Math.min(Math.max(newest, 0), Number.MAX_SAFE_INTEGER);

  return {
    isHousekeeping: true,
    read: (after) =>
      listObservations(view, { ...reporter, holdingOlderThan, orForbiddenBy: policy }, after),

    save(transaction, stored) {
      const remaining = stored.flatMap(({ key, observation }) => {
        const rest = expire(withoutForbidden(observation, policy), expiryTimes);

        return rest ? [[key, rest] as const] : [];
      });

      return replaceObservations(transaction, reporter, stored, new Map(remaining));
    },
  };
}

function storeStatements({ db }: View, reports: Observation[]): Promise<void> {
  return putStatements(
    db,
    reports.flatMap((report) => (report.kind === 'edge' ? (report.statement?.sql ?? []) : [])),
  );
}

function withStatementId(report: Observation): Observation {
  return report.kind === 'edge' && report.statement
    ? { ...report, statement: { ...report.statement, sql: statementId(report.statement.sql) } }
    : report;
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
