import { test } from 'vitest';
import { sampleLakehouse } from '../../src/demo/sample-estate.js';
import { dayOf, startOfDay } from '../../src/model/time.js';
import { FakeGms, GMS_TOKEN } from '../support/fake-gms.js';
import { FakeWarehouse } from '../support/fake-warehouse.js';
import { follow } from '../support/guide.js';
import { startWebhook } from '../support/people-estate.js';

/** The variables that lead to a loopback warehouse, which holds the demo's tables. */
async function workspace() {
  const { keys } = await FakeWarehouse.start(sampleLakehouse(startOfDay(dayOf(Date.now()))));

  return {
    DATABRICKS_HOST: keys.workspace_url,
    DATABRICKS_TOKEN: keys.token,
    DATABRICKS_WAREHOUSE_ID: keys.warehouse_id,
    NODE_EXTRA_CA_CERTS: keys.ca_certificate_path,
  };
}

test.each(['clean-up', 'check-a-change', 'exposed-data', 'assistant'])('%s, on the demo', (name) =>
  follow(`docs/guides/${name}.md`),
);

test('the README', () => follow('README.md'));

test('first-harvest', async () =>
  follow('docs/guides/first-harvest.md', { env: await workspace() }));

test('from-datahub', async () => {
  const { url } = await FakeGms.start();
  const env = { ...(await workspace()), DATAHUB_GMS_URL: url, DATAHUB_GMS_TOKEN: GMS_TOKEN };

  await follow('docs/guides/from-datahub.md', { env });
});

test('nightly', async () => {
  const webhook = await startWebhook();

  await follow('docs/guides/nightly.md', { env: { SLACK_WEBHOOK: webhook.url }, webhook });
});
