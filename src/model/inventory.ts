import type { Column, Properties } from './columns.js';
import type { ConsumersWithId, PrincipalName, WorkspaceAddress } from './consumer-names.js';
import type { Consumer } from './consumers.js';
import type { Definition } from './definitions.js';
import type { JobCost } from './job-costs.js';
import type { GlueJob } from './jobs.js';
import type { ForeignCatalog, Link } from './links.js';
import type { MetricView } from './metric-views.js';
import type { ObjectName, TableName } from './names.js';
import type { LaterWrite, TableOrigin } from './origins.js';
import type { Principal } from './principals.js';
import type { Profile } from './profiles.js';
import type { DescribedSize, TableMetrics } from './table-metrics.js';

export type { Column, Properties };

/** Times are epoch milliseconds. Null means that the source did not say. */
export interface Description {
  owner: string | null;
  comment: string | null;
  createdAt: number | null;
  createdBy: string | null;
  updatedAt: number | null;
  updatedBy: string | null;
}

export const UNDESCRIBED: Description = {
  owner: null,
  comment: null,
  createdAt: null,
  createdBy: null,
  updatedAt: null,
  updatedBy: null,
};

export interface SchemaContent extends Description {
  location?: string;
  properties?: Properties;
  /** A Glue database link shows the tables of this database. */
  linkedTo?: Required<Pick<ObjectName, 'catalog' | 'schema'>>;
}

export interface TableContent extends Description {
  /** MANAGED, VIEW and so on. An unknown type is kept as it was reported. */
  type: string;
  format: string | null;
  storagePath: string | null;
  /** Null when the source lists no columns, as for a foreign table that was never synced. */
  columns: Column[] | null;
  /** The table or dataset that its columns were taken from, if the source lists none. */
  columnsFrom?: string;
  properties?: Properties;
  /** How Glue says that the files are read: formats, SerDe, buckets. */
  storage?: Record<string, unknown>;
  /** The columns that Glue lists, if they are not the real ones: Spark's dummy column, or only the keys. */
  listedColumns?: Column[];
  /** The Glue catalog that the table says it belongs to, if that is not the one that lists it. */
  ownerCatalog?: string;
  /** The platform instance and environment of the Glue catalog that owns it. */
  stamp?: Stamp;
}

/** What Databricks' REST API says of a table, and no system table does. It changes with every write. */
export interface TableProperties {
  id: string | null;
  generation: number | null;
  /** The type and owner are as reported, even if the config changes or omits them elsewhere. */
  type: string | null;
  owner: string | null;
  properties: Properties;
}

export interface Stamp {
  instance?: string;
  env?: string;
}

export interface ViewContent {
  definition: string | null;
  /** The default is Databricks SQL. */
  dialect?: 'trino' | 'spark' | 'redshift';
  /** Where its unqualified names point, if that is not its own schema. */
  defaultSchema?: string;
  defaultCatalog?: string;
  /** What the engine that made it calls the Glue catalog. */
  catalogAlias?: string;
  /** The tables that Glue says it reads, whatever its text calls them. */
  baseTables?: TableName[];
}

export interface Table extends TableContent {
  name: TableName;
}

export interface Grant {
  principal: string;
  /** Spelled with underscores, as in USE_CATALOG. */
  privilege: string;
  /** Set only when the level that made the grant could not be read itself. */
  inheritedFrom?: string;
}

export interface Tag {
  name: string;
  value: string | null;
  /** Set on a Lake Formation tag that comes from a level above. */
  inherited_from?: 'database' | 'table';
}

export interface ColumnTag extends Tag {
  column: string;
}

export interface Keys {
  primaryKey: { name: string; columns: string[] } | null;
  foreignKeys: ForeignKey[];
}

export interface ForeignKey {
  name: string;
  columns: string[];
  /** Null when the parent table is hidden from the reader. */
  parent: { table: TableName; columns: string[] } | null;
}

/** What became of a table after somebody had decided on it. */
export interface DecisionOutcome {
  usedAt?: number;
  gone?: { at: number; isRenamed: boolean };
}

type Subject = 'catalog' | 'schema' | 'table' | 'source';

interface KindDeclaration<Content> {
  /** What a record hangs on. */
  describes: Subject;
  /** Never set. It only carries the type of a record's content. */
  content?: Content;
}

interface FeatureDeclaration<Content> extends KindDeclaration<Content> {
  /** What a person loses when it cannot be read. */
  label: string;
  /** A run that has never had a detail is still complete. */
  isDetail: boolean;
}

/** A kind that comes with another feature, or that a step derives. */
function kind<Content>(describes: Subject): KindDeclaration<Content> {
  return { describes };
}

/** A kind that is a feature of its own: it can be granted, switched off or lost alone. */
function feature<Content>(describes: Subject, label: string): FeatureDeclaration<Content> {
  return { describes, label, isDetail: false };
}

function detail<Content>(describes: Subject, label: string): FeatureDeclaration<Content> {
  return { describes, label, isDetail: true };
}

// Each kind of record is declared once, in the group that says how it is read. The order within a
// group is the order of reading and of reporting.

const GRANTS = {
  catalog_grants: feature<Grant[]>('catalog', 'grants on catalogs'),
  schema_grants: feature<Grant[]>('schema', 'grants on schemas'),
  table_grants: feature<Grant[]>('table', 'grants on tables'),
};

/** Read from Unity Catalog's system tables. Tables come first, since the later kinds describe them. */
const FROM_SYSTEM_TABLES = {
  tables: feature<TableContent>('table', 'tables and columns'),
  schemas: feature<SchemaContent>('schema', 'schema owners and comments'),
  views: feature<ViewContent>('table', 'view text'),
  keys: feature<Keys>('table', 'primary and foreign keys'),
  ...GRANTS,
  catalog_tags: feature<Tag[]>('catalog', 'tags on catalogs'),
  schema_tags: feature<Tag[]>('schema', 'tags on schemas'),
  table_tags: feature<Tag[]>('table', 'tags on tables'),
  column_tags: feature<ColumnTag[]>('table', 'tags on columns'),
};

/** No system table holds these, so a workspace is asked for them over REST. */
const FROM_REST = {
  profiles: feature<Profile>('table', 'profiles'),
  table_properties: detail<TableProperties>('table', 'table properties'),
};

/** Read a catalog at a time, and kept or removed together with their catalog. */
const PER_CATALOG = {
  ...FROM_SYSTEM_TABLES,
  /** The tags of the bucket and the object in which a table is stored. */
  storage_tags: feature<Tag[]>('table', 'S3 tags'),
  ...FROM_REST,
  links: kind<Link>('table'),
  jobs: feature<GlueJob>('catalog', 'Glue jobs and their lineage'),
};

const CONSUMERS_IN_SYSTEM_TABLES = {
  job_names: detail<ConsumersWithId>('source', 'names of jobs'),
  pipeline_names: detail<ConsumersWithId>('source', 'names of pipelines'),
  alert_names: detail<ConsumersWithId>('source', 'names of alerts'),
};

const NAMES_FROM_SYSTEM_TABLES = {
  ...CONSUMERS_IN_SYSTEM_TABLES,
  workspace_urls: detail<WorkspaceAddress>('source', 'links to consumers'),
  principal_names: detail<PrincipalName>('source', 'names of owners who are given by id'),
};

const NAMES_FROM_REST = {
  dashboard_names: detail<ConsumersWithId>('source', 'names of dashboards'),
  query_names: detail<ConsumersWithId>('source', 'names of saved queries'),
  genie_space_names: detail<ConsumersWithId>('source', 'names of Genie spaces'),
};

/** What decides whether a table is worth dropping, safe to drop, and protected. One query reads each. */
const TABLE_EXTRAS = {
  table_metrics: detail<TableMetrics>('table', 'sizes of tables, and the parents of clones'),
  /** The names of the shares that hold a table. A schema that is shared whole has a record too. */
  shares: detail<string[]>('table', 'which tables are shared'),
  /** A table has a part for each job. */
  job_triggers: detail<Consumer>('table', 'which tables start jobs'),
  /** Each job or pipeline is a part of the catalog with no name. */
  job_costs: detail<JobCost>('source', 'what jobs and pipelines cost'),
  /** The masked columns, in lower case. */
  column_masks: detail<string[]>('table', 'column masks'),
  /** A table has a record if it has a filter. */
  row_filters: detail<Record<string, never>>('table', 'row filters'),
};

/** Read or derived in one pass for a whole source. */
const PER_SOURCE = {
  catalogs: feature<Description>('catalog', 'the list of catalogs'),
  foreign_catalogs: detail<ForeignCatalog>('catalog', 'what foreign catalogs mirror'),
  /** Principals belong to no catalog, so each is stored as a part of the catalog with no name. */
  group_membership: detail<Principal>('source', 'the members of groups'),
  ...NAMES_FROM_SYSTEM_TABLES,
  ...NAMES_FROM_REST,
  ...TABLE_EXTRAS,
  described_sizes: kind<DescribedSize>('table'),
  metric_views: kind<MetricView>('table'),
  definitions: kind<Definition>('table'),
  origins: kind<TableOrigin>('table'),
  later_writes: kind<LaterWrite>('table'),
  decision_outcomes: kind<DecisionOutcome>('table'),
  /** The columns that DataHub has for a Glue table's files. */
  storage_columns: kind<string[]>('table'),
  /** Where the tables that the filters leave out are stored, so that lineage can leave them out too. */
  excluded_locations: kind<{ type: string; storagePath: string }>('table'),
  /** The last table that the lineage API was asked about, if its quota ran out before the end. */
  lineage_bookmark: kind<{ key: string }>('source'),
};

/** Each kind is read, versioned and removed on its own, so that one can fail without the others. */
export const INVENTORY_KINDS = { ...PER_SOURCE, ...PER_CATALOG };

type Declarations = typeof INVENTORY_KINDS;

export type InventoryKind = keyof Declarations;
export type InventoryContent = { [K in InventoryKind]: NonNullable<Declarations[K]['content']> };
export type UnityKind = keyof typeof FROM_SYSTEM_TABLES;
export type CatalogKind = keyof typeof PER_CATALOG;
export type SqlNameKind = keyof typeof NAMES_FROM_SYSTEM_TABLES;
export type RestNameKind = keyof typeof NAMES_FROM_REST;
export type NameKind = SqlNameKind | RestNameKind;
export type TableExtraKind = keyof typeof TABLE_EXTRAS;
export type ConsumerListKind = keyof typeof CONSUMERS_IN_SYSTEM_TABLES | RestNameKind;

export type FeatureKind = {
  [K in InventoryKind]: Declarations[K] extends { label: string } ? K : never;
}[InventoryKind];

export const GRANT_KINDS = keysOf(GRANTS);
export const UNITY_KINDS = keysOf(FROM_SYSTEM_TABLES);
export const WORKSPACE_KINDS = [...UNITY_KINDS, ...keysOf(FROM_REST)];
export const CATALOG_KINDS = keysOf(PER_CATALOG);
export const SQL_NAME_KINDS = keysOf(NAMES_FROM_SYSTEM_TABLES);
export const REST_NAME_KINDS = keysOf(NAMES_FROM_REST);
export const NAME_KINDS = [...SQL_NAME_KINDS, ...REST_NAME_KINDS];
export const TABLE_EXTRA_KINDS = keysOf(TABLE_EXTRAS);

export const FEATURE_KINDS = keysOf(INVENTORY_KINDS).filter(
  (name): name is FeatureKind => 'label' in INVENTORY_KINDS[name],
);

/** One description of a Hive table brings all of these. */
export const HIVE_KINDS = ['tables', 'views', 'profiles'] as const;

export function isReadPerCatalog(name: InventoryKind): name is CatalogKind {
  return name in PER_CATALOG;
}

export function isSqlNameKind(name: string): name is SqlNameKind {
  return name in NAMES_FROM_SYSTEM_TABLES;
}

export function isRestNameKind(name: string): name is RestNameKind {
  return name in NAMES_FROM_REST;
}

export function isTableExtraKind(name: string): name is TableExtraKind {
  return name in TABLE_EXTRAS;
}

function keysOf<Group extends object>(group: Group): (keyof Group)[] {
  return Object.keys(group) as (keyof Group)[];
}

export type InventoryRecord<Kind extends InventoryKind = InventoryKind> = {
  [K in Kind]: {
    kind: K;
    name: ObjectName;
    /** Tells apart the records of one object: a table's partitions, a catalog's jobs. */
    part?: string;
    content: InventoryContent[K];
    /** Some of it could not be read, so it must not replace an earlier record. */
    isIncomplete?: boolean;
    /** An incomplete record with no content of its own. It is not stored unless there is an earlier record to keep. */
    isBlank?: boolean;
    /** Why the service did not give all of it. This leaves its scope unread. */
    fault?: string | undefined;
    /** For a record that lacks only one part: its content, with that part from the earlier record. */
    completedBy?(earlier: InventoryContent[K]): InventoryContent[K];
  };
}[Kind];
