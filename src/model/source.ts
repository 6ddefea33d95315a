import type { LakemapError } from './errors.js';
import {
  type CatalogKind,
  type InventoryContent,
  type InventoryKind,
  type InventoryRecord,
  type SchemaContent,
  type Table,
  type TableContent,
  UNITY_KINDS,
} from './inventory.js';
import type { Observation, ObservationKind, TableColumn, Vicinity } from './lineage.js';
import type { MetricViewText } from './metric-views.js';
import type { ObjectName, TableName } from './names.js';
import type { Note } from './notes.js';
import type { SnapshotAge } from './snapshots.js';
import type { Day } from './time.js';
import type { StatementRuns } from './usage.js';
import type { DaySignatures } from './watermarks.js';

export const LINEAGE_FEATURES = ['table_lineage', 'column_lineage', 'query_history'] as const;

/** What Unity Catalog's system tables hold. */
export const SQL_FEATURES = ['catalogs', ...UNITY_KINDS, ...LINEAGE_FEATURES, 'usage'] as const;

/** What can be granted, switched off or lost on its own. */
export const FEATURES = [
  ...SQL_FEATURES,
  'foreign_catalogs',
  'group_membership',
  'storage_tags',
  'profiles',
  'table_properties',
  'jobs',
] as const;

export type SqlFeature = (typeof SQL_FEATURES)[number];
export type Feature = (typeof FEATURES)[number];

/** Never having had one of these costs some detail, and does not make a run partial. */
const DETAIL_FEATURES: Feature[] = [
  'column_lineage',
  'query_history',
  'foreign_catalogs',
  'group_membership',
  'table_properties',
  'usage',
];

/** A broken file is never a mere detail, and nor is anything to a source that reads no tables. */
export function isDetail(feature: Feature, probe: Probe): boolean {
  const access = probe.access[feature];
  const isBroken = access?.state === 'unreadable' && access.isBroken;

  return DETAIL_FEATURES.includes(feature) && readsTables(probe) && !isBroken;
}

export function readsTables({ access }: Probe): boolean {
  return access.tables?.state !== 'off';
}

export const GRANT_FEATURES: Feature[] = ['catalog_grants', 'schema_grants', 'table_grants'];

/** Glue's features, each with the kinds of record that reading it brings. */
export const GLUE_KINDS = {
  tables: ['tables', 'views', 'links'],
  table_tags: ['schema_tags', 'table_tags', 'column_tags'],
  storage_tags: ['storage_tags'],
  profiles: ['profiles'],
  jobs: ['jobs'],
} as const satisfies Partial<Record<Feature, CatalogKind[]>>;

export type GlueFeature = keyof typeof GLUE_KINDS;

export const GLUE_FEATURES = Object.keys(GLUE_KINDS) as GlueFeature[];

export type Access = Readable | { state: 'off' } | Lack;

interface Readable {
  state: 'readable';
  overRest?: { insteadOf?: Lack };
  /** For a feature that is worth reading without one of its parts: whether that part is there. */
  optionalPart?: Access;
}

/** `absent` is something the source never has to offer. `unreadable` is something it withholds. */
export interface Lack {
  state: 'absent' | 'unreadable';
  problem: string;
  cure: string;
  /** A file was given for it, and cannot be read. */
  isBroken?: boolean;
}

/** The days of lineage to read, and the instant at which the reading stops. */
export interface TimeWindow {
  firstDay: Day;
  end: number;
  signatures?: DaySignatures | undefined;
}

/** A workspace's Hive metastore. `catalog` is what the map calls it, even where it is not read. */
export type HiveProbe = { catalog: string } & (
  | { state: 'readable'; schemas: string[] }
  | { state: 'unreadable'; problem: string; cure: string }
  | { state: 'absent' }
  | { state: 'off' }
);

/** Pinned when a run first asks, so that every retry asks the source the same questions. */
export interface Probe {
  /** A feature that means nothing for this type of source has no entry. */
  access: Partial<Record<Feature, Access>>;
  /** The Glue catalog that was asked. Its answers say nothing of any other's absence. */
  home?: string;
  hive?: HiveProbe;
  /** The name of a workspace's metastore, where the config needs it. */
  metastore?: string | undefined;
  window: TimeWindow;
  /** Who the source takes us for, where it has a notion of that. */
  principal: string | null;
  snapshot?: SnapshotAge;
  /** Stands for the source's settings and files, as they were just before it was asked. */
  readsHash?: string;
  /** What the source wants to remember for its own reads. Opaque to everyone else. */
  memo: unknown;
  notes: Note[];
}

/** Whether Databricks' REST API gives a feature, in place of the system tables. */
export function isOverRest({ access }: Probe, feature: Feature): boolean {
  const found = access[feature];

  return found?.state === 'readable' && found.overRest !== undefined;
}

export interface DayRange {
  first: Day;
  last: Day;
}

/** The part of a source that one read covers. With nothing set, all of it. */
export interface Slice {
  catalog?: string;
  /** A Glue database or a Hive schema, which can be refused on its own. */
  database?: { name: string } & Pick<SchemaContent, 'linkedTo'>;
  schemas?: string[];
  tables?: string[];
  days?: DayRange;
}

/** The whole sort key of the last row read. No part of it is null. */
export type Cursor = string[];

export interface Page<Item> {
  items: Item[];
  cursor: Cursor;
  notes?: Note[];
  missed?: MissedSchema;
}

/** A schema that a read of its catalog had to pass over. */
export interface MissedSchema {
  schema: string;
  features: Feature[];
  problem: string;
}

export type ReadKind = InventoryKind | ObservationKind | 'lineage_api' | 'usage';

export interface ReadRequest<Kind extends ReadKind = ReadKind> {
  kind: Kind;
  slice: Slice;
  probe: Probe;
}

export interface InventoryRequest extends ReadRequest<InventoryKind> {
  /** The slice's tables, for a reader that must ask about each. */
  storedTables?(after: Cursor | undefined): AsyncIterable<Page<Table>>;
  /** Undefined in a run that accepts removals. */
  earlier?: EarlierRecords | undefined;
}

/** What earlier runs stored, for a reader whose service leaves an empty list out of its reply. */
export interface EarlierRecords {
  contentOf<Kind extends InventoryKind>(
    kind: Kind,
    name: ObjectName,
  ): Promise<InventoryContent[Kind] | undefined>;
  /** The records that would be removed if this read ended now, in pages and without their parts. */
  unseen(): AsyncIterable<InventoryRecord[]>;
}

/** How one call about one object went. `gone` is an object dropped since it was listed. */
export type Answer<Value> =
  | { state: 'given'; value: Value }
  | { state: 'gone' }
  | { state: 'denied' | 'failed'; error: LakemapError };

/** Lineage at a call for each table and column. Answers come in the order of the questions. */
export interface LineageApi {
  around(tables: TableName[]): Promise<[TableName, Answer<Vicinity>][]>;
  behind(columns: TableColumn[]): Promise<[TableColumn, Answer<TableColumn[]>][]>;
}

/** How a reader tells the step that runs it what is going on, and learns when to stop. */
export interface ReadWatcher {
  signal: AbortSignal;
  /** A request has been sent. */
  requested(): void;
  /** The work has advanced, or the service has confirmed that it is still at it. */
  alive(): void;
  /** Why nothing seems to be happening, in words for the person watching. */
  waiting(reason: string): void;
  /** Something for the run's report that belongs to no page. */
  noted?(note: Note): Promise<void>;
  /** Whether the step would be tried again if it threw this. Absent where nothing tries again. */
  willRetry?(error: unknown): boolean;
}

/** An open connection to a source. Every read can start after any cursor it gave before. */
export interface SourceReader {
  probe(): Promise<Probe>;
  readInventory(
    request: InventoryRequest,
    after: Cursor | undefined,
  ): AsyncIterable<Page<InventoryRecord>>;
  readLineage?(
    request: ReadRequest<ObservationKind>,
    after: Cursor | undefined,
  ): AsyncIterable<Page<Observation>>;
  lineageApi?(probe: Probe): LineageApi;
  /** Smaller slices that together cover one that was too large. None when it cannot be split. */
  narrow?(request: ReadRequest): Promise<Slice[]>;
  /** The table that a link points at. Null if it does not exist. */
  readTarget?(table: TableName): Promise<Pick<TableContent, 'columns' | 'storagePath'> | null>;
  /** Those of some days on which any statement ran. */
  listUsageDays?(days: DayRange, probe: Probe): Promise<Day[]>;
  /** The slice is one day. `catalogs` keeps only statements with lineage in one of them. */
  readUsage?(
    request: ReadRequest<'usage'> & { catalogs?: string[] },
    after: Cursor | undefined,
  ): AsyncIterable<Page<StatementRuns>>;
  /** Undefined if no route to its YAML answers. */
  readMetricView?(table: TableName, probe: Probe): Promise<MetricViewText | undefined>;
  /** What an admin must set up, whether or not the source can be reached. */
  policies?(probe: Probe | undefined): AccessPolicy[];
  /** Checks too costly for every run. */
  examine(probe: Probe): Promise<Finding[]>;
  close(): Promise<void>;
}

export interface Finding {
  subject: string;
  status: 'ok' | 'untested' | 'warning' | 'partial';
  problem: string | null;
  loses: string;
  cure: string | null;
}

export interface AccessPolicy {
  subject: string;
  purpose: string;
  document: unknown;
}

/** What a person loses when a feature cannot be read. */
export const FEATURE_LABELS: Record<Feature, string> = {
  catalogs: 'the list of catalogs',
  tables: 'tables and columns',
  schemas: 'schema owners and comments',
  views: 'view text',
  keys: 'primary and foreign keys',
  catalog_grants: 'grants on catalogs',
  schema_grants: 'grants on schemas',
  table_grants: 'grants on tables',
  catalog_tags: 'tags on catalogs',
  schema_tags: 'tags on schemas',
  table_tags: 'tags on tables',
  column_tags: 'tags on columns',
  table_lineage: 'lineage, consumers and last writes',
  column_lineage: 'column mappings',
  query_history: 'the SQL of edges',
  usage: 'usage',
  foreign_catalogs: 'what foreign catalogs mirror',
  group_membership: 'the members of groups',
  storage_tags: 'S3 tags',
  profiles: 'profiles',
  table_properties: 'table properties',
  jobs: 'Glue jobs and their lineage',
};
