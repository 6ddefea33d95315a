import { commitOnce, isPassDone } from '../../engine/checkpoint-loop.js';
import { readSettings } from '../../engine/run-settings.js';
import { committedView, getRun, kindOf } from '../../engine/runs.js';
import type { Step } from '../../engine/step.js';
import { ALERT_KINDS, type AlertKind } from '../../model/alerts.js';
import type { RunPair } from '../changes/run-pair.js';
import type { SensitiveTags } from '../exposure/sensitive-tags.js';
import { type Alert, alertsFor } from './alert.js';
import { findBreakingChanges } from './breaking-changes.js';
import { findNewExposures } from './new-exposures.js';
import { findNewStalls } from './new-stalls.js';
import { putUnsentAlerts } from './store.js';
import { findWiderAccess } from './wider-access.js';

const FINDERS: Record<AlertKind, (runs: RunPair, tags: SensitiveTags) => Promise<Alert[]>> = {
  exposure: findNewExposures,
  wider_access: findWiderAccess,
  breaking_change: findBreakingChanges,
  stalled: findNewStalls,
};

/**
 * Stores what is new since the last committed run, to be sent once this one commits. Each run is
 * compared with the one before it exactly once, so nothing is found twice or skipped.
 */
export async function findAlerts(step: Step): Promise<void> {
  const { view } = step;
  const rules = step.context.config.alerts;
  if (rules.length === 0) return;

  const task = { name: 'alerts', source: '' };
  const from = await committedView(view.db);
  const isNews = from.run > 0 && kindOf(await getRun(view)) === 'harvest';
  if (!isNews || (await isPassDone(step, task))) return;

  const { sensitive_tags } = await readSettings(view);
  const runs = { from, to: view, includes: () => true, pause: () => step.yieldIfDue() };
  const found: Alert[][] = [];

  for (const kind of ALERT_KINDS) {
    if (rules.some(({ on }) => on.includes(kind)))
      found.push(await FINDERS[kind](runs, sensitive_tags));
  }

  const alerts = alertsFor(rules, found.flat());

  await commitOnce(step, task, async ({ db, run }) => {
    if (alerts.length > 0) await putUnsentAlerts(db, { run, alerts, sentTo: [], error: null });
  });
}
