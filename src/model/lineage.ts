import { z } from 'zod';
import type { Consumer, Use } from './consumers.js';
import { type DatasetName, datasetName, fullName, keyOf, type TableName } from './names.js';

/** One end of a lineage row, as the source gave it. */
export type ReportedEnd =
  { table: TableName; type: string | null } | { path: string } | { dataset: DatasetName };

export const ColumnPair = z.object({ source: z.string(), target: z.string() });

export type ColumnPair = z.infer<typeof ColumnPair>;

export type Seen<Fact> = Fact & { lastSeen: number };

/** A source's report that data went from one place to another. */
export interface EdgeObservation {
  kind: 'edge';
  source: ReportedEnd;
  target: ReportedEnd;
  /** Null if it only adds mappings or writers to an edge that is known otherwise. */
  lastSeen: number | null;
  columns: Seen<ColumnPair>[];
  /** What did the writing: JOB, NOTEBOOK and so on. */
  entityTypes: Seen<{ name: string }>[];
  /** Who did it. A writer's columns are those of the source that its statements use. */
  writers: Use[];
  /** Every column of the source that a view's text uses, in filters and joins too. */
  usedColumns?: string[] | undefined;
  statement: Seen<{ sql: string; isMasked?: true }> | null;
  /** There is no statement because the source hid its text. */
  redacted: boolean;
  /** The edge comes from a definition rather than an event, and lasts as long as the definition. */
  isDeclared?: true;
  job?: string;
}

/** A source's report of who reads and writes a table. */
export interface ActivityObservation {
  kind: 'activity';
  target: ReportedEnd;
  uses: Use[];
}

/** Sources report a statement's text. The store keeps each text once, and gives its id. */
export type Observation = EdgeObservation | ActivityObservation;

export type ObservationKind = Observation['kind'];

/** A direct neighbour of a table, as the lineage API gives it. Times that it omits are null. */
export interface Neighbour {
  /** Undefined for a plain read, a write from nothing, or an object that the reader may not see. */
  end: ReportedEnd | undefined;
  lastSeen: number | null;
  entityTypes: string[];
  /** The notebooks, jobs and so on that did the reading or writing. */
  entities: (Consumer & { lastSeen: number | null })[];
}

export interface TableNeighbours {
  upstreams: Neighbour[];
  downstreams: Neighbour[];
}

export interface TableColumn {
  table: TableName;
  column: string;
}

/** How an edge came to be known. */
export const EdgeOrigin = z.enum([
  'system_table',
  'lineage_api',
  'storage_path',
  'job',
  'resource_link',
  'federation',
  'view',
  'metric_view',
  'parsed_statement',
]);

export type EdgeOrigin = z.infer<typeof EdgeOrigin>;

/** How an observation came to be known. The audit log shows reads, but no edges. */
export type ObservationOrigin = EdgeOrigin | 'audit_log';

/** The origins of edges that Unity Catalog itself has recorded. */
export const RECORDED_ORIGINS: EdgeOrigin[] = ['system_table', 'lineage_api'];

/** The origins of edges that were seen to run, and are not merely defined. */
export const EVENT_ORIGINS: EdgeOrigin[] = [...RECORDED_ORIGINS, 'parsed_statement'];

export const LineageNode = z.object({
  name: z.string(),
  kind: z
    .enum(['table', 'missing', 'location', 'external'])
    .describe(
      'A `missing` table is in lineage but not in the inventory: dropped, hidden or elsewhere.',
    ),
  type: z.string().nullable().describe("The table's type, where it is known."),
  env: z.string().optional().describe("An external dataset's environment, from the config."),
});

export type LineageNode = z.infer<typeof LineageNode>;

export const EdgeKind = z
  .enum(['TRANSFORMED', 'VIEW', 'COPY', 'LOCATION'])
  .describe('COPY leads to an alias, and LOCATION to a table from its files. Neither moves data.');

export interface Edge {
  source: LineageNode;
  target: LineageNode;
  kind: z.infer<typeof EdgeKind>;
  origins: EdgeOrigin[];
  columns: ColumnPair[];
  /** The Glue jobs that are defined to do it. */
  jobs?: string[];
}

/** How a Glue table is tied to its files. `upstream` makes the files the edge's source. */
export interface StorageLineage {
  direction: 'upstream' | 'downstream';
  includeColumns: boolean;
}

/** What changes each time a job runs, and so is kept apart from the edge's history. */
export interface EdgeActivity {
  lastSeen: number | null;
  entityTypes: string[];
  statementId: string | null;
  writers: Use[];
  /** Every column of the source that its SQL uses, in lower case. Null if no SQL was parsed. */
  usedColumns: string[] | null;
  /** Its last runs left neither mappings nor SQL, though earlier ones did. */
  hasUnknownColumns?: true | undefined;
}

export function nameOfEnd(end: ReportedEnd | { table: TableName }): string {
  if ('path' in end) return end.path;

  return 'table' in end ? fullName(end.table) : datasetName(end.dataset);
}

/** Undefined for an end that is not a table. */
export function tableKeyOf(
  end: ReportedEnd | { table: TableName } | undefined,
): string | undefined {
  return end && 'table' in end ? keyOf(end.table) : undefined;
}

/** An edge of which only the ends, the columns and the time are known. */
export function edgeObservation(
  source: ReportedEnd,
  target: ReportedEnd,
  lastSeen: number | null,
  columns: ColumnPair[] = [],
): EdgeObservation {
  return {
    kind: 'edge',
    source,
    target,
    lastSeen,
    columns: columns.map((pair) => ({ ...pair, lastSeen: lastSeen ?? 0 })),
    entityTypes: [],
    writers: [],
    statement: null,
    redacted: false,
  };
}

/** Table names match without regard to case. Paths do not. */
export function nodeKey(node: Pick<LineageNode, 'name' | 'kind'>): string {
  return node.kind === 'location' ? node.name : node.name.toLowerCase();
}

export const REDACTION_CURE =
  'Ask an account admin to add the principal that reads the history to the account group databricks_pii_access, and then run `lakemap harvest --fresh`.';
