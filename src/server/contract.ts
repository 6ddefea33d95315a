// What the routes that the web app uses answer. The app imports nothing of ours but these types.

import type { DiffReport } from '../features/changes/diff-report.js';
import type { DismissalNote } from '../features/duplicates/dismissals.js';
import type { TableReport } from '../features/inventory/table-report.js';
import type { StepProgress } from '../features/runs/progress-report.js';
import type { ReportedScope, RunReport } from '../features/runs/run-report.js';
import type { ReportedSnapshot } from '../features/runs/snapshot-report.js';
import type { DesignTag, DuplicatePair, GoldParts, GroupTag } from '../model/duplicates.js';
import type { ColumnPair, Edge, EdgeOrigin, LineageNode } from '../model/lineage.js';
import type { RunCounts, RunStatus } from '../model/run.js';

export type { AccessEntry } from '../features/access/effective.js';
export type { Comparison } from '../features/duplicates/compare/compare-report.js';
export type { SchemaGroup } from '../features/duplicates/schema-groups.js';
export type { ReportedColumn } from '../features/inventory/table-report.js';
export type { UsageReport } from '../features/usage/usage-report.js';
export type { DismissalNote, DuplicatePair, GoldParts, GroupTag, StepProgress };

/** Every answer with a status of 400 or more. The two hold the same sentence. */
export interface Problem {
  error: string;
  detail: string;
}

export interface Paged<Item> {
  items: Item[];
  total: number;
  offset: number;
  limit: number;
}

export interface Settings {
  name: string | null;
  version: string;
  read_only: boolean;
  sample_rows: boolean;
  scan_when_stale: boolean;
  stale_after_days: number;
  /** By command, the flags that aim it at this server's home, config and export. */
  command_flags: Record<string, string>;
}

export interface Overview {
  /** The last committed run. It is null, like the counts, in an empty store. */
  run: number | null;
  counts: RunCounts | null;
  /** When the sources were last read, which a detection does not change. */
  read_at: string | null;
  /** The sources were read too long ago, or a snapshot that they were read from is stale. */
  is_stale: boolean;
  /** Only the first of those, which a scan mends. */
  is_scan_due: boolean;
  snapshots: ReportedSnapshot[];
  threshold: number;
  /** Of the groups that are shown by default. `exposed` have a copy with wider access. */
  duplicates: { groups: number; copies: number; exposed: number };
  /** The first 50. */
  unread: (ReportedScope & { message: string })[];
  unread_count: number;
  /** Committed runs, oldest first. */
  history: { run: number; finished_at: string; status: RunStatus; counts: RunCounts }[];
}

export interface CatalogEntry {
  name: string;
  schema_count: number;
  table_count: number;
  column_count: number;
  /** Its tables that are in a group that is shown by default. */
  duplicate_count: number;
  is_unread: boolean;
}

export interface SchemaEntry {
  catalog: string;
  name: string;
  full_name: string;
  table_count: number;
}

export interface TableEntry {
  full_name: string;
  catalog: string;
  schema: string;
  name: string;
  table_type: string;
  column_count: number;
}

export interface SearchResult {
  tables: Paged<TableEntry>;
  /** Null for some seconds after a run, while column names are being indexed. */
  columns: Paged<{ name: string; table_count: number }> | null;
}

export interface TablePage extends TableReport {
  group: { group_id: number; label: string; member_count: number; gold_standard: string } | null;
}

export interface Sample {
  columns: { name: string; type: string | null }[];
  rows: (string | null)[][];
}

export interface GraphNode extends LineageNode {
  /** The same for every spelling of its name. */
  key: string;
  upstream_count: number;
  downstream_count: number;
}

export interface GraphEdge {
  source: GraphNode;
  target: GraphNode;
  kind: Edge['kind'];
  columns: ColumnPair[];
  sql: string | null;
  entity_types: string[];
  jobs: string[];
  origins: EdgeOrigin[];
  last_seen: string | null;
}

export interface NodeDetails extends GraphNode {
  columns: string[];
  /** Why there may be fewer edges than there should, in sentences. */
  gaps: string[];
}

/** Every edge that a column comes or goes along, each with only the pairs on that way. */
export interface Trace {
  edges: GraphEdge[];
  is_truncated: boolean;
}

export interface GroupMember {
  table: string;
  role: 'keep' | 'copy' | DesignTag | null;
  /** Set for a copy. */
  keeper: string | null;
  gold_score: number;
  gold_parts: GoldParts;
  /** Its best pair, with the reasons. */
  match: DuplicatePair | null;
  /** Not empty for a copy with wider access than its keeper. Null if access is possibly incomplete. */
  extra_readers: string[] | null;
  aliases: string[];
  has_no_consumer: boolean;
}

export interface GroupView {
  group_id: number;
  label: string;
  tags: GroupTag[];
  best_score: number;
  gold_standard: string;
  gold_reason: string;
  copy_count: number;
  dismissal: DismissalNote | null;
  /** Best first. A list of groups gives the first 8 of each. */
  members: Paged<GroupMember>;
}

export interface GroupsPage extends Paged<GroupView> {
  /** Among the groups that match the text and the catalog, whatever else is hidden. */
  tag_counts: Record<GroupTag, number>;
  dismissed_count: number;
}

export interface RunEntry extends Omit<RunReport, 'warnings' | 'left_out' | 'unread'> {
  warning_count: number;
  unread_count: number;
}

export interface RunPage extends RunReport {
  steps: (RunReport['steps'][number] & Pick<StepProgress, 'title'>)[];
  /** Null when the Temporal UI's address is not known. */
  temporal_url: string | null;
  /** It is the latest, and it failed or is partial. */
  can_resume: boolean;
  /** The latest harvest, if that began after this one. */
  later_run: number | null;
  /** The lists hold the first 200 of these. */
  warning_count: number;
  unread_count: number;
}

/** What a committed run changed. Each list stops at 100. */
export interface RunChanges extends DiffReport {
  is_truncated: boolean;
}

export interface ScanSummary {
  catalogs_scanned: string[];
  per_catalog: Record<
    string,
    Record<'schema_count' | 'table_count' | 'column_count', number> &
      ({ catalog: string } | { error: string })
  >;
  total: Record<'catalog_count' | 'schema_count' | 'table_count' | 'column_count', number>;
  errors: string[];
  groups_count: number;
}

/** The latest scan or detection, however it was started. */
export interface Status {
  state: 'idle' | 'running' | 'completed' | 'failed';
  message: string;
  current_catalog: string | null;
  catalogs_done: number;
  catalogs_total: number;
  catalogs_scanned: string[];
  errors: string[];
  error: string | null;
  result: ScanSummary | { groups_count: number } | null;
  phase?: 'detection';
  run: number | null;
  /** A run that is `completed` may have left some scopes unread. */
  is_partial: boolean;
  steps: StepProgress[];
}
