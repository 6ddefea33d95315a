import { compact } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import { largest } from '../../model/collections.js';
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

/** Adds a report to what was known of the same ends. */
export function mergeObservations(
  known: Observation | undefined,
  report: Observation,
): Observation {
  if (report.kind === 'edge') return mergeEdges(known?.kind === 'edge' ? known : report, report);

  return { ...report, uses: mergeUses([...(known ? usesIn(known) : []), ...report.uses]) };
}

export function mergeEdges(known: EdgeObservation, report: EdgeObservation): EdgeObservation {
  const statements = [known.statement, report.statement].filter((statement) => statement !== null);
  const [newest = null] = statements.sort(
    (a, b) => b.lastSeen - a.lastSeen || compareText(a.sql, b.sql),
  );

  // The newer report describes the ends, unless it has only column lineage, which says less.
  const isNewer = report.lastSeen !== null && report.lastSeen >= (known.lastSeen ?? 0);
  const { source, target, redacted } = isNewer ? report : known;

  return {
    kind: 'edge',
    source,
    target,
    lastSeen: largest([known.lastSeen, report.lastSeen]),
    columns: newestOfEach([...known.columns, ...report.columns], identityOfPair),
    entityTypes: newestOfEach([...known.entityTypes, ...report.entityTypes], ({ name }) => name),
    writers: mergeUses([...known.writers, ...report.writers]),
    statement: newest,
    redacted,
  };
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

/** When the oldest fact in an observation was last seen, which is when expiry must look at it again. */
export function oldestSeen(observation: Observation): number {
  return timesOf(observation).reduce<number>(
    (oldest, time) => Math.min(oldest, time ?? oldest),
    Number.MAX_SAFE_INTEGER,
  );
}

export function usesIn(observation: Observation): Use[] {
  return observation.kind === 'activity' ? observation.uses : observation.writers;
}

export function identityOfPair({ source, target }: ColumnPair): string {
  return `${target}\0${source}`.toLowerCase();
}

function timesOf(observation: Observation): (number | null | undefined)[] {
  const timeOf = (fact: Seen<unknown>): number => fact.lastSeen;

  const ofUses = usesIn(observation).flatMap(({ days, columns }) => [
    startOfFirstDay(days),
    ...columns.map(timeOf),
  ]);
  if (observation.kind === 'activity') return ofUses;

  const { lastSeen, statement, columns, entityTypes } = observation;

  return [lastSeen, statement?.lastSeen, ...[...columns, ...entityTypes].map(timeOf), ...ofUses];
}

/** The result is sorted, so that it does not depend on the order in which facts arrive. */
function newestOfEach<Fact extends Seen<unknown>>(
  facts: Fact[],
  identify: (fact: Fact) => string,
): Fact[] {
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
