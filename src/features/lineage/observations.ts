import { compact } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import { largest } from '../../model/collections.js';
import type {
  ActivityObservation,
  ColumnPair,
  EdgeObservation,
  Observation,
  Seen,
} from '../../model/lineage.js';
import { compareText } from '../../text/phrases.js';

/** Facts last seen before these times expire. Minus infinity keeps them all, and infinity none. */
export interface ExpiryTimes {
  events: number;
  columns: number;
  statements: number;
}

/** For each kind of fact, whether one that was last seen at a time is to be removed. */
export type FactFilter = Record<keyof ExpiryTimes, (time: number) => boolean>;

/** Adds a report to what was known of the same ends. */
export function mergeObservations(
  known: Observation | undefined,
  report: Observation,
): Observation {
  if (report.kind === 'edge') return mergeEdges(known?.kind === 'edge' ? known : report, report);

  return mergeActivities(known?.kind === 'activity' ? known : report, report);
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
    statement: newest,
    redacted,
  };
}

export function mergeActivities(
  known: ActivityObservation,
  report: ActivityObservation,
): ActivityObservation {
  return {
    kind: 'activity',
    target: report.target,
    consumers: newestOfEach([...known.consumers, ...report.consumers], (consumer) => consumer.id),
    lastRead: largest([known.lastRead, report.lastRead]),
    lastWrite: largest([known.lastWrite, report.lastWrite]),
  };
}

export function withoutFacts(observation: Observation, isRemoved: FactFilter): Observation {
  const keptTime = (time: number | null): number | null =>
    time === null || isRemoved.events(time) ? null : time;

  const kept = <Fact extends Seen<unknown>>(facts: Fact[], kind: keyof FactFilter): Fact[] =>
    facts.filter(({ lastSeen }) => !isRemoved[kind](lastSeen));

  return observation.kind === 'activity'
    ? {
        ...observation,
        consumers: kept(observation.consumers, 'events'),
        lastRead: keptTime(observation.lastRead),
        lastWrite: keptTime(observation.lastWrite),
      }
    : {
        ...observation,
        lastSeen: keptTime(observation.lastSeen),
        columns: kept(observation.columns, 'columns'),
        entityTypes: kept(observation.entityTypes, 'events'),
        statement: kept(compact([observation.statement]), 'statements')[0] ?? null,
      };
}

/** What is left of an observation once its old facts have expired. Undefined when nothing is. */
export function expire(observation: Observation, times: ExpiryTimes): Observation | undefined {
  const rest = withoutFacts(
    observation,
    mapValues(times, (expiry) => (time: number) => time < expiry),
  );
  if (rest.kind === 'activity')
    return (rest.lastRead ?? rest.lastWrite) === null ? undefined : rest;

  const redacted = rest.redacted && times.statements !== Number.POSITIVE_INFINITY;
  if (rest.lastSeen !== null) return { ...rest, redacted };

  // Mappings that could not be read again are kept, but not for longer than their edge.
  const columns = rest.columns.filter(({ lastSeen }) => lastSeen >= times.events);

  return columns.length === 0 ? undefined : { ...rest, columns, statement: null, redacted };
}

/** When the oldest fact in an observation was last seen, which is when expiry must look at it again. */
export function oldestSeen(observation: Observation): number {
  return timesOf(observation).reduce<number>(
    (oldest, time) => Math.min(oldest, time ?? oldest),
    Number.MAX_SAFE_INTEGER,
  );
}

export function identityOfPair({ source, target }: ColumnPair): string {
  return `${target}\0${source}`.toLowerCase();
}

function timesOf(observation: Observation): (number | null | undefined)[] {
  const timeOf = (fact: Seen<unknown>): number => fact.lastSeen;

  if (observation.kind === 'activity') {
    return [observation.lastRead, observation.lastWrite, ...observation.consumers.map(timeOf)];
  }

  const { lastSeen, statement, columns, entityTypes } = observation;

  return [lastSeen, statement?.lastSeen, ...columns.map(timeOf), ...entityTypes.map(timeOf)];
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
