import { USUAL_APP_PORT } from '../config/top-level-keys.js';
import type { WorkerContext } from '../engine/worker-context.js';
import { alertsFor } from '../features/alerts/alert.js';
import { deleteUnsentAlerts, listUnsentAlerts, putUnsentAlerts } from '../features/alerts/store.js';
import { groupBy } from '../model/collections.js';
import { isKind, messageOf } from '../model/errors.js';
import { digest } from '../text/digest.js';
import { alertMessage } from './alert-message.js';
import { postToWebhook } from './webhook.js';

/** Sends each webhook one message for each run whose alerts it has not had. One that fails holds up no other. */
export async function sendUnsentAlerts({ config, store: { db } }: WorkerContext): Promise<void> {
  const appUrl = config.app.url ?? `http://127.0.0.1:${USUAL_APP_PORT}`;
  const failures = new Map<string, unknown>();

  for (const unsent of await listUnsentAlerts(db)) {
    const { run, sentTo } = unsent;
    let error: string | null = null;

    for (const [url, rules] of groupBy(config.alerts, ({ webhookUrl }) => webhookUrl)) {
      const alerts = sentTo.includes(digest(url)) ? [] : alertsFor(rules, unsent.alerts);
      if (alerts.length === 0) continue;

      const hasCard = new URL(url).hostname !== 'hooks.slack.com';
      const body = alertMessage(alerts, { run, name: config.name, appUrl, hasCard });

      // A later run's message does not overtake an earlier one's.
      if (!failures.has(url))
        await postToWebhook(url, config, body).catch((failure) => failures.set(url, failure));

      if (failures.has(url)) error = config.secrets.redact(messageOf(failures.get(url)));
      else sentTo.push(digest(url));

      await putUnsentAlerts(db, { ...unsent, error });
    }

    if (error === null) await deleteUnsentAlerts({ db, run });
  }

  // The activity is tried again if any of the webhooks may recover.
  const errors = [...failures.values()];
  if (errors.length > 0)
    throw errors.find((each) => isKind(each, 'transient', 'busy')) ?? errors[0];
}
