import { sum } from 'es-toolkit/math';
import type { Pass } from '../../../engine/checkpoint-loop.js';
import { before } from '../../../engine/runs.js';
import { LakemapError } from '../../../model/errors.js';
import type { Table } from '../../../model/inventory.js';
import type { Observation } from '../../../model/lineage.js';
import { quotaWarning } from '../../../model/lineage-quota.js';
import { isHiveCatalog, keyOf } from '../../../model/names.js';
import { type Note, warning } from '../../../model/notes.js';
import type { Page } from '../../../model/reads.js';
import { isoTime } from '../../../model/time.js';
import { closeAll } from '../../../store/versions.js';
import { counted, formatCount } from '../../../text/phrases.js';
import { inventoryOf, putRecords } from '../../inventory/store/put-records.js';
import { listOwnTables, readRecordsOf } from '../../inventory/store/records.js';
import {
  addApiReports,
  askLineage,
  columnsToAsk,
  type LineageApiRead,
  type LineageApiResult,
} from './ask-lineage.js';
import { LineageMeter } from './lineage-meter.js';

/** Each table can cost hundreds of calls, so they are committed a few at a time. */
const TABLES_PER_PAGE = 50;

const BOOKMARK = { catalog: '' };

/** A range of table keys, which excludes `after` and includes `upTo`. */
interface Lap {
  after: string;
  upTo?: string;
}

/**
 * Asks the lineage API about each of a source's tables. If the quota runs out, the next run starts
 * from a bookmark, and then wraps round to the tables before it unless it reads only what was
 * missed. The cursor is the lap and the key of the last table done.
 */
export function sweepPass(apiRead: LineageApiRead, onlyMissed: boolean): Pass<Observation> {
  const { step, source } = apiRead;

  return {
    async *read(after) {
      const bookmarks = await readRecordsOf(before(step.view), 'lineage_bookmark', BOOKMARK);
      const mark = bookmarks.find((each) => each.source === source.id)?.content.key ?? '';

      const laps: Lap[] = [{ after: mark }];
      if (mark !== '' && !onlyMissed) laps.push({ after: '', upTo: mark });

      if (after === undefined) {
        yield { items: [], cursor: ['0', mark], notes: await estimate(apiRead, laps) };
      }

      const [current = '0', key = mark] = after ?? [];

      for (const [index, lap] of laps.entries()) {
        if (index > Number(current)) yield* sweep(apiRead, index, lap);
        if (index === Number(current)) yield* sweep(apiRead, index, { ...lap, after: key });
      }
    },

    async save(transaction, observations, { cursor: [, key = ''] }) {
      await addApiReports(transaction, source, observations);
      await putRecords(transaction, source.id, [
        { kind: 'lineage_bookmark', name: BOOKMARK, content: { key } },
      ]);
    },

    finish: (transaction) => closeAll(transaction, inventoryOf(source.id, 'lineage_bookmark')),
  };
}

async function* sweep(
  apiRead: LineageApiRead,
  index: number,
  lap: Lap,
): AsyncGenerator<Page<Observation>> {
  for await (const tables of tablesIn(apiRead, lap)) {
    const { observations, notes, done, short } = await askLineage(apiRead, tables);
    const last = tables[done - 1];

    if (last) yield { items: observations, notes, cursor: [String(index), keyOf(last.name)] };
    if (short) throw await outOfQuota(apiRead, short);
  }
}

/**
 * Skips Hive tables, which the API does not know, and foreign tables, which cannot be written to.
 * Reads of either kind still show in the reply about the table that reads them.
 */
async function* tablesIn(
  { step, source }: LineageApiRead,
  { after, upTo }: Lap,
): AsyncGenerator<Table[]> {
  const search = { source: source.id, pageSize: TABLES_PER_PAGE };

  for await (const { items } of listOwnTables(step.view, search, [after, source.id])) {
    const inLap = items.filter(({ name }) => upTo === undefined || isAtOrBefore(keyOf(name), upTo));

    yield inLap.filter(({ name, type }) => type !== 'FOREIGN' && !isHiveCatalog(name.catalog));

    if (inLap.length < items.length) return;
  }
}

/** Compares keys by their bytes, as the store does. */
function isAtOrBefore(key: string, other: string): boolean {
  return Buffer.compare(Buffer.from(key), Buffer.from(other)) <= 0;
}

/** The estimate for columns is an upper bound, as it is not known which tables have upstreams. */
async function estimate(apiRead: LineageApiRead, laps: Lap[]): Promise<Note[]> {
  const { step, includeColumns } = apiRead;
  const { limits } = apiRead.api;
  const calls = { tables: 0, columns: 0 };

  for (const lap of laps) {
    for await (const tables of tablesIn(apiRead, lap)) {
      calls.tables += tables.length;
      if (includeColumns)
        calls.columns += sum(tables.map((table) => columnsToAsk(table, limits).length));

      await step.yieldIfDue();
    }
  }

  const meter = new LineageMeter(step, limits);

  const problem =
    quotaWarning('tables', calls.tables, limits.quota, await meter.left('tables')) ??
    quotaWarning('columns', calls.columns, limits.quota, await meter.left('columns'));

  const plan = limits.waitsForQuota
    ? 'The run waits whenever it is used up.'
    : 'The run stops asking if it is used up, and the next goes on from there.';

  await step.report(
    problem ??
      `Lineage over REST needs ${counted(calls.tables, 'call')} for tables, and up to ${formatCount(calls.columns)} for columns.`,
  );

  const cure = 'The system tables need no calls: `lakemap doctor` prints their grants.';

  return problem === undefined ? [] : [warning('lineage_quota', `${problem} ${plan} ${cure}`)];
}

async function outOfQuota(
  { step, api: { limits } }: LineageApiRead,
  { meter, calls }: NonNullable<LineageApiResult['short']>,
): Promise<LakemapError> {
  const time = await new LineageMeter(step, limits).whenLeft(meter, calls);
  const usedUp = `The lineage API's quota for ${meter} is used up until ${isoTime(time)}.`;

  if (!limits.waitsForQuota) {
    return new LakemapError(
      'denied',
      `${usedUp} What was read so far is kept. After that time, \`lakemap harvest --resume\` goes on from here. To wait instead, set lineage_api_quota.wait.`,
    );
  }

  // A wait of many hours is no failure, so it must not use up the step's attempts.
  await step.write(async () => {});

  return new LakemapError('busy', usedUp, { retryAfterMs: time - Date.now() });
}
