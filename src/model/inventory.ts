import type { Definition } from './definitions.js';
import type { GlueJob } from './jobs.js';
import type { ForeignCatalog, Link } from './links.js';
import type { MetricView } from './metric-views.js';
import type { ObjectName, TableName } from './names.js';
import type { Principal } from './principals.js';
import type { Profile } from './profiles.js';

/** Times are epoch milliseconds. Null means that the source did not say. */
export interface Description {
  owner: string | null;
  comment: string | null;
  createdAt: number | null;
  createdBy: string | null;
  updatedAt: number | null;
  updatedBy: string | null;
}

export type Properties = Record<string, string>;

export interface SchemaContent extends Description {
  location?: string;
  properties?: Properties;
  /** A Glue database link shows the tables of this database. */
  linkedTo?: Required<Pick<ObjectName, 'catalog' | 'schema'>>;
}

export interface Column {
  name: string;
  /** The source's own text. */
  type: string | null;
  nullable: boolean;
  comment?: string;
  partitionIndex?: number;
  properties?: Properties;
}

export interface TableContent extends Description {
  /** MANAGED, VIEW and so on. Open-ended: a kind nobody has heard of is kept as it came. */
  type: string;
  format: string | null;
  storagePath: string | null;
  /** Null when the source lists no columns, as for a foreign table that was never synced. */
  columns: Column[] | null;
  /** The table or dataset whose columns stand in for those that the source does not list. */
  columnsFrom?: string;
  properties?: Properties;
  /** How Glue says that the files are read: formats, SerDe, buckets. */
  storage?: Record<string, unknown>;
  /** What Glue lists where that is not the table's schema: Spark's dummy column, or keys alone. */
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
  /** These two are as reported, whatever the config makes of them. */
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
  /** Databricks' own, unless this says otherwise. */
  dialect?: 'trino' | 'spark' | 'redshift';
  /** Where its unqualified names point, if that is not its own schema. */
  defaultSchema?: string;
  defaultCatalog?: string;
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

/** Each kind is read, stored and removed on its own, so that one can fail without the others. */
export interface InventoryContent {
  catalogs: Description;
  schemas: SchemaContent;
  tables: TableContent;
  table_properties: TableProperties;
  views: ViewContent;
  metric_views: MetricView;
  definitions: Definition;
  keys: Keys;
  catalog_grants: Grant[];
  schema_grants: Grant[];
  table_grants: Grant[];
  catalog_tags: Tag[];
  schema_tags: Tag[];
  table_tags: Tag[];
  column_tags: ColumnTag[];
  /** The tags of the bucket and the object in which a table is stored. */
  storage_tags: Tag[];
  /** The columns that DataHub has for a Glue table's files. */
  storage_columns: string[];
  links: Link;
  profiles: Profile;
  jobs: GlueJob;
  foreign_catalogs: ForeignCatalog;
  /** Principals belong to no catalog: each is a part of the one with no name. */
  group_membership: Principal;
  /** Where the tables that the filters leave out are stored, so that lineage can leave them out too. */
  excluded_locations: { type: string; storagePath: string };
  /** The last table that the lineage API was asked about, if its quota ran out before the end. */
  lineage_bookmark: { key: string };
}

export type InventoryKind = keyof InventoryContent;

export type InventoryRecord<Kind extends InventoryKind = InventoryKind> = {
  [K in Kind]: {
    kind: K;
    name: ObjectName;
    /** Tells apart the records of one object: a table's partitions, a catalog's jobs. */
    part?: string;
    content: InventoryContent[K];
    /** Some of it could not be read, so it must not replace an earlier record. */
    isStandIn?: boolean;
    /** A stand-in that says nothing, and is not stored unless there is an earlier record to keep. */
    isBlank?: boolean;
    /** Why the service did not give all of it. This leaves its scope unread. */
    fault?: string | undefined;
    /** For a stand-in that lacks only a part: its content, with that part from the earlier record. */
    completedBy?(earlier: InventoryContent[K]): InventoryContent[K];
  };
}[Kind];

/** What is read for each Unity catalog, in order: the later kinds describe the tables. */
export const UNITY_KINDS = [
  'tables',
  'schemas',
  'views',
  'keys',
  'catalog_grants',
  'schema_grants',
  'table_grants',
  'catalog_tags',
  'schema_tags',
  'table_tags',
  'column_tags',
] as const satisfies readonly InventoryKind[];

/** The same, with what no system table holds. */
export const WORKSPACE_KINDS = [...UNITY_KINDS, 'profiles', 'table_properties'] as const;

/** One description of a Hive table brings all of these. */
export const HIVE_KINDS = ['tables', 'views', 'profiles'] as const;

/** All that belongs to one catalog, and shares its fate. */
export const CATALOG_KINDS = [...WORKSPACE_KINDS, 'storage_tags', 'links', 'jobs'] as const;

export type UnityKind = (typeof UNITY_KINDS)[number];
export type CatalogKind = (typeof CATALOG_KINDS)[number];

export const UNKNOWN_TABLE_TYPE = 'UNKNOWN';
export const METRIC_VIEW_TYPE = 'METRIC_VIEW';
/** What a metric view is taken for when metric views are switched off. */
export const PLAIN_TABLE_TYPE = 'TABLE';
export const RESOURCE_LINK_TYPE = 'RESOURCE_LINK';

/** Tables that only point at another, and may get their columns from it. */
export const POINTER_TYPES = ['FOREIGN', RESOURCE_LINK_TYPE];

const VIEW_TYPES = new Set(['VIEW', 'MATERIALIZED_VIEW', METRIC_VIEW_TYPE]);
const EXTERNAL_TYPES = new Set(['EXTERNAL', 'EXTERNAL_SHALLOW_CLONE']);

const KNOWN_TYPES = new Set([
  ...VIEW_TYPES,
  ...EXTERNAL_TYPES,
  'MANAGED',
  'MANAGED_SHALLOW_CLONE',
  'STREAMING_TABLE',
  ...POINTER_TYPES,
  'GOVERNED',
  'BASE TABLE',
  PLAIN_TABLE_TYPE,
  UNKNOWN_TABLE_TYPE,
]);

export function isViewType(type: string | null): boolean {
  return type !== null && VIEW_TYPES.has(type);
}

export function isExternalType(type: string): boolean {
  return EXTERNAL_TYPES.has(type);
}

export function isKnownType(type: string): boolean {
  return KNOWN_TYPES.has(type);
}
