import { uniq } from 'es-toolkit/array';
import {
  type CatalogKind,
  FEATURE_KINDS,
  type FeatureKind,
  GRANT_KINDS,
  INVENTORY_KINDS,
  NAME_KINDS,
  TABLE_EXTRA_KINDS,
  UNITY_KINDS,
} from './inventory.js';

// A feature is something that can be granted, switched off or lost on its own. Most features are
// kinds of inventory record, and are declared in inventory.ts. The others are declared here.

const LINEAGE = {
  table_lineage: { label: 'lineage, consumers and last writes', isDetail: false },
  column_lineage: { label: 'column mappings', isDetail: true },
  query_history: { label: 'the SQL of edges', isDetail: true },
};

const EVENTS = {
  ...LINEAGE,
  usage: { label: 'usage', isDetail: true },
  audit_log: { label: 'reads by outside engines and through shares', isDetail: true },
};

export type Feature = FeatureKind | keyof typeof EVENTS;

export const FEATURE_TABLE: Record<Feature, { label: string; isDetail: boolean }> = {
  ...INVENTORY_KINDS,
  ...EVENTS,
};

export const LINEAGE_FEATURES = Object.keys(LINEAGE) as (keyof typeof LINEAGE)[];

/** Read by date, in steps of their own, after the inventory. */
export const EVENT_FEATURES = Object.keys(EVENTS) as (keyof typeof EVENTS)[];

export const GRANT_FEATURES: Feature[] = GRANT_KINDS;

/** Read once for a whole source, together with its list of catalogs. */
export const SOURCE_LISTS = [
  'foreign_catalogs',
  'group_membership',
  ...NAME_KINDS,
  ...TABLE_EXTRA_KINDS,
] as const;

/** Details that many readers are never granted. A run that has never had one gives no warning. */
export const EXTRAS: Feature[] = [...NAME_KINDS, 'audit_log', ...TABLE_EXTRA_KINDS];

/** What Unity Catalog's system tables hold. */
export const SQL_FEATURES = ['catalogs' as const, ...UNITY_KINDS, ...EVENT_FEATURES];

export type SqlFeature = (typeof SQL_FEATURES)[number];

/** In the order in which reports list them. */
export const FEATURES: Feature[] = uniq([...SQL_FEATURES, ...FEATURE_KINDS]);

/** The features of a source that is read by database, and the kinds of record that each brings. */
export const KINDS_BY_DATABASE = {
  tables: ['tables', 'views', 'links'],
  table_tags: ['schema_tags', 'table_tags', 'column_tags'],
  storage_tags: ['storage_tags'],
  profiles: ['profiles'],
  jobs: ['jobs'],
} as const satisfies Partial<Record<Feature, CatalogKind[]>>;

export type DatabaseFeature = keyof typeof KINDS_BY_DATABASE;

export const DATABASE_FEATURES = Object.keys(KINDS_BY_DATABASE) as DatabaseFeature[];

/** What a person loses when a feature cannot be read. */
export function featureLabel(feature: Feature): string {
  return FEATURE_TABLE[feature].label;
}
