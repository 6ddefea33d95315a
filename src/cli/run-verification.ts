import type { Config } from '../config/config.js';
import { expectationOf } from '../engine/expectation.js';
import type { VerifyOptions } from '../features/verify/plan-verification.js';
import {
  countPairs,
  listResults,
  readVerification,
} from '../features/verify/verification-store.js';
import type { Db } from '../store/schema.js';
import { counted, formatCount } from '../text/phrases.js';
import { type ForegroundSession, inForeground, runInThisProcess } from './foreground.js';
import { EXIT, type ExitCode, type Invocation } from './invocation.js';
import { printList } from './output/results.js';
import { overBudget, ROW_CHECKS } from './output/verify-text.js';

const PROGRESS_INTERVAL_MS = 5000;

/** Runs the workflow in this process, and prints its results. */
export function runVerification(
  cli: Invocation,
  config: Config,
  options: VerifyOptions,
): Promise<ExitCode> {
  return inForeground(cli, config, (session) => compare(session, options));
}

async function compare(session: ForegroundSession, options: VerifyOptions): Promise<ExitCode> {
  const { cli, context } = session;
  const { db } = context.store;

  const stopReporting = reportProgress(cli, db);
  const ending = await runInThisProcess(session, {
    type: 'verify',
    input: { ...options, expect: expectationOf(context) },
  }).finally(stopReporting);

  const verification = await readVerification(db);
  const own = verification?.holder.workflowId === ending.workflowId ? verification : undefined;
  const results = own ? await listResults(db) : [];

  await printList(cli, [results], ROW_CHECKS);

  if (ending.status !== 'complete') {
    cli.remark(`${ending.reason}${own ? ' The same command goes on from where it stopped.' : ''}`);

    return ending.status === 'skipped' ? EXIT.skipped : EXIT.failed;
  }

  if (own?.overBudget) cli.remark(overBudget(own.overBudget));

  const isPartial = own?.overBudget || results.some(({ result }) => result === 'unknown');

  return isPartial ? EXIT.partial : EXIT.complete;
}

/** Says on stderr how far it has come, whenever that has changed. Call the result to stop. */
function reportProgress(cli: Invocation, db: Db): () => void {
  let lastDone: number | undefined;

  const report = async (): Promise<void> => {
    if ((await readVerification(db))?.status !== 'running') return;

    const { done, total } = await countPairs(db);
    if (done !== lastDone) cli.remark(`Done ${formatCount(done)} of ${counted(total, 'pair')}.`);

    lastDone = done;
  };

  // If the store is briefly unavailable, the workflow reports it.
  const timer = setInterval(() => report().catch(() => {}), PROGRESS_INTERVAL_MS);

  return () => clearInterval(timer);
}
