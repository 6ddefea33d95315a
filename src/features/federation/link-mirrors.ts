import { completePass } from '../../engine/checkpoint-loop.js';
import { listSources } from '../../engine/source-records.js';
import type { Step } from '../../engine/step.js';
import type { InventoryRecord } from '../../model/inventory.js';
import type { FederationSettings, Link } from '../../model/links.js';
import { keyOf, parseGlueCatalog } from '../../model/names.js';
import { type Note, warning } from '../../model/notes.js';
import type { Cursor, Page } from '../../model/reads.js';
import type { View } from '../../store/schema.js';
import { closeUnseen } from '../../store/versions.js';
import { inventoryOf, putRecords } from '../inventory/store/put-records.js';
import {
  DERIVED,
  listRecords,
  readAllRecords,
  readOwnRecords,
  type StoredRecord,
} from '../inventory/store/records.js';
import { readTables } from '../inventory/store/tables.js';
import type { CataloguedColumns } from './catalogued-columns.js';
import { remoteOf } from './remote.js';
import { catalogsFor, type KnownTargets, targetOf } from './targets.js';

interface Mirroring {
  foreign: StoredRecord<'foreign_catalogs'>;
  settings: FederationSettings;
  known: KnownTargets;
}

/** Gives each table of every foreign catalog a link to what it mirrors. */
export function linkMirrors(step: Step, catalogued: CataloguedColumns): Promise<void> {
  return completePass(step, {
    name: 'mirrors',
    isHousekeeping: true,
    read: (after) => linkPages(step.view, catalogued, after),
    save: (transaction, links) => putRecords(transaction, DERIVED.federation, links),
    finish: (transaction) => closeUnseen(transaction, inventoryOf(DERIVED.federation, 'links')),
  });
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
  const foreignCatalogs = await readAllRecords(view, 'foreign_catalogs');
  if (foreignCatalogs.length === 0) return [];

  const sources = await listSources(view);
  const catalogs = (await readAllRecords(view, 'catalogs')).map(({ name }) => name.catalog);
  const glueCatalogs = [...new Set(catalogs)].filter(parseGlueCatalog);

  return foreignCatalogs.flatMap((foreign) => {
    const settings = sources.find(({ id }) => id === foreign.source)?.federation;

    return settings
      ? { foreign, settings, known: { own: foreign.source, sources, glueCatalogs } }
      : [];
  });
}

async function linksOf(
  view: View,
  catalogued: CataloguedColumns,
  { foreign, settings, known }: Mirroring,
  tables: StoredRecord<'tables'>[],
): Promise<{ items: InventoryRecord[]; notes: Note[] }> {
  const format = tables.find(({ content }) => content.format)?.content.format ?? null;
  const remote = remoteOf(foreign.content, settings, format);

  if (remote.problem !== undefined) {
    const message = `The foreign catalog ${foreign.name.catalog} is not linked to what it mirrors: ${remote.problem}`;

    return { items: [], notes: [warning('federation_unlinked', message)] };
  }

  const catalogs = catalogsFor(remote, known);
  const candidatesFor = ({ name }: StoredRecord<'tables'>): string[] =>
    catalogs.map((catalog) => keyOf({ ...name, catalog }));
  const harvested = await readTables(view, tables.flatMap(candidatesFor));

  const mirrors = tables.map((table) => {
    const { key, name, content } = table;
    const found = candidatesFor(table).flatMap((each) => harvested.get(each) ?? []);
    const target = targetOf(name, remote, known, found);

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

  const asked = mirrors.filter(({ isAsked }) => isAsked);
  const { answers, notes } = await catalogued.ask(asked.map(({ link }) => link));

  const unanswered = asked.flatMap(({ key, link }) =>
    answers.get(link) === 'unanswered' ? key : [],
  );
  const earlier = await readOwnRecords(view, DERIVED.federation, 'links', unanswered);

  const items = mirrors.map(({ key, name, link }): InventoryRecord => {
    const answer = answers.get(link) ?? undefined;
    const targetColumns = answer === 'unanswered' ? earlier.get(key)?.targetColumns : answer;

    return { kind: 'links', name, content: { ...link, targetColumns } };
  });

  return { items, notes };
}
