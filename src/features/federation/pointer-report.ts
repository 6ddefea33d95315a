import { z } from 'zod';
import { readSource } from '../../engine/source-records.js';
import type { Table } from '../../model/inventory.js';
import { nameOfEnd } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import { readRecordsOf } from '../inventory/store/records.js';
import { remoteOf } from './remote.js';

const Federation = z.object({
  catalog_type: z.literal('FOREIGN_CATALOG'),
  connection: z.string(),
  connection_type: z.string().nullable(),
  platform: z.string().nullable(),
  remote_database: z.string().nullable(),
});

/** The part of a table's report that says which other table it is an alias of. */
export const PointerReport = z.object({
  points_to: z.string().nullable().describe('The target of a resource link or foreign table.'),
  columns_from: z.string().nullable().describe('Set if its own source lists no columns.'),
  federation: Federation.nullable().describe('What its catalog mirrors.'),
});

export type PointerReport = z.infer<typeof PointerReport>;

export async function reportPointer(view: View, table: Table): Promise<PointerReport> {
  const [link] = await readRecordsOf(view, 'links', table.name);

  return {
    points_to: link ? nameOfEnd(link.content.target) : null,
    columns_from: table.columnsFrom ?? null,
    federation: await federationOf(view, table),
  };
}

async function federationOf(
  view: View,
  { name, format }: Table,
): Promise<PointerReport['federation']> {
  const [foreign] = await readRecordsOf(view, 'foreign_catalogs', { catalog: name.catalog });
  const settings = foreign && (await readSource(view, foreign.source))?.federation;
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
