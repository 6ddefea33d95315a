import { commitRun as commit, failRun as fail } from '../src/engine/close-run.js';
import { refuseForeignRun } from '../src/engine/expectation.js';
import { reportRun, toRunResult } from '../src/features/runs/run-report.js';
import type { RunResult } from '../src/model/run.js';
import { sendUnsentAlerts } from '../src/monitoring/send-alerts.js';
import { postRun } from '../src/monitoring/webhook.js';
import { shortActivity } from './adapter.js';
import type { Dependencies, RunInput } from './dependencies.js';

export function commitRun(dependencies: Dependencies, { lease }: RunInput): Promise<RunResult> {
  const { context, log } = dependencies;

  return shortActivity(dependencies, async () => {
    refuseForeignRun(context, lease);
    await commit(context, lease);

    const result = toRunResult(await reportRun({ db: context.store.db, run: lease.run }));
    log[result.status === 'complete' ? 'info' : 'warn'](result, `Run ${result.status}`);

    return result;
  });
}

/** Any config's worker may fail a run, since a mismatch of configs is often why it failed. */
export function failRun(
  dependencies: Dependencies,
  { lease, reason }: RunInput & { reason: string },
): Promise<{ wasOurs: boolean }> {
  const { context, log } = dependencies;

  return shortActivity(dependencies, async () => {
    refuseForeignRun(context, { storeId: lease.storeId });

    const wasOurs = await fail(context, lease, reason);
    if (wasOurs) log.error({ run: lease.run, reason }, 'Run failed');

    return { wasOurs };
  });
}

export function sendAlerts(dependencies: Dependencies, { lease }: RunInput): Promise<void> {
  return shortActivity(dependencies, () => {
    refuseForeignRun(dependencies.context, { storeId: lease.storeId });

    // Without rules, it would take the alerts for unwanted and delete them.
    return dependencies.context.config.alerts.length > 0
      ? sendUnsentAlerts(dependencies.context)
      : Promise.resolve();
  });
}

export function notify(dependencies: Dependencies, { lease }: RunInput): Promise<void> {
  const { config, store } = dependencies.context;

  return shortActivity(dependencies, async () => {
    if (config.webhookUrl === undefined) return;

    refuseForeignRun(dependencies.context, { storeId: lease.storeId });
    const report = await reportRun({ db: store.db, run: lease.run });

    // A failed run may have been picked up since.
    if ([report, ...report.sinks].some(({ status }) => status === 'partial' || status === 'failed'))
      await postRun(config.webhookUrl, config, report);
  });
}
