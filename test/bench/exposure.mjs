import { join } from 'node:path';
import { ALERT_KINDS } from '../../dist/src/model/alerts.js';
import { record } from './comparison.mjs';
import { addSensitiveData, edgesOf } from './estate.mjs';

/** It is closed, so the alerts are found and stored, and the one attempt to send them fails at once. */
const WEBHOOK = 'http://127.0.0.1:9/';

/** Takes a home with the estate's two days, and harvests it again with sensitive data in it. */
export async function benchExposure({ folder, configure, harvest, runAs }, size, sources) {
  const [[, table]] = edgesOf(size);

  const time = async (format, ...args) =>
    record(`${args.join(' ')}, as ${format}`, await runAs(format, ...args));

  await time('table', 'diff');
  await time('table', 'diff', '--upstream-of', table);

  const user = addSensitiveData(join(folder, 'export'), size);

  configure({
    sources,
    retries: { attempts: 1 },
    webhook_url: WEBHOOK,
    alerts: [{ on: ALERT_KINDS }],
  });
  await harvest('The same day, with sensitive data nearly everywhere');

  for (const format of ['table', 'json']) {
    await time(format, 'exposure');
    await time(format, 'access', user);
  }

  await time('table', 'diff');
}
