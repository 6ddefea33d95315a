import type { Filter } from '../model/filters.js';
import { isViewType } from '../model/inventory.js';
import type {
  ActivityObservation,
  Edge,
  EdgeActivity,
  EdgeObservation,
  LineageNode,
  Origin,
  TableActivity,
} from '../model/lineage.js';
import { parseTableName } from '../model/names.js';
import { compareText, sortedUnique } from '../model/text.js';
import { mergeActivities, mergeEdges } from './observations.js';
import type { ResolvedEnd } from './resolve-ends.js';

/** The settings of the source that made a report. */
export interface Policy {
  filter: Filter;
  includeLocations: boolean;
}

export interface EdgeReport {
  observation: EdgeObservation;
  origin: Origin;
  source: ResolvedEnd;
  target: ResolvedEnd;
  policy: Policy;
}

export interface Derivation {
  edge: Edge;
  activity: EdgeActivity;
  /** The source has a statement for this edge, and hides its text. */
  isRedacted: boolean;
}

/** Makes one edge of all the reports whose ends resolved alike, if any of them deserves one. */
export function deriveEdge(allReports: EdgeReport[]): Derivation | undefined {
  const reports = allReports
    .filter((report) => !isLoop(report) && isWanted(report))
    .sort(byRecency);

  const newest = reports.at(-1);
  if (newest === undefined) return undefined;

  const observations = reports.map((report) => report.observation);
  const { lastSeen, columns, entityTypes, statement } = observations.reduce(mergeEdges);
  if (lastSeen === null) return undefined;

  const source = newest.source.node;
  const target = newest.target.node;

  return {
    edge: {
      source,
      target,
      kind: isViewType(target.type) ? 'VIEW' : 'TRANSFORMED',
      origins: sortedUnique(reports.map((report) => report.origin)) as Origin[],
      columns: columns.map((pair) => ({ source: pair.source, target: pair.target })),
    },
    activity: { lastSeen, entityTypes, statementId: statement?.sql ?? null },
    isRedacted:
      observations.some(({ redacted }) => redacted) &&
      !observations.some(({ redacted, statement }) => statement && !redacted),
  };
}

/** A table read by name and by path has the consumers of both, each counted once. */
export function deriveActivity(observations: ActivityObservation[]): TableActivity {
  const { consumers, lastRead, lastWrite } = observations.reduce(mergeActivities);

  return { consumers: consumers.length, lastRead, lastWrite };
}

/** MERGE and streaming writes list their target as a source, by its name or by its path. */
function isLoop({ source, target }: EdgeReport): boolean {
  return source.meanings.some((meaning) => target.meanings.includes(meaning));
}

/**
 * An edge belongs to its target, which must pass the filters. Its source may lie outside what was
 * asked for, but not in what was denied. A write to a bare location belongs to its source.
 */
function isWanted({ source, target, policy }: EdgeReport): boolean {
  const exclusionOf = ({ name, kind, type }: LineageNode): ReturnType<Filter> => {
    const table = kind === 'location' ? undefined : parseTableName(name);

    return table && policy.filter(table, type);
  };

  if (!policy.includeLocations && [source, target].some(({ node }) => node.kind === 'location'))
    return false;

  const owner = target.node.kind === 'location' ? source.node : target.node;

  return exclusionOf(owner) === undefined && !exclusionOf(source.node)?.denied;
}

function byRecency(a: EdgeReport, b: EdgeReport): number {
  const describe = ({ source, target }: EdgeReport): string =>
    JSON.stringify([source.node, target.node]);

  return (
    (a.observation.lastSeen ?? 0) - (b.observation.lastSeen ?? 0) ||
    compareText(describe(a), describe(b))
  );
}
