import { digest } from '../model/digest.js';
import type { Coverage, QueryDay, TableDay } from '../model/usage.js';
import { inBatches, walk } from './batches.js';
import type { Tables, View } from './schema.js';
import { type NewVersion, type Partition, putVersions, visibleAt } from './versions.js';

interface Contents {
  table: TableDay;
  query: QueryDay;
  coverage: Coverage;
}

type Kind = Tables['usage']['kind'];

const SUBJECTS_PER_PAGE = 500;

export function usageOf(source: string): Partition<'usage'> {
  return { table: 'usage', source };
}

export function putUsage(
  view: View,
  source: string,
  { tables, queries }: { tables: ReadonlyMap<string, TableDay>; queries: QueryDay[] },
): Promise<void> {
  const row = (kind: Kind, subject: string, content: TableDay | QueryDay): NewVersion<'usage'> => ({
    key: `${content.day} ${digest(kind + subject)}`,
    content,
    source,
    kind,
    subject,
    reads: 'reads' in content ? content.reads : 0,
    statement_id: 'statementId' in content ? content.statementId : null,
  });

  return putVersions(view, usageOf(source), [
    ...[...tables].map(([key, day]) => row('table', key, day)),
    ...queries.map((day) => row('query', day.query, day)),
  ]);
}

export function putCoverage(view: View, source: string, content: Coverage): Promise<void> {
  return putVersions(view, usageOf(source), [
    {
      key: 'coverage',
      content,
      source,
      kind: 'coverage',
      subject: source,
      reads: 0,
      statement_id: null,
    },
  ]);
}

/** What every source has on some tables, queries or sources, oldest day first. */
export async function readUsageOf<Of extends Kind>(
  { db, run }: View,
  kind: Of,
  subjects: Iterable<string>,
): Promise<{ subject: string; content: Contents[Of] }[]> {
  const rows = await inBatches(subjects, (batch) =>
    db
      .selectFrom('usage')
      .select(['subject', 'body'])
      .where('kind', '=', kind as Kind)
      .where('subject', 'in', batch)
      .where(visibleAt(run))
      .orderBy('subject')
      .orderBy('key')
      .orderBy('source')
      .execute(),
  );

  return rows.map(({ subject, body }) => ({ subject, content: JSON.parse(body) as Contents[Of] }));
}

/** The fingerprint of every query, or the key of every table that was read, a page at a time. */
export async function* listSubjects(
  { db, run }: View,
  kind: 'table' | 'query',
): AsyncGenerator<string[]> {
  const fetchAfter = (subject: string): Promise<{ subject: string }[]> =>
    db
      .selectFrom('usage')
      .select('subject')
      .distinct()
      .where('kind', '=', kind)
      .where('subject', '>', subject)
      .$if(kind === 'table', (query) => query.where('reads', '>', 0))
      .where(visibleAt(run))
      .orderBy('subject')
      .limit(SUBJECTS_PER_PAGE)
      .execute();

  for await (const { rows } of walk('', fetchAfter, (row) => row.subject)) {
    yield rows.map((row) => row.subject);
  }
}
