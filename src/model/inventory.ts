import type { ObjectName, TableName } from './names.js';

/** Times are epoch milliseconds. Null means that the source did not say. */
export interface Description {
  owner: string | null;
  comment: string | null;
  createdAt: number | null;
  createdBy: string | null;
  updatedAt: number | null;
  updatedBy: string | null;
}

export interface Column {
  name: string;
  /** The source's own text. */
  type: string | null;
  nullable: boolean;
  comment?: string;
  partitionIndex?: number;
}

export interface TableContent extends Description {
  /** MANAGED, VIEW and so on. Open-ended: a kind nobody has heard of is kept as it came. */
  type: string;
  format: string | null;
  storagePath: string | null;
  /** Null when the source lists no columns, as for a foreign table that was never synced. */
  columns: Column[] | null;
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
  schemas: Description;
  tables: TableContent;
  views: { definition: string | null };
  keys: Keys;
  catalog_grants: Grant[];
  schema_grants: Grant[];
  table_grants: Grant[];
  catalog_tags: Tag[];
  schema_tags: Tag[];
  table_tags: Tag[];
  column_tags: ColumnTag[];
  /** Where the tables that the filters leave out are stored, so that lineage can leave them out too. */
  excluded_locations: { type: string; storagePath: string };
}

export type InventoryKind = keyof InventoryContent;

export type InventoryRecord<Kind extends InventoryKind = InventoryKind> = {
  [K in Kind]: { kind: K; name: ObjectName; content: InventoryContent[K] };
}[Kind];

/** What is read for each catalog, in order: the later kinds describe the tables. */
export const CATALOG_KINDS = [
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

export type CatalogKind = (typeof CATALOG_KINDS)[number];

export const UNKNOWN_TABLE_TYPE = 'UNKNOWN';

const VIEW_TYPES = new Set(['VIEW', 'MATERIALIZED_VIEW', 'METRIC_VIEW']);
const EXTERNAL_TYPES = new Set(['EXTERNAL', 'EXTERNAL_SHALLOW_CLONE']);

const KNOWN_TYPES = new Set([
  ...VIEW_TYPES,
  ...EXTERNAL_TYPES,
  'MANAGED',
  'MANAGED_SHALLOW_CLONE',
  'STREAMING_TABLE',
  'FOREIGN',
  'BASE TABLE',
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
