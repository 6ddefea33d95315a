import type { SourceRecord } from '../../engine/source-records.js';
import { largest } from '../../model/collections.js';
import { columnsOf, isUpToDate } from '../../model/consumers.js';
import { appliesTo, type Filter } from '../../model/filters.js';
import type {
  Edge,
  EdgeActivity,
  EdgeObservation,
  EdgeOrigin,
  LineageNode,
} from '../../model/lineage.js';
import { RECORDED_ORIGINS } from '../../model/lineage.js';
import { parseTableName } from '../../model/names.js';
import { isViewType } from '../../model/table-types.js';
import { compareText, sortedUnique } from '../../text/phrases.js';
import { combineUses, mergeUses, withWorkspaces } from '../consumers/uses.js';
import { mergeEdges } from './observations.js';
import type { ResolvedEnd } from './resolve-ends.js';

/** The settings of the source that made a report. */
export interface ReporterSettings extends Pick<SourceRecord, 'filters' | 'includeLocations'> {
  filter: Filter;
}

export interface ResolvedObservation {
  observation: EdgeObservation;
  origin: EdgeOrigin;
  source: ResolvedEnd;
  target: ResolvedEnd;
  policy: ReporterSettings;
}

export interface Derivation {
  edge: Edge;
  /** Undefined if the edge was never seen to run, and no SQL of it is known. */
  activity: EdgeActivity | undefined;
  /** The system that reported this edge hides its statement's text. */
  isRedacted: boolean;
  /** Its statement was stored with the literals masked. */
  isMasked: boolean;
}

/** Makes one edge from all the reports with the same resolved ends, if any passes the filters. */
export function deriveEdge(allReports: ResolvedObservation[]): Derivation | undefined {
  const wanted = allReports.filter((report) => !isLoop(report) && isWanted(report));
  const reports = preferRecorded(wanted).sort(byRecency);

  const newest = reports.at(-1);
  if (newest === undefined) return undefined;

  const observations = reports.map((report) => report.observation);
  const { lastSeen, columns, entityTypes, statement } =
    observations.length === 1 ? newest.observation : mergeEdges(observations);
  const isDeclared = observations.some((each) => each.isDeclared);
  if (lastSeen === null && !isDeclared) return undefined;

  const source = newest.source.node;
  const target = newest.target.node;

  const origins = sortedUnique(reports.map((report) => report.origin)) as EdgeOrigin[];
  const jobs = sortedUnique(observations.flatMap(({ job }) => job ?? []));

  const writers = mergeUses(
    withWorkspaces(wanted.flatMap(({ observation }) => observation.writers)),
  );
  const usedColumns =
    observations.find((each) => each.usedColumns)?.usedColumns ?? columnsOf(writers);

  const knownAt = largest(
    [...columns, ...writers.flatMap((each) => each.columns)].map((each) => each.lastSeen),
  );
  const isBehind =
    knownAt !== null && writers.length > 0 && !isUpToDate(knownAt, combineUses(writers));

  return {
    edge: {
      source,
      target,
      kind: kindOf(origins, target),
      origins,
      columns: columns.map((pair) => ({ source: pair.source, target: pair.target })),
      jobs: jobs.length > 0 ? jobs : undefined,
    },
    activity:
      lastSeen === null && statement === null && usedColumns === null
        ? undefined
        : {
            lastSeen,
            entityTypes: entityTypes.map(({ name }) => name),
            statementId: statement?.sql ?? null,
            writers: writers.map((writer) => ({ ...writer, columns: [] })),
            usedColumns,
            hasUnknownColumns: (isBehind && !isDeclared) || undefined,
          },
    isMasked: statement?.isMasked ?? false,
    isRedacted:
      observations.some(({ redacted }) => redacted) &&
      !observations.some(({ redacted, statement }) => statement && !redacted),
  };
}

/** For an edge that the lineage tables have, parsed statements add only their writers. */
function preferRecorded(reports: ResolvedObservation[]): ResolvedObservation[] {
  const isRecorded = reports.some(
    ({ origin, observation }) => RECORDED_ORIGINS.includes(origin) && observation.lastSeen !== null,
  );

  return reports.filter(
    ({ origin, observation }) =>
      origin !== 'parsed_statement' || (!isRecorded && observation.lastSeen !== null),
  );
}

function kindOf(origins: EdgeOrigin[], target: LineageNode): Edge['kind'] {
  if (origins.includes('resource_link') || origins.includes('federation')) return 'COPY';

  return isViewType(target.type) ? 'VIEW' : 'TRANSFORMED';
}

/** MERGE and streaming writes list their target as a source, by its name or by its path. */
function isLoop({ source, target }: ResolvedObservation): boolean {
  return source.meanings.some((meaning) => target.meanings.includes(meaning));
}

/**
 * An edge's target must pass the filters. Its source may be outside them, but must not be denied.
 * If the filters do not apply to the target, as for a bare location, the source must pass.
 */
function isWanted({ source, target, policy }: ResolvedObservation): boolean {
  const hasLocation = [source, target].some(({ node }) => node.kind === 'location');
  if (hasLocation && !policy.includeLocations) return false;

  const [from, to] = [source.node, target.node].map(({ name, kind, type }) => {
    const table = kind === 'table' || kind === 'missing' ? parseTableName(name) : undefined;

    return table && appliesTo(policy.filters, table)
      ? { exclusion: policy.filter(table, type) }
      : undefined;
  });

  return (to ?? from)?.exclusion === undefined && !from?.exclusion?.denied;
}

function byRecency(a: ResolvedObservation, b: ResolvedObservation): number {
  const describe = ({ source, target }: ResolvedObservation): string =>
    JSON.stringify([source.node, target.node]);

  return (
    (a.observation.lastSeen ?? 0) - (b.observation.lastSeen ?? 0) ||
    compareText(describe(a), describe(b))
  );
}
