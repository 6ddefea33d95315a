import { listScopes } from '../../engine/scopes.js';
import { groupBy } from '../../model/collections.js';
import {
  type DataType,
  formatDataType,
  parseDataType,
  tidyTypeText,
} from '../../model/data-types.js';
import type {
  Column,
  ColumnTag,
  InventoryContent,
  InventoryKind,
  Properties,
  Tag,
} from '../../model/inventory.js';
import { UNITY_KINDS } from '../../model/inventory.js';
import { normaliseLocation } from '../../model/locations.js';
import {
  fullName,
  isHiveCatalog,
  keyOf,
  type ObjectName,
  parseGlueCatalog,
} from '../../model/names.js';
import { isMeasured, type Profile } from '../../model/profiles.js';
import type { Scope } from '../../model/run.js';
import { type Feature, GLUE_KINDS, LINEAGE_FEATURES, SQL_FEATURES } from '../../model/source.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { compareText } from '../../text/phrases.js';
import { type AccessReport, reportAccess } from '../access/access-report.js';
import { mergePermissions, type Permission } from '../access/permissions.js';
import { type OriginReport, reportOrigin } from '../federation/origin-report.js';
import { readActivity } from '../lineage/store/activity.js';
import { aliasesOf } from '../lineage/store/aliases.js';
import {
  describedBy,
  fieldTags,
  type MetricViewReport,
  reportMetricView,
} from '../metric-views/metric-view-report.js';
import { isMissed, type ReportedScope, toReportedScope } from '../runs/run-report.js';
import { reportUsage, type UsageReport } from '../usage/usage-report.js';
import { type StorageOverlap, StorageOverlaps } from './storage-overlaps.js';
import { readParts, readRecords } from './store/records.js';
import { readTables } from './store/tables.js';

/** A workspace reads these for Unity Catalog's tables only. */
const NOT_IN_HIVE = [
  ...UNITY_KINDS.filter((kind) => !['tables', 'schemas', 'views'].includes(kind)),
  ...LINEAGE_FEATURES,
];

export interface ReportedField {
  name: string;
  type_name: string;
  fields?: ReportedField[];
}

export interface ReportedColumn {
  name: string;
  type_name: string | null;
  position: number;
  nullable: boolean;
  comment: string | null;
  partition_index: number | null;
  properties?: Properties;
  tags: Tag[];
  /** The fields of a struct, or of the structs in an array or map. */
  fields?: ReportedField[];
}

/** The public JSON of a table. */
export interface TableReport extends OriginReport, AccessReport {
  full_name: string;
  catalog: string;
  schema: string;
  name: string;
  table_type: string;
  format: string | null;
  owner: string | null;
  comment: string | null;
  created_at: string | null;
  updated_at: string | null;
  storage_path: string | null;
  location: string | null;
  view_definition: string | null;
  metric_view: MetricViewReport | null;
  properties: Properties;
  /** Of the Glue catalog that owns it. A Unity table has its instance in its name. */
  platform_instance: string | null;
  env: string | null;
  /** False when the source lists no columns, which is not the same as having none. */
  columns_known: boolean;
  columns: ReportedColumn[];
  partition_columns: string[];
  primary_key: string[];
  foreign_keys: {
    name: string;
    columns: string[];
    parent_table: string | null;
    parent_columns: string[];
  }[];
  tags: Tag[];
  schema_tags: Tag[];
  catalog_tags: Tag[];
  storage_tags: Tag[];
  profiles: Profile[];
  permissions: Permission[];
  /** False means possibly incomplete, for the reasons in `access.caveats`. */
  permissions_are_complete: boolean;
  aliases: string[];
  storage_overlaps: StorageOverlap[];
  /** Null when there is no lineage to count them from. */
  consumers: number | null;
  last_read: string | null;
  last_write: string | null;
  /** Null when it is unknown. */
  usage: UsageReport | null;
  sources: string[];
  /** An empty list above means "none" only for a feature that is in neither of these two. */
  unread: ReportedScope[];
  not_provided: Feature[];
}

export async function reportTable(view: View, key: string): Promise<TableReport | undefined> {
  const table = (await readTables(view, [key])).get(key);
  if (table === undefined) return undefined;

  const { name } = table;
  const catalog = { catalog: name.catalog };
  const schema = { ...catalog, schema: name.schema };

  const gather = <Kind extends InventoryKind>(
    kind: Kind,
    of: ObjectName = name,
  ): Promise<InventoryContent[Kind][]> => contentsOf(view, kind, of);

  const [keys] = await gather('keys');
  const views = await gather('views');
  const metricViews = await gather('metric_views');
  const metricView = metricViews.find(({ reading }) => reading) ?? metricViews[0];
  const columnTags = groupBy(
    united([...(await gather('column_tags')), fieldTags(metricView)]),
    (tag) => tag.column.toLowerCase(),
  );
  const columns = (table.columns ?? []).map((column, position) =>
    toReportedColumn(
      describedBy(metricView, column),
      position,
      columnTags.get(column.name.toLowerCase()) ?? [],
    ),
  );

  const accessReport = await reportAccess(view, table);
  const scopes = await scopesOf(view, table.sources, schema);
  const activity = (await readActivity(view, [key])).get(key);
  const hasLineage = scopes.some(
    ({ feature, lastGoodRead }) => feature === 'table_lineage' && lastGoodRead !== null,
  );

  return {
    full_name: fullName(name),
    catalog: name.catalog,
    schema: name.schema,
    name: name.table,
    table_type: table.type,
    format: table.format,
    owner: table.owner,
    comment: metricView?.description ?? table.comment,
    created_at: isoTime(table.createdAt),
    updated_at: isoTime(table.updatedAt),
    storage_path: table.storagePath,
    location: table.storagePath && normaliseLocation(table.storagePath),
    view_definition:
      views.find(({ definition }) => definition !== null)?.definition ?? metricView?.yaml ?? null,
    metric_view: metricView ? reportMetricView(metricView) : null,
    properties: { ...table.properties, ...metricView?.properties },
    platform_instance: table.stamp?.instance ?? null,
    env: table.stamp?.env ?? null,
    ...(await reportOrigin(view, table)),
    columns_known: table.columns !== null,
    columns,
    partition_columns: columns
      .filter((column) => column.partition_index !== null)
      .sort((a, b) => (a.partition_index ?? 0) - (b.partition_index ?? 0))
      .map((column) => column.name),
    primary_key: keys?.primaryKey?.columns ?? [],
    foreign_keys: (keys?.foreignKeys ?? []).map(({ name, columns, parent }) => ({
      name,
      columns,
      parent_table: parent && fullName(parent.table),
      parent_columns: parent?.columns ?? [],
    })),
    tags: united(await gather('table_tags')),
    schema_tags: united(await gather('schema_tags', schema)),
    catalog_tags: united(await gather('catalog_tags', catalog)),
    storage_tags: united(await gather('storage_tags')),
    profiles: await profilesOf(view, key),
    permissions: mergePermissions({
      table: united(await gather('table_grants')),
      schema: united(await gather('schema_grants', schema)),
      catalog: united(await gather('catalog_grants', catalog)),
    }),
    permissions_are_complete: accessReport.access.is_complete,
    ...accessReport,
    aliases: await aliasesOf(view, key),
    storage_overlaps: await new StorageOverlaps(view).of(key, table.storagePath),
    consumers: activity?.consumers ?? (hasLineage && !isHiveCatalog(name.catalog) ? 0 : null),
    last_read: isoTime(activity?.lastRead ?? null),
    last_write: isoTime(activity?.lastWrite ?? null),
    usage: await reportUsage(view, key, table.sources),
    sources: table.sources,
    unread: scopes.filter(isMissed).map(toReportedScope),
    not_provided: notProvided(scopes, name.catalog),
  };
}

async function contentsOf<Kind extends InventoryKind>(
  view: View,
  kind: Kind,
  name: ObjectName,
): Promise<InventoryContent[Kind][]> {
  const reports = (await readRecords(view, kind, [keyOf(name)])).get(keyOf(name)) ?? [];

  return reports.map((report) => report.content);
}

/** Each source shows only what its reader may see, so their lists add up. */
export function united<Item>(lists: Item[][]): Item[] {
  return [...new Map(lists.flat().map((item) => [JSON.stringify(item), item])).values()];
}

async function profilesOf(view: View, key: string): Promise<Profile[]> {
  const placeOf = ({ partition }: Profile): string => Object.values(partition ?? {}).join('/');

  const profiles = (await readParts(view, 'profiles', key)).map(({ content }) => ({
    ...content,
    columns: content.columns.filter(isMeasured),
  }));

  return united([profiles]).sort((a, b) => compareText(placeOf(a), placeOf(b)));
}

async function scopesOf(view: View, sources: string[], place: ObjectName): Promise<Scope[]> {
  return (await listScopes(view, undefined, place)).filter(({ source }) =>
    sources.includes(source),
  );
}

function notProvided(scopes: Scope[], catalog: string): Feature[] {
  const brings: Partial<Record<Feature, readonly string[]>> = parseGlueCatalog(catalog)
    ? GLUE_KINDS
    : {};

  const provided = scopes
    .filter(({ catalog, state }) => catalog === null && state !== 'absent' && state !== 'off')
    .flatMap(({ feature }) => brings[feature] ?? feature);

  const lacking: Feature[] = isHiveCatalog(catalog) ? NOT_IN_HIVE : [];

  return SQL_FEATURES.filter(
    (feature) => !provided.includes(feature) || lacking.includes(feature),
  ).sort();
}

function toReportedColumn(column: Column, position: number, tags: ColumnTag[]): ReportedColumn {
  return {
    name: column.name,
    type_name: column.type && tidyTypeText(column.type),
    position,
    nullable: column.nullable,
    comment: column.comment ?? null,
    partition_index: column.partitionIndex ?? null,
    properties: column.properties,
    tags: tags.map(({ column: _, ...tag }) => tag),
    fields: column.type === null ? undefined : fieldsOf(parseDataType(column.type)),
  };
}

function fieldsOf(type: DataType): ReportedField[] | undefined {
  switch (type.kind) {
    case 'scalar':
      return undefined;
    case 'array':
      return fieldsOf(type.element);
    case 'map':
      return fieldsOf(type.value);
    case 'struct':
      return type.fields.map((field) => ({
        name: field.name,
        type_name: formatDataType(field.type),
        fields: fieldsOf(field.type),
      }));
  }
}
