import { type Attempt, Progress } from '../../engine/progress.js';
import { committedView } from '../../engine/runs.js';
import type { WorkerContext } from '../../engine/worker-context.js';
import { parseTableName } from '../../model/names.js';
import type { ReadWatcher } from '../../model/reads.js';
import type { RowComparison } from '../../model/row-comparison.js';
import type { Holder } from '../../model/run.js';
import type { Db } from '../../store/schema.js';
import { toRowCheck } from './judge-counts.js';
import { putOwnScan } from './own-scans.js';
import { putRowCheck, type RowCheck, readRowCheck, withoutLapsed } from './row-checks.js';
import { nextPair, putResult, type QueuedPair, writeAsHolder } from './verification-store.js';

/** Compares one pair at a time and commits each, so a retry repeats at most one. */
export async function comparePairs(
  context: WorkerContext,
  holder: Holder,
  attempt: Attempt,
): Promise<void> {
  const { db } = context.store;
  const progress = new Progress(attempt);

  // A workflow that has been replaced must not begin to scan its successor's pairs.
  await writeAsHolder(db, holder, async () => {});

  for (let pair = await nextPair(db, -1); pair; pair = await nextPair(db, pair.position)) {
    const { position } = pair;
    const beganAt = Date.now();

    const check = toRowCheck(pair, await compare(context, pair, progress.watcher), beganAt);
    const isNews = check.result !== 'unknown' || !(await hasValidAnswer(db, check));

    await writeAsHolder(db, holder, async (transaction) => {
      await putResult(transaction, position, check);
      if (isNews) await putRowCheck(transaction, check);
    });
    await progress.advance();
  }
}

async function compare(
  { config, sources, store }: WorkerContext,
  pair: QueuedPair,
  watcher: ReadWatcher,
): Promise<RowComparison> {
  const source = config.sources.find(({ id }) => id === pair.source);
  const [copy, keeper] = [pair.table, pair.keeper].map(parseTableName);

  const comparison =
    source &&
    copy &&
    keeper &&
    (await sources.compareRows(
      source,
      { copy, keeper, renames: pair.renames, recordScan: (scan) => putOwnScan(store.db, scan) },
      watcher,
    ));

  return (
    comparison ?? { problem: `This config has no source ${pair.source} with a SQL warehouse.` }
  );
}

/** Failing to compare two tables again does not undo what was found while they are unchanged. */
async function hasValidAnswer(db: Db, failed: RowCheck): Promise<boolean> {
  const earlier = await readRowCheck(db, failed);
  if (earlier === undefined || earlier.result === 'unknown' || failed.rows !== null) return false;

  return (await withoutLapsed(await committedView(db), [earlier])).length > 0;
}
