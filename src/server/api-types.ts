// The types of the API's answers. They are all that the web app imports from the rest of lakemap.
export type { AccessEntry } from '../features/access/effective.js';
export type { PrincipalPage } from '../features/access/principal-page-report.js';
export type { UsableTable } from '../features/access/principal-report.js';
export type { ChangeKind, ChangeRow } from '../features/changes/change-rows.js';
export type { ChangesPage } from '../features/changes/changes-page-report.js';
export type { CleanupItem, Total, Verdict } from '../features/cleanup/plan.js';
export type { PlanFilter } from '../features/cleanup/plan-filter.js';
export type { PlanChoices, PlanPage } from '../features/cleanup/plan-page-report.js';
export type { ReportedConsumer, TableConsumer } from '../features/consumers/consumer-report.js';
export type { Decision } from '../features/decisions/decisions-report.js';
export type { Comparison } from '../features/duplicates/compare/compare-report.js';
export type { GroupMember, GroupsPage, GroupView } from '../features/duplicates/group-report.js';
export type { SchemaGroup } from '../features/duplicates/schema-groups.js';
export type { ExposedTable } from '../features/exposure/exposed-tables.js';
export type { ExposurePage } from '../features/exposure/exposure-page-report.js';
export type { ExposedColumn } from '../features/exposure/exposure-report.js';
export type { Affected, ImpactByOwner } from '../features/impact/by-owner-report.js';
export type { ReportedColumn } from '../features/inventory/column-report.js';
export type {
  CatalogEntry,
  SchemaEntry,
  SizedTableEntry as TableEntry,
} from '../features/inventory/listing-report.js';
export type { SearchResult } from '../features/inventory/search/search-report.js';
export type { Sample, TablePage } from '../features/inventory/table-page-report.js';
export type { ConsumerGraph } from '../features/lineage/consumer-graph-report.js';
export type { GraphNode } from '../features/lineage/graph-nodes.js';
export type {
  GraphEdge,
  Neighbours,
  NodeDetails,
  Trace,
} from '../features/lineage/graph-report.js';
export type { Overview } from '../features/runs/overview-report.js';
export type { RunEntry, RunPage } from '../features/runs/run-report.js';
export type { ScanStatus } from '../features/runs/scan-report.js';
export type { UsageReport } from '../features/usage/usage-report.js';
export type { RowCheck } from '../features/verify/row-checks.js';
export type {
  VerifyEstimate,
  VerifyStatus,
} from '../features/verify/verify-reports.js';
export type { DismissalNote, GroupTag } from '../model/duplicates.js';
export type { Paged } from '../model/paging.js';
export type { Problem } from './refusal.js';
export type { Settings } from './web-options.js';
