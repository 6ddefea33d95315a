import type { Pass } from '../../engine/checkpoint-loop.js';
import { listSources, type SourceRecord } from '../../engine/source-records.js';
import { collect } from '../../model/collections.js';
import type { InventoryRecord } from '../../model/inventory.js';
import type { FederationSettings, Link } from '../../model/links.js';
import { keyOf, parseGlueCatalog, type TableName } from '../../model/names.js';
import { type Note, warning } from '../../model/notes.js';
import type { Cursor, Page } from '../../model/reads.js';
import type { View } from '../../store/schema.js';
import { closeUnseen } from '../../store/versions.js';
import {
  DERIVED,
  inventoryOf,
  listRecords,
  putRecords,
  readOwnRecords,
  type StoredRecord,
} from '../inventory/store/records.js';
import { readTables } from '../inventory/store/tables.js';
import type { CataloguedColumns } from './catalogued-columns.js';
import { type Remote, remoteOf } from './remote.js';
import { candidatesFor, type KnownSource, type KnownTargets, targetOf } from './targets.js';

interface Mirroring {
  foreign: StoredRecord<'foreign_catalogs'>;
  settings: FederationSettings;
  known: KnownTargets;
}

/** Gives each table of every foreign catalog a link to what it mirrors. */
export function mirrorPass(view: View, catalogued: CataloguedColumns): Pass<InventoryRecord> {
  return {
    isHousekeeping: true,
    read: (after) => linkPages(view, catalogued, after),
    save: (transaction, links) => putRecords(transaction, DERIVED.federation, links),
    finish: (transaction) => closeUnseen(transaction, inventoryOf(DERIVED.federation, 'links')),
  };
}

async function* linkPages(
  view: View,
  catalogued: CataloguedColumns,
  [position = '0', ...within]: Cursor = [],
): AsyncGenerator<Page<InventoryRecord>> {
  for (const [index, mirroring] of (await listMirrorings(view)).entries()) {
    if (index < Number(position)) continue;

    const search = { kind: 'tables', catalog: mirroring.foreign.name.catalog } as const;
    const after = index === Number(position) && within.length > 0 ? within : undefined;

    for await (const { items, cursor } of listRecords(view, search, after)) {
      const tables = items.filter(({ source }) => source === mirroring.foreign.source);

      yield {
        ...(await linksOf(view, catalogued, mirroring, tables)),
        cursor: [String(index), ...cursor],
      };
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

    const known = { own: toKnownSource(record), sources, glueCatalogs };

    return { foreign, settings: record.federation, known };
  });
}

function toKnownSource({ id, host, filters }: SourceRecord): KnownSource {
  return { id, host, instance: filters.instance };
}

async function linksOf(
  view: View,
  catalogued: CataloguedColumns,
  { foreign, settings, known }: Mirroring,
  tables: StoredRecord<'tables'>[],
): Promise<{ items: InventoryRecord[]; notes: Note[] }> {
  const format = tables.find(({ content }) => content.format)?.content.format ?? null;
  const remote = remoteOf(foreign.content, settings, format);

  if (remote.problem !== undefined) return { items: [], notes: [unlinked(foreign, remote)] };

  const candidates = tables.map(({ name }) =>
    candidatesFor(name as TableName, remote, known).map(keyOf),
  );
  const harvested = await readTables(view, candidates.flat());

  const mirrors = tables.map(({ key, name, content }, index) => {
    const found = (candidates[index] ?? []).flatMap((each) => harvested.get(each) ?? []);
    const target = targetOf(name as TableName, remote, known, found);

    const link: Link = {
      origin: 'federation',
      reporter: foreign.source,
      target,
      server: remote.server,
      remote: { connection: remote.connection, database: remote.database },
      draws: settings.draws,
      wantsBackfill: settings.wantsBackfill,
    };

    const isHarvested = 'table' in target && harvested.has(keyOf(target.table));
    const needsColumns =
      settings.draws === 'column_edges' || (settings.wantsBackfill && content.columns === null);

    return { key, name, link, isAsked: needsColumns && !isHarvested };
  });

  const { columns, notes } = await targetColumnsOf(
    view,
    catalogued,
    mirrors.filter(({ isAsked }) => isAsked),
  );

  const items = mirrors.map(
    ({ key, name, link }): InventoryRecord => ({
      kind: 'links',
      name,
      content: { ...link, targetColumns: columns.get(key) },
    }),
  );

  return { items, notes };
}

async function targetColumnsOf(
  view: View,
  catalogued: CataloguedColumns,
  mirrors: { key: string; link: Link }[],
): Promise<{ columns: Map<string, Link['targetColumns']>; notes: Note[] }> {
  const { answers, notes } = await catalogued.ask(mirrors.map(({ link }) => link));

  const unanswered = mirrors.filter((_, index) => answers[index] === 'unanswered');
  const earlier = await readOwnRecords(
    view,
    DERIVED.federation,
    'links',
    unanswered.map(({ key }) => key),
  );

  const columns = mirrors.map(({ key }, index) => {
    const answer = answers[index] ?? undefined;

    return [key, answer === 'unanswered' ? earlier.get(key)?.targetColumns : answer] as const;
  });

  return { columns: new Map(columns), notes };
}

function unlinked({ name }: StoredRecord<'foreign_catalogs'>, { problem }: Remote): Note {
  return warning(
    'federation_unlinked',
    `The foreign catalog ${name.catalog} is not linked to what it mirrors: ${problem}`,
  );
}
