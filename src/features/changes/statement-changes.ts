import { uniqBy } from 'es-toolkit/array';
import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { consumerKey, isNamed } from '../../model/consumers.js';
import { fingerprint } from '../../sql/mask.js';
import { readByKey } from '../../store/visible.js';
import { compareText } from '../../text/phrases.js';
import { ReportedConsumer, toReportedConsumer } from '../consumers/consumer-report.js';
import { readConsumerNames } from '../consumers/names.js';
import { type EdgeStatement, readStatementHistory } from '../lineage/store/edge-statements.js';
import { readStatements } from '../lineage/store/statements.js';
import { type RunPair, sideBySide } from './run-pair.js';
import { excerptsOf, SqlExcerpts } from './sql-excerpts.js';
import { touchedStatements } from './store.js';

export const StatementChange = z.object({
  table: z.string().describe('The table that it writes.'),
  by: ReportedConsumer.or(z.null()),
  from: z.string().describe('With its literals masked.'),
  to: z.string(),
  excerpts: SqlExcerpts,
});

export type StatementChange = z.infer<typeof StatementChange>;

type Versions = Record<'earlier' | 'later', EdgeStatement>;

/** The statements that write tables and have changed in more than their literals. */
export async function diffStatements(runs: RunPair): Promise<StatementChange[]> {
  const pairs = await readVersions(runs);

  const texts = await readStatements(
    runs.to.db,
    pairs.flatMap(({ earlier, later }) => [earlier.statementId, later.statementId]),
  );
  const names = await readConsumerNames(
    runs.to,
    pairs.flatMap(({ later }) => later.writer ?? []),
  );

  const changed: StatementChange[] = [];

  for (const { earlier, later } of pairs) {
    const [from = '', to = ''] = [earlier, later].map(({ statementId }) => texts.get(statementId));
    const excerpts = fingerprint(from) !== fingerprint(to) && excerptsOf(from, to);

    const { target: table, writer } = later;
    const by =
      writer && isNamed(writer)
        ? toReportedConsumer({ ...writer, user: null, lastSeen: null }, names)
        : null;

    if (excerpts) changed.push({ table, by, from, to, excerpts });
    await runs.pause();
  }

  return changed.sort((a, b) => compareText(a.table, b.table) || compareText(a.to, b.to));
}

/** Where two writers take turns, each one's statement is compared with its own last one. */
async function readVersions(runs: RunPair): Promise<Versions[]> {
  const changed = new Map<string, Versions>();

  for await (const [earlier, later, key] of sideBySide(
    runs,
    await touchedStatements(runs),
    (view, keys) => readByKey<EdgeStatement>(view, 'edge_statement', keys),
  )) {
    if (earlier && later && runs.includes(later.target.toLowerCase()))
      changed.set(key, { earlier, later });
  }

  const history = groupBy(
    await readStatementHistory(runs.from, [...changed.keys()]),
    ({ key }) => key,
  );

  const pairs = [...changed].map(([key, { earlier, later }]) => ({
    earlier: history.get(key)?.findLast((each) => writerOf(each) === writerOf(later)) ?? earlier,
    later,
  }));

  // A statement has an edge for each table that it reads.
  return uniqBy(
    pairs.filter(({ earlier, later }) => earlier.statementId !== later.statementId),
    ({ earlier, later }) => [later.target, earlier.statementId, later.statementId].join('\0'),
  );
}

function writerOf({ writer }: EdgeStatement): string | null {
  return writer && consumerKey(writer);
}
