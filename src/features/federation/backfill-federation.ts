import { completePass } from '../../engine/checkpoint-loop.js';
import type { Step } from '../../engine/step.js';
import type { Column, InventoryRecord } from '../../model/inventory.js';
import { nameOfEnd, tableKeyOf } from '../../model/lineage.js';
import type { Link } from '../../model/links.js';
import { fullName, keyOf } from '../../model/names.js';
import { countedWarning, type Note } from '../../model/notes.js';
import type { Page } from '../../model/reads.js';
import { withCompanions } from '../../sources/source.js';
import type { View } from '../../store/schema.js';
import { closeUnseen } from '../../store/versions.js';
import { columnsUnknown } from '../inventory/admission.js';
import { inventoryOf, putRecords } from '../inventory/store/put-records.js';
import {
  DERIVED,
  isDerived,
  listRecords,
  readRecords,
  type StoredRecord,
} from '../inventory/store/records.js';
import { countEmptyPointers, readSummaries } from '../inventory/store/tables.js';
import { CataloguedColumns } from './catalogued-columns.js';
import { linkMirrors } from './link-mirrors.js';
import { RemoteColumns } from './remote-columns.js';
import { readStorageColumns } from './storage-columns.js';

type LinkRecord = StoredRecord<'links'>;

interface BorrowedColumns {
  columns: Column[];
  from: string;
}

/** This is longer than any real chain of links, and stops a circular one. */
const MOST_HOPS = 5;

/**
 * Links foreign tables to what they mirror, and fills in the columns of links that have none. The
 * filled columns are stored as a second record of the table, so the source's own is never changed.
 */
export async function backfillFederation(step: Step): Promise<void> {
  const catalogued = new CataloguedColumns(step);
  const remotes = new RemoteColumns(step, catalogued);

  await linkMirrors(step, catalogued);

  for (const source of step.context.config.sources.flatMap(withCompanions)) {
    if (source.reads.storageLineage?.includeColumns)
      await readStorageColumns(step, source, catalogued);
  }

  // A foreign table can mirror a resource link, so those are filled first.
  await fillColumns(step, remotes, 'resource_link');
  await fillColumns(step, remotes, 'federation');
}

function fillColumns(step: Step, remotes: RemoteColumns, origin: Link['origin']): Promise<void> {
  return completePass<InventoryRecord>(step, {
    name: origin === 'federation' ? 'foreign columns' : 'resource link columns',

    async *read(after) {
      for await (const { items, cursor } of listRecords(step.view, { kind: 'links' }, after)) {
        const links = items.filter(({ content }) => content.origin === origin);

        yield { ...(await fill(step.view, remotes, links, DERIVED[origin])), cursor };
      }
    },

    save: (transaction, tables) => putRecords(transaction, DERIVED[origin], tables),

    async finish(transaction) {
      await closeUnseen(transaction, inventoryOf(DERIVED[origin], 'tables'));

      if (origin === 'federation')
        await step.note(transaction, null, [columnsUnknown(await countEmptyPointers(transaction))]);
    },
  });
}

async function fill(
  view: View,
  remotes: RemoteColumns,
  links: LinkRecord[],
  owner: string,
): Promise<Omit<Page<InventoryRecord>, 'cursor'>> {
  const keys = links.map(({ key }) => key);
  const reports = await readRecords(view, 'tables', keys);
  const reported = (key: string): StoredRecord<'tables'>[] =>
    (reports.get(key) ?? []).filter(({ source }) => !isDerived(source));

  const empty = links.filter(
    ({ key, content }) =>
      content.wantsBackfill && reported(key).every((report) => report.content.columns === null),
  );

  const fromStore = await columnsInStore(view, empty, owner);
  const { answers, notes } = await remotes.ask(empty.filter(({ key }) => !fromStore.has(key)));

  const items = empty.flatMap(({ key, content: link }): InventoryRecord[] => {
    const [table] = reported(key);
    const answer = answers.get(key);
    const earlier = reports.get(key)?.find(({ source }) => source === owner)?.content;

    const remote = answer === 'unanswered' ? earlier : answer;

    const columns = fromStore.get(key)?.columns ?? remote?.columns ?? link.targetColumns;
    if (!table || !columns) return [];

    const content = {
      ...table.content,
      // If the owner is not harvested, only this path ties the link to other tables on the same
      // files.
      storagePath: table.content.storagePath ?? remote?.storagePath ?? null,
      columns: columns.map(({ name, type, nullable }) => ({ name, type, nullable })),
      columnsFrom:
        fromStore.get(key)?.from ??
        (answer === 'unanswered' ? earlier?.columnsFrom : undefined) ??
        nameOfEnd(link.target),
    };

    return [{ kind: 'tables', name: table.name, content }];
  });

  return { items, notes: [...notes, ...(await danglingWarnings(view, links))] };
}

/** Follows each link to a table with columns. It skips `owner`'s rows, which may be stale. */
async function columnsInStore(
  view: View,
  links: LinkRecord[],
  owner: string,
): Promise<Map<string, BorrowedColumns>> {
  const borrowed = new Map<string, BorrowedColumns>();
  let chains = links.flatMap(({ key, content }) => chainTo(key, content));

  for (let hop = 0; hop < MOST_HOPS && chains.length > 0; hop += 1) {
    const keys = chains.map(({ at }) => at);
    const tables = await readRecords(view, 'tables', keys);
    const onward = await readRecords(view, 'links', keys);

    chains = chains.flatMap(({ start, at }) => {
      const found = tables
        .get(at)
        ?.find(({ source, content }) => source !== owner && content.columns);
      const next = onward.get(at)?.[0]?.content;
      if (!found?.content.columns) return next ? chainTo(start, next) : [];

      const { columns, columnsFrom } = found.content;
      borrowed.set(start, { columns, from: columnsFrom ?? fullName(found.name) });

      return [];
    });
  }

  return borrowed;
}

function chainTo(start: string, { target }: Link): { start: string; at: string }[] {
  return 'table' in target ? [{ start, at: keyOf(target.table) }] : [];
}

async function danglingWarnings(view: View, links: LinkRecord[]): Promise<Note[]> {
  const drawn = links.filter(({ content }) => content.draws !== 'nothing');
  const targets = drawn.flatMap(({ content }) => tableKeyOf(content.target) ?? []);
  const harvested = await readSummaries(view, targets);

  return drawn
    .filter(({ content }) => !harvested.has(tableKeyOf(content.target) ?? ''))
    .map(({ name, content }) => {
      const message = `of ${name.catalog} linked to ${describeUnharvested(content)}`;

      return countedWarning('dangling_link', 1, 'table', message);
    });
}

function describeUnharvested({ target, remote }: Link): string {
  if ('table' in target) return `what no source harvests in ${target.table.catalog}.`;

  const { platform } = target.dataset;
  const keys = new Map([
    ['glue', 'aws_region and aws_account_id'],
    ['databricks', 'platform_instance'],
  ]).get(platform);

  const cure = keys
    ? ` If one does, give its ${keys} in federation_connection_details.${remote?.connection}.`
    : '';

  return `what no source harvests in ${platform}.${cure}`;
}
