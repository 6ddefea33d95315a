import { compact } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import { joined } from '../../model/collections.js';
import type { Use } from '../../model/consumers.js';
import { startOfFirstDay } from '../../model/day-sets.js';
import type { ColumnPair, EdgeObservation, Observation, Seen } from '../../model/lineage.js';
import { compareText } from '../../text/phrases.js';
import { mergeUses, withoutDays } from '../consumers/uses.js';

/** Edges, their mappings and their statements; then consumers, and the columns that they use. */
type FactKind = 'events' | 'columns' | 'statements' | 'uses' | 'usedColumns';

/** Facts last seen before these times expire. Minus infinity keeps them all, and infinity none. */
export type ExpiryTimes = Record<FactKind, number>;

/** For each kind of fact, whether one that was last seen at a time is to be removed. */
export type FactFilter = Record<FactKind, (time: number) => boolean>;

export function forAllFacts<Value>(value: Value): Record<FactKind, Value> {
  return { events: value, columns: value, statements: value, uses: value, usedColumns: value };
}

/** Merges one or more reports of the same kind and the same ends, given oldest first. */
export function mergeObservations(reports: Observation[]): Observation {
  const last = reports.at(-1);

  return last?.kind === 'activity'
    ? { ...last, uses: mergeUses(joined(reports, usesIn)) }
    : mergeEdges(reports.filter((report) => report.kind === 'edge'));
}

export function mergeEdges(reports: EdgeObservation[]): EdgeObservation {
  const [statement = null] = compact(reports.map((report) => report.statement)).sort(
    (a, b) => b.lastSeen - a.lastSeen || compareText(a.sql, b.sql),
  );

  // The newest report describes the ends, unless it has only column lineage, which says less.
  const { source, target, lastSeen, redacted } = reports.reduce((newest, report) =>
    report.lastSeen !== null && report.lastSeen >= (newest.lastSeen ?? 0) ? report : newest,
  );

  const columns = joined(reports, (report) => report.columns);
  const entityTypes = joined(reports, (report) => report.entityTypes);

  return {
    kind: 'edge',
    source,
    target,
    lastSeen,
    columns: newestOfEach(columns, identityOfPair),
    entityTypes: newestOfEach(entityTypes, ({ name }) => name),
    writers: mergeUses(joined(reports, usesIn)),
    statement,
    redacted,
  };
}

export function withoutUsesBefore(observation: Observation, start: number): Observation {
  if (usesIn(observation).every(({ days }) => startOfFirstDay(days) >= start)) return observation;

  return withoutFacts(observation, { ...forAllFacts(() => false), uses: (time) => time < start });
}

export function withoutFacts(observation: Observation, isRemoved: FactFilter): Observation {
  if (observation.kind === 'activity')
    return { ...observation, uses: withoutDays(observation.uses, isRemoved) };

  const { lastSeen } = observation;

  const kept = <Fact extends Seen<unknown>>(facts: Fact[], kind: keyof FactFilter): Fact[] =>
    facts.filter((fact) => !isRemoved[kind](fact.lastSeen));

  return {
    ...observation,
    lastSeen: lastSeen === null || isRemoved.events(lastSeen) ? null : lastSeen,
    columns: kept(observation.columns, 'columns'),
    entityTypes: kept(observation.entityTypes, 'events'),
    writers: withoutDays(observation.writers, isRemoved),
    statement: kept(compact([observation.statement]), 'statements')[0] ?? null,
  };
}

/** What is left of an observation once its old facts have expired. Undefined when nothing is. */
export function expire(observation: Observation, times: ExpiryTimes): Observation | undefined {
  const rest = withoutFacts(
    observation,
    mapValues(times, (expiry) => (time: number) => time < expiry),
  );
  if (rest.kind === 'activity') return rest.uses.length === 0 ? undefined : rest;

  const redacted = rest.redacted && times.statements !== Number.POSITIVE_INFINITY;
  if (rest.lastSeen !== null) return { ...rest, redacted };

  // Mappings that could not be read again are kept, but not for longer than their edge.
  const columns = rest.columns.filter(({ lastSeen }) => lastSeen >= times.events);
  const isEmpty = columns.length === 0 && rest.writers.length === 0;

  return isEmpty ? undefined : { ...rest, columns, statement: null, redacted };
}

/** The times of an observation's oldest and newest facts. They say when a run must look at it again. */
export function timeSpanOf(observation: Observation): { oldest: number; newest: number } {
  const span = { oldest: Number.MAX_SAFE_INTEGER, newest: 0 };

  const include = ({ lastSeen }: { lastSeen: number | null }): void => {
    span.oldest = Math.min(span.oldest, lastSeen ?? span.oldest);
    span.newest = Math.max(span.newest, lastSeen ?? span.newest);
  };

  for (const use of usesIn(observation))
    [use, { lastSeen: startOfFirstDay(use.days) }, ...use.columns].forEach(include);

  if (observation.kind === 'edge') {
    const { statement, columns, entityTypes } = observation;

    [observation, ...compact([statement]), ...columns, ...entityTypes].forEach(include);
  }

  return span;
}

export function usesIn(observation: Observation): Use[] {
  return observation.kind === 'activity' ? observation.uses : observation.writers;
}

export function identityOfPair({ source, target }: ColumnPair): string {
  return `${target}\0${source}`.toLowerCase();
}

/** The result is sorted, so that it does not depend on the order in which facts arrive. */
function newestOfEach<Fact extends Seen<unknown>>(
  facts: Fact[],
  identify: (fact: Fact) => string,
): Fact[] {
  if (facts.length < 2) return facts;

  const newest = new Map<string, Fact>();

  for (const fact of facts) {
    const identity = identify(fact);
    const rival = newest.get(identity);

    if (rival === undefined || isPreferred(fact, rival)) newest.set(identity, fact);
  }

  return [...newest].sort(([a], [b]) => compareText(a, b)).map(([, fact]) => fact);
}

function isPreferred(fact: Seen<unknown>, rival: Seen<unknown>): boolean {
  if (fact.lastSeen !== rival.lastSeen) return fact.lastSeen > rival.lastSeen;

  return fact !== rival && JSON.stringify(fact) < JSON.stringify(rival);
}
