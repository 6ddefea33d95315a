import { type Remote, remoteOf } from '../federation/remote.js';
import {
  candidatesFor,
  type KnownSource,
  type Surroundings,
  targetOf,
} from '../federation/targets.js';
import { collect } from '../model/collections.js';
import type { InventoryRecord } from '../model/inventory.js';
import type { FederationSettings } from '../model/links.js';
import { keyOf, parseGlueCatalog, type TableName } from '../model/names.js';
import { type Note, warning } from '../model/notes.js';
import type { Cursor, Page } from '../model/source.js';
import {
  DERIVED,
  inventoryOf,
  listRecords,
  putRecords,
  type StoredRecord,
} from '../store/inventory.js';
import type { View } from '../store/schema.js';
import { listSources, type SourceRecord } from '../store/sources.js';
import { readTables } from '../store/tables.js';
import { closeUnseen } from '../store/versions.js';
import type { Pass } from './checkpoint-loop.js';

interface Mirroring {
  foreign: StoredRecord<'foreign_catalogs'>;
  settings: FederationSettings;
  surroundings: Surroundings;
}

/** Gives each table of every foreign catalog a link to what it mirrors. */
export function mirrorPass(view: View): Pass<InventoryRecord> {
  return {
    isHousekeeping: true,
    read: (after) => linkPages(view, after),
    save: (transaction, links) => putRecords(transaction, DERIVED.federation, links),
    finish: (transaction) => closeUnseen(transaction, inventoryOf(DERIVED.federation, 'links')),
  };
}

async function* linkPages(
  view: View,
  [position = '0', ...within]: Cursor = [],
): AsyncGenerator<Page<InventoryRecord>> {
  for (const [index, mirroring] of (await listMirrorings(view)).entries()) {
    if (index < Number(position)) continue;

    const search = { kind: 'tables', catalog: mirroring.foreign.name.catalog } as const;
    const after = index === Number(position) && within.length > 0 ? within : undefined;

    for await (const { items, cursor } of listRecords(view, search, after)) {
      const tables = items.filter(({ source }) => source === mirroring.foreign.source);

      yield { ...(await linksOf(view, mirroring, tables)), cursor: [String(index), ...cursor] };
    }
  }
}

async function listMirrorings(view: View): Promise<Mirroring[]> {
  const all = async <Kind extends 'catalogs' | 'foreign_catalogs'>(
    kind: Kind,
  ): Promise<StoredRecord<Kind>[]> =>
    (await collect(listRecords(view, { kind }))).flatMap(({ items }) => items);

  const foreignCatalogs = await all('foreign_catalogs');
  if (foreignCatalogs.length === 0) return [];

  const records = await listSources(view);
  const sources = records.map(toKnownSource);
  const glueCatalogs = [...new Set((await all('catalogs')).map(({ name }) => name.catalog))].filter(
    parseGlueCatalog,
  );

  return foreignCatalogs.flatMap((foreign) => {
    const record = records.find(({ id }) => id === foreign.source);
    if (record?.federation === undefined) return [];

    const surroundings = { own: toKnownSource(record), sources, glueCatalogs };

    return { foreign, settings: record.federation, surroundings };
  });
}

function toKnownSource({ id, host, filters }: SourceRecord): KnownSource {
  return { id, host, instance: filters.instance };
}

async function linksOf(
  view: View,
  { foreign, settings, surroundings }: Mirroring,
  tables: StoredRecord<'tables'>[],
): Promise<{ items: InventoryRecord[]; notes: Note[] }> {
  const format = tables.find(({ content }) => content.format)?.content.format ?? null;
  const remote = remoteOf(foreign.content, settings, format);

  if (remote.problem !== undefined) return { items: [], notes: [unlinked(foreign, remote)] };

  const candidates = tables.map(({ name }) =>
    candidatesFor(name as TableName, remote, surroundings).map(keyOf),
  );
  const harvested = await readTables(view, candidates.flat());

  const items = tables.map(({ name }, index): InventoryRecord => {
    const found = (candidates[index] ?? []).flatMap((key) => harvested.get(key) ?? []);

    return {
      kind: 'links',
      name,
      content: {
        origin: 'federation',
        reporter: foreign.source,
        target: targetOf(name as TableName, remote, surroundings, found),
        server: remote.server,
        remote: { connection: remote.connection, database: remote.database },
        draws: settings.draws,
        wantsBackfill: settings.wantsBackfill,
      },
    };
  });

  return { items, notes: [] };
}

function unlinked({ name }: StoredRecord<'foreign_catalogs'>, { problem }: Remote): Note {
  return warning(
    'federation_unlinked',
    `The foreign catalog ${name.catalog} is not linked to what it mirrors: ${problem}`,
  );
}
