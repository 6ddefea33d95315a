import { z } from 'zod';
import { readStatements } from '../../../features/lineage/store/statements.js';
import { listSubjects, readUsageOf } from '../../../features/usage/store.js';
import { groupBy } from '../../../model/collections.js';
import { startOfDay } from '../../../model/time.js';
import { sortedUnique } from '../../../text/phrases.js';
import type { ChangedRecord, Receipt, SinkRecord } from '../../sink.js';
import type { SourceView } from '../../source-view.js';
import { byName, identity, type OpenMetadataApi } from '../api.js';
import { putInBulk } from '../bulk.js';
import { md5, quoted } from '../fqn.js';
import { isRefusal, mapOrRefuse } from '../map-or-refuse.js';
import type { Naming } from '../naming.js';
import { type RecordKind, waitingFor } from '../record-kind.js';
import type { OpenMetadataSession } from '../session.js';

interface QueryBody {
  service: string;
  query: string;
  queryDate: number;
  tables: string[];
  usedBy: string[];
  /** Whether the masking settings allow a text that the server already has to stay there. */
  mayStay(sql: string): boolean;
}

/** The FQN of the query sent for a fingerprint. Null until the server has one of its tables. */
type QueryMemo = string | null;

interface Draft {
  fqn: string;
  /** The query's id, if the server already has it. */
  id: string | undefined;
  request: Omit<QueryBody, 'tables' | 'usedBy' | 'mayStay'> & {
    queryUsedIn: { id: string; type: 'table' }[];
    usedBy: string[] | undefined;
  };
  receipt: Receipt<QueryMemo>;
}

const storedQuery = identity.extend({ query: z.string() });

/**
 * One query for each fingerprint. The first text sent is kept, because literals change daily and
 * each new text would be a new entity. The query then only gains tables and users, unless the
 * source's masking becomes stricter.
 */
export const queries: RecordKind<QueryBody, QueryMemo> = {
  name: 'queries',

  async *read(sourceView, naming, after) {
    for await (const fingerprints of listSubjects(sourceView.view, 'query', after?.[0])) {
      yield {
        items: await describe(sourceView, naming, fingerprints),
        cursor: fingerprints.slice(-1),
      };
    }
  },

  async send(session, changes) {
    const drafts = await mapOrRefuse(changes, (change) => draft(session, change));
    const isDue = (item: (typeof drafts)[number]): item is Draft =>
      !isRefusal(item) && item.request.queryUsedIn.length > 0;

    const unknown = drafts.filter(isDue).filter(({ id }) => id === undefined);
    const accepted = await putInBulk(session, 'queries', unknown);

    return mapOrRefuse(drafts, async (item) => {
      if (isDue(item) && !accepted.has(item.fqn)) await sendSingly(session, item);

      return isRefusal(item) ? item : item.receipt;
    });
  },

  async eraseSql(session, fqn, sourceView) {
    const sent = await findQuery(session, fqn);
    if (sent && sourceView.keepsStatement(sent.query)) return fqn;

    await deleteQuery(session.api, fqn);

    return null;
  },
};

async function describe(
  sourceView: SourceView,
  naming: Naming,
  fingerprints: string[],
): Promise<SinkRecord<QueryBody>[]> {
  const rows = (await readUsageOf(sourceView.view, 'query', fingerprints)).map(
    (row) => row.content,
  );
  const known = await sourceView.findTables(rows.flatMap(({ tables }) => tables));

  const histories = groupBy(rows, ({ query }) => query);
  const latestIds = [...histories.values()].flatMap((days) => days.at(-1)?.statementId ?? []);
  const texts = await readStatements(sourceView.view.db, latestIds);

  return [...histories].flatMap(([fingerprint, days]) => {
    const keys = sortedUnique(days.flatMap(({ tables }) => tables));
    const touched = keys.flatMap((key) => known.get(key) ?? []);

    const [first, latest] = [touched[0], days.at(-1)];
    const query = texts.get(latest?.statementId ?? '');
    const isOwn = touched.some(({ sources }) => sources.includes(sourceView.source.id));
    if (!first || !latest || !query || !isOwn) return [];

    const essence = {
      service: quoted(naming.database(first.name.catalog).service.name),
      tables: touched.map(({ name }) => naming.fqn(name)),
      usedBy: sortedUnique(days.flatMap(({ popularity }) => Object.keys(popularity?.users ?? {}))),
    };
    const mayStay = (sql: string): boolean => sourceView.keepsStatement(sql);
    const body = { ...essence, query, queryDate: startOfDay(latest.day), mayStay };

    return { key: `query ${fingerprint}`, body, essence: [essence, sourceView.masking] };
  });
}

async function draft(
  session: OpenMetadataSession,
  { body, earlier = null, isMaskedFurther }: ChangedRecord<QueryBody, QueryMemo>,
): Promise<Draft> {
  const { tables, usedBy, mayStay, ...rest } = body;
  const queryUsedIn: Draft['request']['queryUsedIn'] = [];

  for (const table of tables) {
    const found = await session.find({ type: 'table', fqn: table });
    if (found) queryUsedIn.push({ id: found.id, type: 'table' });
  }

  const byText = `${rest.service}.${md5(rest.query)}`;

  const sent = await findQuery(session, earlier);
  const isOutdated =
    sent !== undefined && isMaskedFurther && sent.query !== rest.query && !mayStay(sent.query);
  if (isOutdated) await deleteQuery(session.api, sent.fullyQualifiedName);

  // Another tool may have sent the same text, and a PUT would replace its tables and users.
  const existing = sent && !isOutdated ? sent : await findQuery(session, byText);
  const fqn = existing?.fullyQualifiedName ?? byText;

  return {
    fqn,
    id: existing?.id,
    request: { ...rest, queryUsedIn, usedBy: usedBy.length > 0 ? usedBy : undefined },
    receipt: {
      accepted: queryUsedIn.length > 0 ? fqn : earlier,
      waiting: queryUsedIn.length < tables.length ? waitingFor('query record') : undefined,
    },
  };
}

async function findQuery(
  session: OpenMetadataSession,
  fqn: string | null,
): Promise<z.output<typeof storedQuery> | undefined> {
  return fqn === null || session.isNew(fqn)
    ? undefined
    : session.api.find(byName('queries', fqn), storedQuery);
}

/** A hard delete, because an edited query would keep its old text in its version history. */
async function deleteQuery(api: OpenMetadataApi, fqn: string): Promise<void> {
  await api.write('DELETE', byName('queries', fqn, 'hardDelete=true'), undefined, [404]);
}

/** A query's text is unique across services, so a 409 means that it exists, perhaps in another. */
async function sendSingly(
  { api }: OpenMetadataSession,
  { fqn, id, request }: Draft,
): Promise<void> {
  if (id === undefined && (await api.write('PUT', '/queries', request, [409])).status !== 409)
    return;

  const found = id ?? (await api.find(byName('queries', fqn), identity))?.id;
  if (found === undefined) return;

  await api.write('PUT', `/queries/${found}/usage`, request.queryUsedIn);
  if (request.usedBy) await api.write('PUT', `/queries/${found}/usedBy`, request.usedBy);
}
