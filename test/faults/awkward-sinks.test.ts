import { ApplicationFailure } from '@temporalio/common';
import { describe, expect, test } from 'vitest';
import {
  alwaysFailing,
  emptyOk,
  htmlPage,
  only,
  promptly,
  withLatency,
} from '../support/awkward-front.js';
import { estateOf, numbered } from '../support/estates.js';
import { Project } from '../support/project.js';
import { until } from '../support/scratch.js';
import { behindFront, ledgerOf, SERVER_KINDS } from '../support/sinks.js';
import { failureOf, serve, useTemporal } from '../support/temporal.js';

const temporal = useTemporal();

const HEARTBEAT_TIMEOUT_MS = 20_000;

/** Each server has a project and a worker of its own, so that slow ones can be waited for together. */
async function publishing(kind, estate, sinkKeys = {}) {
  const server = await behindFront(kind);
  const sink = { ...server.sink, config: { ...server.sink.config, ...sinkKeys } };
  const project = new Project(temporal.env).useExport(
    {},
    { sinks: [sink], retries: { attempts: 2 }, fail_safe_threshold: 100 },
  );

  await project.harvest(estate);
  const worker = await serve(temporal, project);

  const publish = async () => {
    const handle = await worker.start([], 'publish');

    return (await handle.result().catch(({ cause }) => cause.details[0])).sinks[0];
  };

  return { ...server, project, worker, publish };
}

function chainOf(tables) {
  const estate = estateOf(...tables);
  for (const [index, table] of tables.slice(1).entries()) estate.event(tables[index], table);

  return estate;
}

/** The ids of the activities that send to a sink, as Temporal's history has them. */
async function sendingsOf({ workflowId }) {
  const query = `WorkflowType = 'publishSink' AND WorkflowId STARTS_WITH '${workflowId}'`;
  const sendings = [];

  for await (const { workflowId } of temporal.client.workflow.list({ query })) {
    const { raw } = await temporal.client.workflow.getHandle(workflowId).describe();

    for (const { activityId } of raw.pendingActivities) sendings.push({ workflowId, activityId });
  }

  return sendings;
}

test('with latency on every request, each sink finishes in one attempt and repeats no request', async () => {
  // At 900 ms, each of these takes longer over one page than the heartbeat timeout.
  const cases = [
    ['DataHub', 900, 78, { max_per_batch: 20, max_threads: 1 }],
    ['OpenMetadata', 900, 90],
    ['OpenLineage', 900, 200],
    ...SERVER_KINDS.map((kind) => [kind, 200, 10]),
  ];

  const settings = [];

  for (const [kind, latency, count, sinkKeys] of cases) {
    const estate = chainOf(numbered('c.s.t', count));
    const setting = await publishing(kind, estate, sinkKeys);

    setting.front.behaviour = withLatency(latency);
    settings.push({ ...setting, latency, count });
  }

  const check = async ({ publish, front, worker, project, tables, latency, count }) => {
    expect(await publish()).toMatchObject({ status: 'complete', refused: 0 });
    expect(front.repeats).toEqual([]);
    expect(worker.lines.filter(({ attempt }) => attempt > 1)).toEqual([]);
    expect(tables()).toHaveLength(count);

    // The latency alone makes it this long, however fast the machine is.
    const [{ started_at, finished_at }] = (await project.json('runs', '1')).sinks;
    if (latency === 900)
      expect(Date.parse(finished_at) - Date.parse(started_at)).toBeGreaterThan(
        HEARTBEAT_TIMEOUT_MS,
      );
  };

  await Promise.all(settings.map(check));
});

test('an attempt that Temporal has given up on stops in the middle of its page', async () => {
  const { front, worker } = await publishing('OpenLineage', estateOf(...numbered('c.s.t', 200)));
  front.behaviour = withLatency(700);

  const handle = await worker.start([], 'publish');

  // By then, any heartbeat from before the page has long been sent.
  await until('the page is well under way', () => front.requests.length > 40);
  await until('Temporal lists the workflow', async () => (await sendingsOf(handle)).length > 0);

  const [sending] = await sendingsOf(handle);
  await temporal.client.activity.fail(sending, ApplicationFailure.nonRetryable('Given up.'));
  await failureOf(handle);

  await until('the attempt has ended', () =>
    worker.lines.some(({ activity }) => activity === 'sendToSink'),
  );

  expect(worker.lines).toContainEqual(
    expect.objectContaining({ activity: 'sendToSink', msg: 'Activity cancelled' }),
  );
  expect(front.requests.length).toBeLessThan(200);
});

describe.each(SERVER_KINDS)('%s', (kind) => {
  const writes = (behaviour) => (request, forward) =>
    request.method === 'GET' ? forward() : behaviour(request, forward);

  const emptyJson = () => ({ status: 200, headers: {}, body: '{}' });

  // OpenLineage's own acknowledgement is a bare 200.
  const impostors = [htmlPage, ...(kind === 'OpenLineage' ? [] : [emptyOk, emptyJson])];

  test("a 200 that is not the server's own fails the sink, and the next publish delivers", async () => {
    const { project, front, publish, tables } = await publishing(
      kind,
      estateOf('c.s.a', 'c.s.gone'),
    );
    await publish();

    // First with only something to retract, and then with something to send too.
    for (const estate of [estateOf('c.s.a'), estateOf('c.s.a', 'c.s.new')]) {
      await project.harvest(estate);
      const ledger = await ledgerOf(project);

      for (const impostor of impostors) {
        front.behaviour = writes(impostor);

        expect(await publish()).toMatchObject({ status: 'failed', sent: 0, retracted: 0 });
        expect(await ledgerOf(project)).toEqual(ledger);
        expect(tables()).toEqual(['a', 'gone']);
      }
    }

    front.behaviour = promptly;

    expect(await publish()).toMatchObject({ status: 'complete', sent: 1, retracted: 1 });
    expect(tables()).toEqual(['a', 'new']);
  });

  test('a record that always gets a 500 is refused alone, each time, until the server takes it', async () => {
    const estate = estateOf('c.s.bad', 'c.s.good', 'c.s.other');
    const { project, front, publish, tables } = await publishing(kind, estate);
    front.behaviour = only(/c\.s\.bad|"name":"bad"/, alwaysFailing(''));

    expect(await publish()).toMatchObject({ status: 'complete', refused: 1 });
    expect(await publish()).toMatchObject({ status: 'complete', refused: 1, sent: 0 });
    expect(tables()).toEqual(['good', 'other']);
    expect(JSON.stringify(await ledgerOf(project))).not.toContain('c.s.bad');

    front.behaviour = promptly;

    expect(await publish()).toMatchObject({ status: 'complete', refused: 0, sent: 1 });
    expect(tables()).toEqual(['bad', 'good', 'other']);
  });
});
