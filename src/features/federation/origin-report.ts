import { listSources } from '../../engine/source-records.js';
import type { Table } from '../../model/inventory.js';
import { nameOfEnd } from '../../model/lineage.js';
import { keyOf } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { readRecords } from '../inventory/store/records.js';
import { remoteOf } from './remote.js';

/** The part of a table's public JSON that says whose data it is another name for. */
export interface OriginReport {
  /** What a resource link or a foreign table points at, whether or not that is harvested. */
  points_to: string | null;
  /** Where its columns were read, if its own source lists none. */
  columns_from: string | null;
  /** What its catalog mirrors. */
  federation: {
    catalog_type: 'FOREIGN_CATALOG';
    connection: string;
    connection_type: string | null;
    platform: string | null;
    remote_database: string | null;
  } | null;
}

export async function reportOrigin(view: View, table: Table): Promise<OriginReport> {
  const key = keyOf(table.name);
  const [link] = (await readRecords(view, 'links', [key])).get(key) ?? [];

  return {
    points_to: link ? nameOfEnd(link.content.target) : null,
    columns_from: table.columnsFrom ?? null,
    federation: await federationOf(view, table),
  };
}

async function federationOf(
  view: View,
  { name, format }: Table,
): Promise<OriginReport['federation']> {
  const key = keyOf({ catalog: name.catalog });

  const [foreign] = (await readRecords(view, 'foreign_catalogs', [key])).get(key) ?? [];
  const settings = (await listSources(view)).find(({ id }) => id === foreign?.source)?.federation;
  if (!foreign || !settings?.marksCatalogs) return null;

  const { connection, platform, database } = remoteOf(foreign.content, settings, format);

  return {
    catalog_type: 'FOREIGN_CATALOG',
    connection,
    connection_type: foreign.content.connectionType,
    platform,
    remote_database: database,
  };
}
