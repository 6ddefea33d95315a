import { commitOnce, completePass } from '../../engine/checkpoint-loop.js';
import { type Increment, incrementOf } from '../../engine/increments.js';
import type { ScopeOutcome } from '../../engine/scopes.js';
import type { SourceRunState } from '../../engine/source-run-state.js';
import type { Step } from '../../engine/step.js';
import { ALL_KEYS } from '../../model/reads.js';
import { startOfDay } from '../../model/time.js';
import { closeAll, undo } from '../../store/versions.js';
import { forAllFacts } from '../lineage/observations.js';
import { expiryPass } from '../lineage/passes/observations.js';
import { replaceDays } from '../lineage/replace-days.js';
import type { Reporter } from '../lineage/store/observations.js';

/** Stores the reads that lineage misses. If the log cannot be read, the earlier ones are kept. */
export async function readAuditLog(step: Step, runState: SourceRunState): Promise<void> {
  const { source, probe } = runState;
  const reporter: Reporter = { source: source.id, origin: 'audit_log' };
  const increment = await incrementOf(step.view, runState, 'audit_log', probe.window.firstDay);

  const probed = runState.outcomeOf('audit_log');
  const reason =
    probed.state === 'read' ? await readWindow(step, runState, reporter, increment) : undefined;
  const outcome: ScopeOutcome = reason ? { ...probed, state: 'degraded', reason } : probed;

  await commitOnce(step, { name: 'audit outcome', source: source.id }, async (transaction) => {
    const reads = { table: 'observation', ...reporter } as const;

    if (reason) await undo(transaction, reads);
    if (outcome.state === 'absent' || outcome.state === 'off') await closeAll(transaction, reads);
    if (outcome.state !== 'degraded' && outcome.state !== 'unread')
      await increment.complete(transaction);

    await runState.record(transaction, [outcome]);
  });
}

async function readWindow(
  step: Step,
  runState: SourceRunState,
  reporter: Reporter,
  { firstDay, firstDayHeld }: Increment,
): Promise<string | undefined> {
  const start = Math.max(...[firstDay, firstDayHeld('audit')].filter(Boolean).map(startOfDay));

  const problem = await step.reading(runState.source, (reader) =>
    replaceDays(
      { step, runState, reader },
      {
        reporter,
        observations: reader.auditLog,
        kinds: ['activity'],
        ranges: [ALL_KEYS],
        firstDay,
        reread: forAllFacts((time: number) => time >= start),
      },
    ),
  );
  if (problem !== undefined) return problem;

  const expiryTimes = forAllFacts(startOfDay(runState.probe.window.firstDay));

  await completePass(step, {
    ...expiryPass(step.view, reporter, expiryTimes, 'whole'),
    name: `expiry of ${reporter.origin}`,
    source: reporter.source,
  });

  return undefined;
}
