import { sql } from 'kysely';
import { addDays, type Day } from '../../model/time.js';
import type { Coverage, DaySummary, QueryDay, TableDay } from '../../model/usage.js';
import { pagesOf, whereIn } from '../../store/batches.js';
import type { Partition } from '../../store/partitions.js';
import type { Tables, View } from '../../store/schema.js';
import { closeUnseen, type NewVersion, putVersions } from '../../store/versions.js';
import { contentOf, visible } from '../../store/visible.js';
import { digest } from '../../text/digest.js';

interface Contents {
  table: TableDay;
  query: QueryDay;
  day: DaySummary;
  coverage: Coverage;
}

type Kind = Tables['usage']['kind'];

const SUBJECTS_PER_PAGE = 500;

const DAY_OF_ROW = sql<Day>`substr(key, 1, 10)`;

function usageOf(source: string): Partition<'usage'> {
  return { table: 'usage', source };
}

/** Closes the usage that this run has not put again, except on the kept days. Keys start with their day. */
export async function closeUsageExcept(view: View, source: string, kept: Day[]): Promise<void> {
  let keysFrom = '';

  for (const day of kept.toSorted()) {
    if (keysFrom !== day)
      await closeUnseen(view, { ...usageOf(source), keysFrom, keysBefore: day });

    keysFrom = addDays(day, 1);
  }

  await closeUnseen(view, { ...usageOf(source), keysFrom });
}

/** Replaces a day's queries with what `change` returns for them. */
export async function changeQueriesOn(
  view: View,
  source: string,
  day: Day,
  change: (queries: QueryDay[]) => Promise<QueryDay[]>,
): Promise<void> {
  const partition = {
    ...usageOf(source),
    kind: 'query',
    keysFrom: day,
    keysBefore: addDays(day, 1),
  };

  const rows = await visible(view, 'usage')
    .select('body')
    .where((row) => row.and({ source, kind: 'query' }))
    .where('key', '>=', partition.keysFrom)
    .where('key', '<', partition.keysBefore)
    .execute();

  const queries = await change(rows.map(contentOf<QueryDay>));

  await putVersions(
    view,
    partition,
    queries.map((query) => toRow(source, 'query', query.query, query)),
  );
  await closeUnseen(view, partition);
}

export function putUsage(
  view: View,
  source: string,
  summary: DaySummary,
  tables: ReadonlyMap<string, TableDay>,
  queries: QueryDay[],
): Promise<void> {
  return putVersions(view, usageOf(source), [
    ...[...tables].map(([key, day]) => toRow(source, 'table', key, day)),
    ...queries.map((day) => toRow(source, 'query', day.query, day)),
    toRow(source, 'day', source, summary),
  ]);
}

export function putCoverage(view: View, source: string, content: Coverage): Promise<void> {
  const columns = { source, subject: source, reads: 0, statement_id: null };

  return putVersions(view, usageOf(source), [
    { key: 'coverage', content, kind: 'coverage', ...columns },
  ]);
}

/** What every source has on some tables, queries or sources, oldest day first. */
export async function readUsageOf<Of extends Kind>(
  view: View,
  kind: Of,
  subjects: Iterable<string>,
  exceptOn: Day[] = [],
): Promise<{ source: string; subject: string; content: Contents[Of] }[]> {
  const usage = visible(view, 'usage')
    .select(['source', 'subject', 'body'])
    .where('kind', '=', kind as Kind)
    .$if(exceptOn.length > 0, (query) => query.where(DAY_OF_ROW, 'not in', exceptOn))
    .orderBy('subject')
    .orderBy('key')
    .orderBy('source');

  const rows = await whereIn(usage, 'subject', subjects);

  return rows.map(({ body, ...row }) => ({ ...row, content: JSON.parse(body) as Contents[Of] }));
}

/** The days whose counts have changed after a run. A day's summary changes with any table that it names, so it is ignored. */
export async function daysChangedSince(
  { db }: View,
  source: string,
  run: number,
): Promise<Set<Day>> {
  const rows = await db
    .selectFrom('usage')
    .select(DAY_OF_ROW.as('day'))
    .distinct()
    .where('source', '=', source)
    .where('kind', 'in', ['table', 'query'])
    .where((row) => row('opened_run', '>', run).or('closed_run', '>', run))
    .execute();

  return new Set(rows.map(({ day }) => day));
}

/** What one source has on some queries, each on one day. */
export function readQueryDays(
  view: View,
  source: string,
  wanted: Pick<QueryDay, 'day' | 'query'>[],
): Promise<QueryDay[]> {
  return readOwn(
    view,
    source,
    wanted.map(({ day, query }) => dayKey(day, 'query', query)),
  );
}

/** Goes by key, which leaves out the summaries that the source has taken over and not yet closed. */
export function readSummaries(view: View, source: string, days: Day[]): Promise<DaySummary[]> {
  return readOwn(
    view,
    source,
    days.map((day) => dayKey(day, 'day', source)),
  );
}

async function readOwn<Content>(view: View, source: string, keys: string[]): Promise<Content[]> {
  const usage = visible(view, 'usage').select(['source', 'body']).orderBy('key');
  const rows = await whereIn(usage, 'key', new Set(keys));

  return rows.filter((row) => row.source === source).map(contentOf<Content>);
}

/** The fingerprint of every query, or the key of every table that was read, a page at a time. */
export async function* listSubjects(
  view: View,
  kind: 'table' | 'query',
  after = '',
): AsyncGenerator<string[]> {
  const subjects = visible(view, 'usage')
    .select('subject')
    .distinct()
    .where('kind', '=', kind)
    .$if(kind === 'table', (query) => query.where('reads', '>', 0));

  for await (const { rows } of pagesOf(subjects, { subject: after }, SUBJECTS_PER_PAGE))
    yield rows.map((row) => row.subject);
}

function toRow(
  source: string,
  kind: Kind,
  subject: string,
  content: TableDay | QueryDay | DaySummary,
): NewVersion<'usage'> {
  return {
    key: dayKey(content.day, kind, subject),
    content,
    source,
    kind,
    subject,
    reads: 'reads' in content ? content.reads : 0,
    statement_id: 'statementId' in content ? content.statementId : null,
  };
}

function dayKey(day: Day, kind: Kind, subject: string): string {
  return `${day} ${digest(kind + subject)}`;
}
