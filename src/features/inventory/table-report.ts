import { uniqBy } from 'es-toolkit/array';
import { z } from 'zod';
import { listScopes } from '../../engine/scopes.js';
import { groupBy } from '../../model/collections.js';
import {
  EXTRAS,
  FEATURES,
  type Feature,
  KINDS_BY_DATABASE,
  LINEAGE_FEATURES,
  SQL_FEATURES,
} from '../../model/features.js';
import type { InventoryContent, InventoryKind } from '../../model/inventory.js';
import { UNITY_KINDS } from '../../model/inventory.js';
import { normaliseLocation } from '../../model/locations.js';
import { fullName, isHiveCatalog, type ObjectName, parseGlueCatalog } from '../../model/names.js';
import { isMeasured, Profile } from '../../model/profiles.js';
import type { Scope } from '../../model/run.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { compareText } from '../../text/phrases.js';
import { AccessReport, reportAccess } from '../access/access-report.js';
import { mergePermissions, Permission } from '../access/permissions.js';
import { reportUse, UseReport } from '../consumers/consumer-report.js';
import { UseReader } from '../consumers/use-reader.js';
import { PointerReport, reportPointer } from '../federation/pointer-report.js';
import { aliasesOf } from '../lineage/store/aliases.js';
import {
  describedBy,
  fieldTags,
  MetricViewReport,
  reportMetricView,
} from '../metric-views/metric-view-report.js';
import { OriginReport, reportOrigin } from '../origins/origin-report.js';
import { isMissed, ReportedScope, toReportedScope } from '../runs/run-report.js';
import { reportUsage, UsageReport } from '../usage/usage-report.js';
import {
  ReportedColumn,
  ReportedProperties,
  ReportedTag,
  toReportedColumn,
} from './column-report.js';
import { readSizes } from './sizes.js';
import { StorageOverlap, StorageOverlaps } from './storage-overlaps.js';
import { readParts, readRecordsOf } from './store/records.js';
import { readTables } from './store/tables.js';
import { findUnlistedTable, isCatalogListed } from './unlisted-table.js';

/** A workspace reads these for Unity Catalog's tables only. */
const NOT_IN_HIVE = [
  ...UNITY_KINDS.filter((kind) => !['tables', 'schemas', 'views'].includes(kind)),
  ...LINEAGE_FEATURES,
];

const ReportedForeignKey = z.object({
  name: z.string(),
  columns: z.array(z.string()),
  parent_table: z.string().nullable(),
  parent_columns: z.array(z.string()),
});

export const TableReport = z.object({
  full_name: z.string(),
  catalog: z.string(),
  schema: z.string(),
  name: z.string(),
  table_type: z.string(),
  is_listed: z.boolean().describe('False if it is known only from its reads and writes.'),
  format: z.string().nullable(),
  owner: z.string().nullable(),
  comment: z.string().nullable(),
  created_at: z.string().nullable(),
  updated_at: z.string().nullable(),
  storage_path: z.string().nullable(),
  location: z.string().nullable(),
  view_definition: z.string().nullable(),
  metric_view: MetricViewReport.nullable(),
  properties: ReportedProperties,
  platform_instance: z.string().nullable().describe("For Glue. A Unity table's is in its name."),
  env: z.string().nullable(),
  ...PointerReport.shape,
  columns_known: z.boolean().describe('False if the source lists none. It may still have some.'),
  columns: z.array(ReportedColumn),
  partition_columns: z.array(z.string()),
  primary_key: z.array(z.string()),
  foreign_keys: z.array(ReportedForeignKey),
  tags: z.array(ReportedTag),
  schema_tags: z.array(ReportedTag),
  catalog_tags: z.array(ReportedTag),
  storage_tags: z.array(ReportedTag),
  profiles: z.array(Profile),
  permissions: z.array(Permission),
  permissions_are_complete: z.boolean().describe('The same as `access.is_complete`.'),
  ...AccessReport.shape,
  aliases: z.array(z.string()),
  storage_overlaps: z.array(StorageOverlap),
  bytes: z.number().nullable().describe('Null if its size is unknown.'),
  origin: OriginReport.or(z.null()),
  consumers: z
    .int()
    .nullable()
    .describe('Its readers, other than people. Null when there is no lineage to count them from.'),
  ...UseReport.shape,
  usage: UsageReport.nullable().describe('Null when it is unknown.'),
  sources: z.array(z.string()),
  unread: z.array(ReportedScope).describe('For these features, an empty list means unknown.'),
  not_provided: z.array(z.enum(FEATURES)).describe('For these too, an empty list means unknown.'),
});

export type TableReport = z.infer<typeof TableReport>;

export async function reportTable(view: View, key: string): Promise<TableReport | undefined> {
  const listed = (await readTables(view, [key])).get(key);
  const table = listed ?? (await findUnlistedTable(view, key));
  if (table === undefined || (!listed && (await isCatalogListed(view, table)))) return undefined;

  const { name } = table;
  const catalog = { catalog: name.catalog };
  const schema = { ...catalog, schema: name.schema };

  const read = async <Kind extends InventoryKind>(
    kind: Kind,
    of: ObjectName = name,
  ): Promise<InventoryContent[Kind][]> =>
    (await readRecordsOf(view, kind, of)).map(({ content }) => content);

  const [keys] = await read('keys');
  const views = await read('views');
  const metricViews = await read('metric_views');
  const metricView = metricViews.find(({ reading }) => reading) ?? metricViews[0];
  const columnTags = groupBy(
    mergeLists([...(await read('column_tags')), fieldTags(metricView)]),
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
  const scopes = (await listScopes(view, undefined, schema)).filter(({ source }) =>
    table.sources.includes(source),
  );
  const use = (await new UseReader(view).read([key]))(key);
  const hasLineage = scopes.some(
    ({ feature, lastGoodRead }) => feature === 'table_lineage' && lastGoodRead !== null,
  );

  return {
    full_name: fullName(name),
    catalog: name.catalog,
    schema: name.schema,
    name: name.table,
    table_type: table.type,
    is_listed: listed !== undefined,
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
    ...(await reportPointer(view, table)),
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
    tags: mergeLists(await read('table_tags')),
    schema_tags: mergeLists(await read('schema_tags', schema)),
    catalog_tags: mergeLists(await read('catalog_tags', catalog)),
    storage_tags: mergeLists(await read('storage_tags')),
    profiles: await profilesOf(view, key),
    permissions: mergePermissions({
      table: mergeLists(await read('table_grants')),
      schema: mergeLists(await read('schema_grants', schema)),
      catalog: mergeLists(await read('catalog_grants', catalog)),
    }),
    permissions_are_complete: accessReport.access.is_complete,
    ...accessReport,
    aliases: await aliasesOf(view, key),
    storage_overlaps: await new StorageOverlaps(view).of(key, table.storagePath),
    bytes: (await readSizes(view, new Map([[key, table]]))).get(key) ?? null,
    origin: await reportOrigin(view, key),
    consumers: use.consumers || (hasLineage && !isHiveCatalog(name.catalog) ? 0 : null),
    ...(await reportUse(view, table, use)),
    usage: listed ? await reportUsage(view, key, table.sources) : null,
    sources: table.sources,
    unread: scopes.filter(isMissed).map(toReportedScope),
    not_provided: notProvided(scopes, name.catalog),
  };
}

/** Each source shows only what its reader may see, so the full list is the union of theirs. */
export function mergeLists<Item>(lists: Item[][]): Item[] {
  return uniqBy(lists.flat(), (item) => JSON.stringify(item));
}

async function profilesOf(view: View, key: string): Promise<Profile[]> {
  const placeOf = ({ partition }: Profile): string => Object.values(partition ?? {}).join('/');

  const profiles = (await readParts(view, 'profiles', key)).map(({ content }) => ({
    ...content,
    columns: content.columns.filter(isMeasured),
  }));

  return mergeLists([profiles]).sort((a, b) => compareText(placeOf(a), placeOf(b)));
}

function notProvided(scopes: Scope[], catalog: string): Feature[] {
  const kindsByFeature: Partial<Record<Feature, readonly string[]>> = parseGlueCatalog(catalog)
    ? KINDS_BY_DATABASE
    : {};

  const provided = scopes
    .filter(({ catalog, state }) => catalog === null && state !== 'absent' && state !== 'off')
    .flatMap(({ feature }) => kindsByFeature[feature] ?? feature);

  const lacking: Feature[] = isHiveCatalog(catalog) ? NOT_IN_HIVE : [];

  return SQL_FEATURES.filter(
    (feature) =>
      !EXTRAS.includes(feature) && (!provided.includes(feature) || lacking.includes(feature)),
  ).sort();
}
