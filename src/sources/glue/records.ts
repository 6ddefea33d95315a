import { omit } from 'es-toolkit/object';
import { maskCredentials } from '../../credentials/mask-credentials.js';
import { sortedByKey } from '../../model/collections.js';
import {
  type InventoryRecord,
  type Properties,
  type TableContent,
  UNDESCRIBED,
} from '../../model/inventory.js';
import { fullName, keyOf, parseGlueCatalog, type TableName } from '../../model/names.js';
import { type Note, warning } from '../../model/notes.js';
import type { Slice } from '../../model/reads.js';
import { isViewType, RESOURCE_LINK_TYPE, UNKNOWN_TABLE_TYPE } from '../../model/table-types.js';
import { stampOfCatalog } from '../../model/urn-rules.js';
import { catalogNamedBy } from './catalog-names.js';
import { columnsOf } from './columns.js';
import type { GlueSettings } from './config/reads.js';
import { type DatabaseReply, damagedTableReply, type TableReply } from './replies.js';
import { decodeView } from './views.js';

export interface MappedRecords {
  items: InventoryRecord[];
  notes?: Note[];
}

export interface DatabasePlace {
  source: string;
  catalog: string;
  database: NonNullable<Slice['database']>;
}

const NO_COLUMNS = { columns: null, listedColumns: undefined };

const TABLE_TYPES = new Map([
  ['EXTERNAL_TABLE', 'EXTERNAL'],
  ['MANAGED_TABLE', 'MANAGED'],
  ['VIRTUAL_VIEW', 'VIEW'],
]);

export function catalogRecord(catalog: string): InventoryRecord {
  return { kind: 'catalogs', name: { catalog }, content: UNDESCRIBED };
}

export function databaseRecords(
  reply: DatabaseReply,
  askedCatalog: string,
  settings: GlueSettings,
): MappedRecords {
  const catalog = catalogNamedBy(askedCatalog, reply);
  const target = reply.TargetDatabase;

  if (target && settings.links === undefined) return ignoredLink('database');

  const content = {
    ...UNDESCRIBED,
    comment: reply.Description || null,
    createdAt: reply.CreateTime,
    location: reply.LocationUri,
    properties: toProperties(reply.Parameters),
    linkedTo: target && { catalog: catalogNamedBy(catalog, target), schema: target.DatabaseName },
  };

  const name = { catalog, schema: reply.Name };

  return { items: [catalogRecord(catalog), { kind: 'schemas', name, content }] };
}

/** Uses the database that was asked, because a reply through a link names the owner's database. */
export function tableName(reply: TableReply, { catalog, database }: DatabasePlace): TableName {
  return { catalog, schema: database.name, table: reply.Name };
}

export function tableRecords(
  reply: TableReply,
  place: DatabasePlace,
  settings: GlueSettings,
): MappedRecords {
  if (reply.TargetTable && settings.links === undefined) return ignoredLink('table');

  const name = tableName(reply, place);
  const owner = place.database.linkedTo?.catalog ?? place.catalog;
  const ownerCatalog = catalogNamedBy(owner, reply);

  const { catalogStamps } = settings;
  const { region } = parseGlueCatalog(place.catalog) ?? {};

  const storage = reply.StorageDescriptor;
  const type = typeOf(reply);
  const view = isViewType(type) ? decodeView(reply) : undefined;
  const { columns, listedColumns, hasBrokenSchema } = columnsOf(reply, settings);

  const content: TableContent = {
    type,
    format: formatOf(reply.Parameters),
    storagePath: storagePathOf(reply),
    owner: (settings.includeOwners && reply.Owner) || null,
    comment: (reply.Description ?? reply.Parameters.comment) || null,
    createdAt: reply.CreateTime,
    createdBy: reply.CreatedBy ?? null,
    updatedAt: reply.UpdateTime,
    updatedBy: null,
    columns: columns ?? view?.columns ?? null,
    properties: toProperties(reply.Parameters),
    storage: storage ? sortedByKey(omit(storage, ['Columns', 'Parameters'])) : undefined,
    listedColumns,
    ownerCatalog: ownerCatalog === name.catalog ? undefined : ownerCatalog,
    stamp: stampOfCatalog({ catalogStamps, region }, ownerCatalog) ?? settings.stamp,
  };

  const items: InventoryRecord[] = [{ kind: 'tables', name, content }];
  const notes: Note[] = [];

  if (view) items.push({ kind: 'views', name, content: view.content, isIncomplete: view.isBroken });

  const target = targetOf(reply, place, owner);

  if (target && settings.links && keyOf(target) !== keyOf(name)) {
    const link = { ...settings.links, reporter: place.source, target: { table: target } };

    items.push({ kind: 'links', name, content: { origin: 'resource_link', ...link } });
  }

  if (view?.isBroken) {
    const message = `The encoded text of the view ${fullName(name)} cannot be decoded. Create the view again.`;
    notes.push(warning('view_text_unreadable', message));
  }

  if (hasBrokenSchema) {
    const message = `The Spark schema in the parameters of ${fullName(name)} cannot be parsed, so its columns are unknown.`;
    notes.push(warning('schema_unreadable', message));
  }

  return { items, notes };
}

/** The records for an invalid entry. Its table still exists, so it must not count as dropped. */
export function tablePlaceholders(
  entry: unknown,
  place: DatabasePlace,
  settings: GlueSettings,
): InventoryRecord[] {
  const reply = damagedTableReply.safeParse(entry).data;
  if (reply === undefined) return [];

  return tableRecords(reply, place, settings).items.map((record) =>
    record.kind === 'tables'
      ? { ...record, content: { ...record.content, ...NO_COLUMNS }, isIncomplete: true }
      : record,
  );
}

export function storagePathOf(reply: TableReply): string | null {
  return typeOf(reply) === 'VIEW' ? null : locationOf(reply);
}

/** Null for Spark's placeholder, and for what a JDBC crawler puts there: the remote table's name. */
export function locationOf({ StorageDescriptor: storage }: TableReply): string | null {
  const isReal = (location: string | undefined): location is string =>
    location !== undefined &&
    /^[a-z][\w+.-]*:\/+[^/\0][^\0]*$/i.test(location.trim()) &&
    !/__PLACEHOLDER__\/*$/.test(location.trim());

  // Masked here because a slash in an embedded secret key would make `parseS3` miss the bucket.
  return maskCredentials(
    [storage?.Location, storage?.SerdeInfo?.Parameters?.path].find(isReal) ?? null,
  );
}

function targetOf(
  reply: TableReply,
  { database }: DatabasePlace,
  owner: string,
): TableName | undefined {
  const target = reply.TargetTable;
  if (!target) return database.linkedTo && { ...database.linkedTo, table: reply.Name };

  return {
    catalog: catalogNamedBy(owner, target),
    schema: target.DatabaseName,
    table: target.Name,
  };
}

function typeOf(reply: TableReply): string {
  if (reply.TargetTable) return RESOURCE_LINK_TYPE;
  if (reply.IsMaterializedView) return 'MATERIALIZED_VIEW';

  const written = reply.TableType?.toUpperCase();
  if (written !== undefined) return TABLE_TYPES.get(written) ?? written;

  return reply.ViewOriginalText || reply.ViewDefinition ? 'VIEW' : UNKNOWN_TABLE_TYPE;
}

function formatOf(parameters: Properties): string | null {
  const written =
    parameters.table_type || parameters['spark.sql.sources.provider'] || parameters.classification;

  return written?.toUpperCase() || null;
}

function toProperties(parameters: Properties): Properties | undefined {
  return Object.keys(parameters).length > 0 ? sortedByKey(parameters) : undefined;
}

function ignoredLink(level: 'database' | 'table'): MappedRecords {
  const message = 'ignored by the config';

  return {
    items: [],
    notes: [{ level: 'left_out', code: `${level}_link`, message, unit: `${level} link`, count: 1 }],
  };
}
