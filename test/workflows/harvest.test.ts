import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { estateOf, twinEstate } from '../support/estates.js';
import { CLIENT, FakeWarehouse } from '../support/fake-warehouse.js';
import { fill, peopleEstate, STAFF, startWebhook } from '../support/people-estate.js';
import { Project } from '../support/project.js';
import { until } from '../support/scratch.js';
import { failureOf, serve, useTemporal } from '../support/temporal.js';

const temporal = useTemporal();

const LEAN = { include_tags: false, include_grants: false, include_table_constraints: false };

async function withWarehouse(keys = {}, topLevel = {}) {
  const warehouse = await FakeWarehouse.start(twinEstate(2));
  const project = new Project().useWarehouse(warehouse, { ...LEAN, ...keys }, topLevel);

  return { warehouse, project, worker: await serve(temporal, project) };
}

/** Leaves the lineage statement pending until `release` is called. */
function stallLineage(warehouse) {
  warehouse.intercept = ({ method, statement }) =>
    method === 'GetOperationStatus' && statement.kind === 'edges' ? { pending: true } : undefined;

  return {
    reached: () => until('lineage is being read', () => warehouse.reads('edges')[0]),
    release() {
      warehouse.intercept = () => undefined;
    },
  };
}

describe('input', () => {
  test('can be left out, be {}, or choose sources', async () => {
    const sources = ['one', 'two'].map((name) => ({
      name,
      type: 'export',
      config: { path: 'export' },
    }));
    const project = new Project().configure({ sources }).writeExport(estateOf('c.s.t'));
    const worker = await serve(temporal, project);

    for (const args of [[], [{}], [{ sources: ['two'], fresh: true }]]) {
      expect(await (await worker.start(args)).result()).toMatchObject({
        status: 'complete',
        counts: { tables: 1 },
      });
    }

    expect((await project.json('runs')).map((report) => report.sources)).toEqual([
      ['two'],
      ['one', 'two'],
      ['one', 'two'],
    ]);
  });

  test('that is bad fails the workflow at once, readably, and opens no run', async () => {
    const project = new Project().writeExport(estateOf('c.s.t'));
    const worker = await serve(temporal, project);

    for (const [input, message] of [
      ['lake', /The input must be a JSON object\. Give no input, \{\}, or any of/],
      [{ source: 'lake' }, /There is no field source\./],
      [{ fresh: 'yes' }, /fresh must be true or false\./],
      [{ fresh: true, resume: true }, /cannot both be true/],
      [{ sources: ['pond'] }, /The config has no source named pond\. It has: lake\./],
    ]) {
      expect(await failureOf(await worker.start([input]))).toMatchObject({
        type: 'BadInput',
        message: expect.stringMatching(message),
      });
    }

    expect(await project.json('runs')).toEqual([]);
  });
});

test('a running workflow tells its progress, and a second start says who holds the lease', async () => {
  const { warehouse, project, worker } = await withWarehouse();
  const stall = stallLineage(warehouse);

  const first = await worker.start();
  await stall.reached();

  expect(await first.query('progress')).toEqual({
    status: 'running',
    run: 1,
    resumed: false,
    step: 'streamLineage',
    shards: [{ source: 'lake', done: 2, total: 2 }],
  });
  expect(await project.json('tables')).toEqual([]);

  expect(await (await worker.start()).result()).toMatchObject({
    status: 'skipped',
    warnings: [
      { message: expect.stringMatching(new RegExp(`^Run 1, .*workflow ${first.workflowId}`)) },
    ],
  });

  stall.release();
  expect(await first.result()).toMatchObject({ run: 1, status: 'complete' });

  const { events } = await first.fetchHistory();
  const scheduled = events.filter(
    (event) =>
      event.activityTaskScheduledEventAttributes ||
      event.startChildWorkflowExecutionInitiatedEventAttributes,
  );

  expect(
    scheduled.map(({ userMetadata }) => JSON.parse(Buffer.from(userMetadata.summary.data))),
  ).toContain('Inventory of lake');
  expect((await first.describe()).memo).toEqual({ run: 1, outcome: 'complete' });
});

test('cancelling a run cancels its statement, and the next start picks it up', async () => {
  const { warehouse, project, worker } = await withWarehouse();
  const stall = stallLineage(warehouse);

  const handle = await worker.start();
  const statement = await stall.reached();
  await handle.cancel();
  await failureOf(handle);

  expect((await handle.describe()).status.name).toBe('CANCELLED');
  expect(statement.isCancelled).toBe(true);
  expect(await project.json('runs')).toMatchObject([
    { status: 'failed', error: 'The run was cancelled.' },
  ]);

  stall.release();
  expect(await (await worker.start()).result()).toMatchObject({
    run: 1,
    status: 'complete',
    resumed: true,
  });
  expect(warehouse.reads('tables')).toHaveLength(2);
});

test('alerts are sent after the commit, and tried again until the webhook takes them', async () => {
  const webhook = await startWebhook();
  const project = new Project().useExport(
    {},
    { webhook_url: webhook.url, alerts: [{ on: 'exposure' }] },
  );
  const worker = await serve(temporal, project);

  await project.seed(peopleEstate());
  project.writeExport(fill(peopleEstate(), STAFF, 'co.open.pay', ['salary>pay']));
  webhook.status = 503;

  const second = await worker.start();
  await until('an attempt has failed', async () =>
    (await project.cli('runs', '2')).stdout.includes('Its alerts could not be sent'),
  );
  webhook.status = 200;

  expect(await second.result()).toMatchObject({ run: 2, status: 'complete' });
  expect(webhook.bodies).toMatchObject([{ run: 2, alerts: [{ table: 'co.open.pay' }] }]);
});

test('a partial run is not green in the list, and it and a failed run call the webhook', async () => {
  const calls = [];
  const receiver = createServer(async (request, response) => {
    calls.push(JSON.parse(Buffer.concat(await request.toArray())));
    response.writeHead(calls.length === 1 ? 500 : 204).end();
  });

  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => receiver.close());

  const webhook_url = `http://127.0.0.1:${receiver.address().port}/hook`;
  const { warehouse, worker } = await withWarehouse(
    {},
    { name: 'acme', webhook_url, retries: { attempts: 2 } },
  );

  await (await worker.start()).result();
  expect(calls).toEqual([]);

  warehouse.deny('information_schema.tables', 'west');
  const partial = await worker.start();

  expect(await failureOf(partial)).toMatchObject({
    type: 'PartialRun',
    message: expect.stringMatching(
      /^Run 2 is partial: it committed, with 1 scope unread\. Could not read the catalog west/,
    ),
    details: [{ status: 'partial', counts: { tables: 4 } }],
  });
  expect(await partial.describe()).toMatchObject({
    status: { name: 'FAILED' },
    memo: { outcome: 'partial' },
  });

  warehouse.intercept = () => ({ http: 500 });
  const failed = await worker.start();

  expect((await failureOf(failed)).message).toMatch(
    /^Run 3 failed\. .*HTTP 500\. Gave up after 2 attempts\./,
  );
  expect((await failed.describe()).memo).toEqual({ run: 3, outcome: 'failed' });

  expect(calls).toMatchObject([
    { run: 2 },
    {
      run: 2,
      status: 'partial',
      text: 'lakemap run 2 of acme is partial: 1 scope unread.',
      unread: [{ catalog: 'west' }],
    },
    { run: 3, status: 'failed', error: expect.stringContaining('HTTP 500') },
  ]);
});

test('a token that expires in mid-run is renewed, and a refused login is not tried again', async () => {
  const { warehouse, worker } = await withWarehouse({ token: undefined, ...CLIENT });

  warehouse.intercept = ({ method, statement }) => {
    if (method === 'FetchResults' && statement.kind === 'edges')
      warehouse.validTokens.delete('oauth-marker-1');
  };

  expect(await (await worker.start()).result()).toMatchObject({ status: 'complete' });
  expect(warehouse.tokensIssued).toBe(2);

  const refused = await withWarehouse({ token: undefined, ...CLIENT, warehouse_id: 'other' });

  expect((await failureOf(await refused.worker.start())).message).toContain(
    'has no warehouse other',
  );
  expect(refused.worker.lines.filter(({ willRetry }) => willRetry)).toEqual([]);
});

test('a worker refuses a run that expects another store or config', async () => {
  const project = new Project().writeExport(estateOf('c.s.t'));
  const worker = await serve(temporal, project);
  const { id: storeId } = await project.store();

  const refusalOf = async (expected) =>
    (await failureOf(await worker.start([{ expect: expected }]))).message;

  expect(await refusalOf({ storeId: 'other', configHash: 'other' })).toMatch(/uses another store/);
  expect(await refusalOf({ storeId, configHash: 'other' })).toMatch(/config differs/);
});
