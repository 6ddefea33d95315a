import { z } from 'zod';
import type { ChangedRecord, Receipt } from '../../sink.js';
import type { OwnTable, SourceView } from '../../source-view.js';
import { byName, identity } from '../api.js';
import { type ColumnBody, withBrackets } from '../columns.js';
import { md5 } from '../fqn.js';
import { isRefusal, mapOrRefuse } from '../map-or-refuse.js';
import type { Naming } from '../naming.js';
import { type RecordKind, waitingFor } from '../record-kind.js';
import type { OpenMetadataSession } from '../session.js';
import {
  type Constraint,
  type Reference,
  type TableRequest,
  toForeignKey,
  toReferences,
  toTableRequest,
} from '../table-request.js';
import { type EntityBody, type EntityMemo, softlyDeleted, upsert } from '../upsert.js';

interface TableBody {
  fqn: string;
  request: TableRequest;
  references: Reference[];
}

interface KeysBody extends Omit<TableBody, 'request'> {
  request: Pick<TableRequest, 'tableConstraints'>;
}

const withColumns = z.object({ columns: z.array(z.custom<ColumnBody>()) });
const defined = identity.extend({ schemaDefinition: z.string().nullish() });

export const tables: RecordKind<TableBody, EntityMemo> = {
  name: 'tables',

  async *read(sourceView, naming, after) {
    for await (const { items, cursor } of sourceView.tables(after)) {
      const bodies = await describe(sourceView, naming, items);

      yield { items: bodies.map((body) => ({ key: `table ${body.fqn}`, body })), cursor };
    }
  },

  async send(session, changes, mayRemove) {
    const completed = await mapOrRefuse(changes, (change) => withServerState(session, change));
    const ready = completed.filter((change): change is ReadyChange => !isRefusal(change));

    const receipts = await upsert(session, 'tables', ready, mayRemove);
    for (const { body } of ready) session.forget({ type: 'table', fqn: body.fqn });

    return completed.flatMap((change) => (isRefusal(change) ? change : receipts.splice(0, 1)));
  },

  ...softlyDeleted('tables'),

  async eraseSql({ api }, earlier) {
    const table = await api.find(byName('tables', earlier.fqn, 'fields=schemaDefinition'), defined);

    if (table?.schemaDefinition) {
      await api.patch('tables', earlier.fqn, [
        { op: 'add', path: '/schemaDefinition', value: '' },
        { op: 'add', path: '/sourceHash', value: md5('') },
      ]);
    }

    return earlier;
  },
};

/** A table may be sent before the one that it references, so foreign keys are set again last. */
export const foreignKeys: RecordKind<KeysBody, null> = {
  name: 'foreign_keys',

  async *read(sourceView, naming, after) {
    for await (const { items, cursor } of sourceView.list('keys', after)) {
      const keys = items.flatMap(({ key, content }) => (content.foreignKeys.length > 0 ? key : []));
      const children = await sourceView.ownTables(keys);

      const records = (await describe(sourceView, naming, children))
        .filter(({ references }) => references.length > 0)
        .map(({ fqn, references, request: { tableConstraints } }) => ({
          key: `keys ${fqn}`,
          body: { fqn, references, request: { tableConstraints } },
        }));

      yield { items: records, cursor };
    }
  },

  send: (session, changes) =>
    mapOrRefuse(changes, async ({ body }): Promise<Receipt<null>> => {
      const table = await session.find({ type: 'table', fqn: body.fqn });
      const value = await constraintsOf(session, body);
      const found = value.filter(({ constraintType }) => constraintType === 'FOREIGN_KEY');

      if (table && found.length > 0) {
        await session.api.patch('tables', body.fqn, [
          { op: 'add', path: '/tableConstraints', value },
        ]);
      }

      const isWhole = table !== undefined && found.length === body.references.length;

      return { accepted: null, waiting: isWhole ? undefined : waitingFor('foreign key') };
    }),
};

async function describe(
  sourceView: SourceView,
  naming: Naming,
  own: OwnTable[],
): Promise<TableBody[]> {
  const wanted = own.map(({ key }) => key);

  const views = await sourceView.recordsOf('views', wanted);
  const keys = await sourceView.recordsOf('keys', wanted);
  const tags = await sourceView.recordsOf('table_tags', wanted);
  const storageTags = await sourceView.recordsOf('storage_tags', wanted);
  const columnTags = await sourceView.recordsOf('column_tags', wanted);

  return own.map((table) => {
    const request = toTableRequest(table, naming, {
      definition: views.get(table.key)?.definition,
      keys: keys.get(table.key),
      tags: [...(tags.get(table.key) ?? []), ...(storageTags.get(table.key) ?? [])],
      columnTags: columnTags.get(table.key) ?? [],
    });
    const references = toReferences(request, keys.get(table.key), naming);

    return { fqn: naming.fqn(table.name), request, references };
  });
}

type ReadyChange = ChangedRecord<EntityBody, EntityMemo>;

/** A PUT replaces the columns, so if lakemap knows none, it sends back those that the server has. */
async function withServerState(
  session: OpenMetadataSession,
  change: ChangedRecord<TableBody, EntityMemo>,
): Promise<ReadyChange> {
  const { fqn, request } = change.body;

  // Include deleted tables, since the PUT restores them.
  const path = byName('tables', fqn, 'fields=columns&include=all');
  const readColumns = async (): Promise<ColumnBody[]> =>
    (await session.api.find(path, withColumns))?.columns ?? [];

  const columns = request.columns ?? (session.isNew(fqn) ? [] : await readColumns());
  const constraints = await constraintsOf(session, change.body);
  const tableConstraints = constraints.length > 0 ? constraints : undefined;

  const whole = withSourceHash({ ...request, columns, tableConstraints }, change);
  const older = { ...whole, columns: withBrackets(columns) };
  const fallback = JSON.stringify(older) === JSON.stringify(whole) ? undefined : older;

  return { ...change, body: { fqn, request: whole, own: request, fallback } };
}

/**
 * Version 1.13 stores a view's new text only if another field changes too, so updates carry a hash.
 * Later versions skip a write with a known hash, so a write that restores a view carries none.
 */
function withSourceHash(
  request: TableRequest,
  { earlier, hasReturned }: ChangedRecord<TableBody, EntityMemo>,
): TableRequest & { sourceHash?: string } {
  const isUpdateOfView = earlier && !hasReturned && request.tableType.endsWith('View');

  return isUpdateOfView ? { ...request, sourceHash: md5(JSON.stringify(request)) } : request;
}

async function constraintsOf(
  session: OpenMetadataSession,
  { request, references }: KeysBody,
): Promise<Constraint[]> {
  const constraints = [...(request.tableConstraints ?? [])];

  for (const reference of references) {
    const parent = await session.find({ type: 'table', fqn: reference.parent.fqn });
    const foreignKey = toForeignKey(reference, parent);

    if (foreignKey) constraints.push(foreignKey);
  }

  return constraints;
}
