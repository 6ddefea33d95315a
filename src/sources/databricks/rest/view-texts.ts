import pMap from 'p-map';
import { groupBy } from '../../../model/collections.js';
import { isKind } from '../../../model/errors.js';
import { createFilter } from '../../../model/filters.js';
import { type InventoryRecord, METRIC_VIEW_TYPE } from '../../../model/inventory.js';
import { keyOf, type TableName, withoutInstance } from '../../../model/names.js';
import { countedWarning } from '../../../model/notes.js';
import type { Page } from '../../../model/reads.js';
import type { ReadSettings } from '../config/reads.js';
import { listTables } from './calls.js';
import type { RestClient } from './client.js';
import { viewRecord } from './listed-records.js';
import { type RestTable, tableEntry } from './replies.js';

type Found = [view: TableName, entry: RestTable | undefined];

const STILL_HIDDEN =
  'whose text is hidden from the reader, so any that an earlier run read is kept. Ask for SELECT on them.';
const NOT_IN_SNAPSHOT =
  'whose text is not in the snapshot, so any that an earlier run read is kept. Databricks shows it only to their owner, so refresh the snapshot as a member of the owning group.';

/** `information_schema` shows a view's text only to its owner. Its schema's list over REST can show more. */
export async function withHiddenTexts(
  page: Page<InventoryRecord>,
  { client, reads }: { client: RestClient | undefined; reads: ReadSettings },
): Promise<Page<InventoryRecord>> {
  const filter = createFilter(reads.filters);

  const hidden = page.items.flatMap(({ kind, name, content }) =>
    kind === 'views' && content.definition === null && !filter(name, 'VIEW')
      ? (name as TableName)
      : [],
  );

  const found = client
    ? await findAll(client, hidden, reads)
    : hidden.map((name): Found => [name, undefined]);

  // A metric view's YAML has a step, and a warning, of its own.
  const texts = new Map(
    found
      .filter(([, entry]) => entry?.table_type !== METRIC_VIEW_TYPE)
      .map(([name, entry]) => [name, entry?.view_definition ?? null]),
  );
  const count = [...texts.values()].filter((text) => text === null).length;
  const message = client ? STILL_HIDDEN : NOT_IN_SNAPSHOT;

  return {
    ...page,
    items: page.items.map((record) => {
      const name = record.name as TableName;
      const text = texts.get(name);

      return text === undefined ? record : viewRecord(name, text);
    }),
    notes: [
      ...(page.notes ?? []),
      ...(count > 0 ? [countedWarning('view_text_hidden', count, 'view', message)] : []),
    ],
  };
}

async function findAll(
  client: RestClient,
  views: TableName[],
  reads: ReadSettings,
): Promise<Found[]> {
  const bySchema = groupBy(views, ({ catalog, schema }) => keyOf({ catalog, schema }));
  const found = await pMap(bySchema.values(), (alike) => findEntries(client, alike, reads), {
    concurrency: client.concurrency,
  });

  return found.flat();
}

/** The entries of some views of one schema. This is only a fallback, so it never fails a read. */
async function findEntries(
  client: RestClient,
  views: TableName[],
  { filters }: ReadSettings,
): Promise<Found[]> {
  const { catalog = '', schema = '' } = views[0] ?? {};
  const place = { catalog: withoutInstance(catalog, filters.instance), schema };

  const sought = new Set(views.map(({ table }) => table));
  const found = new Map<string, RestTable>();

  try {
    for await (const { entries } of client.pages(listTables(place, { omitsColumns: true }))) {
      for (const entry of entries.flatMap((each) => tableEntry.safeParse(each).data ?? [])) {
        if (sought.has(entry.name)) found.set(entry.name, entry);
      }

      if (found.size === sought.size) break;
    }
  } catch (error) {
    if (!isKind(error, 'denied', 'missing', 'transient')) throw error;
  }

  return views.map((name) => [name, found.get(name.table)]);
}
