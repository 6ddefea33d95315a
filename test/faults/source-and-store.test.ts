import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { run, start, startWorker, withJson } from '../support/processes.js';
import { handedOver, Scenario, untilRunIs } from '../support/scenario.js';
import { until } from '../support/scratch.js';
import { useTemporal } from '../support/temporal.js';

const temporal = useTemporal();

test('a connection that is cut after every page costs nothing, however few retries are allowed', async () => {
  const scenario = await Scenario.create(temporal.env, { retries: { attempts: 2 } });

  scenario.warehouse.intercept = ({ method, statement }) =>
    method === 'FetchResults' &&
    ['tables', 'edges'].includes(statement.kind) &&
    handedOver(statement) === 2
      ? { cut: true }
      : undefined;

  expect((await run(scenario.project, 'harvest')).code).toBe(0);
  expect(scenario.warehouse.reads('edges').length).toBeGreaterThanOrEqual(5);
  await scenario.expectUndisturbed();
});

test('429 and 503 are waited out, for as long as Retry-After asks', async () => {
  const scenario = await Scenario.create(temporal.env);
  const faults = [{ http: 429, headers: { 'retry-after': '4' } }, { http: 503 }, { http: 429 }];
  const times = [];

  scenario.warehouse.intercept = ({ method, statement }) => {
    if (
      method !== 'FetchResults' ||
      statement.kind !== 'edges' ||
      (times.length === 0 && handedOver(statement) < 4)
    )
      return undefined;

    return faults[times.push(Date.now()) - 1];
  };

  expect(await run(scenario.project, 'harvest')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('throttled (HTTP 429)'),
  });
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(4000);
  await scenario.expectUndisturbed();
});

test('when retries run out in an outage nothing is committed, and the same command carries on', async () => {
  const scenario = await Scenario.create(temporal.env, { retries: { attempts: 2 } });

  scenario.warehouse.intercept = () =>
    scenario.rowsServed('edges') === 6 ? { http: 502 } : undefined;

  expect(await run(scenario.project, 'harvest')).toMatchObject({
    code: 1,
    json: { status: 'failed', error: expect.stringContaining('HTTP 502') },
  });
  expect(await scenario.project.json('tables')).toEqual([]);

  scenario.warehouse.intercept = () => undefined;
  expect(await run(scenario.project, 'harvest')).toMatchObject({
    code: 0,
    json: { run: 1, resumed: true },
  });
  await scenario.expectUndisturbed();
});

test('of two attempts at one activity that are alive at once, only one stores each page', async () => {
  const scenario = await Scenario.create(temporal.env, { name: 'twice' });
  const { project, warehouse } = scenario;

  const firstGate = scenario.gate('edges', 4);
  const frozen = await startWorker(project);
  await run(project, 'harvest', '--detach');

  // The first attempt is frozen with its third page on the way, until Temporal gives up on it.
  await firstGate.reached();
  frozen.signal('SIGSTOP');
  firstGate.open({});
  await until('that page has been served', () => scenario.rowsServed('edges') === 6);

  const secondGate = scenario.gate('edges', 4);
  await startWorker(project);
  await secondGate.reached();

  // It wakes to find its checkpoint moved, unless word of its timeout reaches it first.
  frozen.signal('SIGCONT');
  await frozen.says(/"activity":"streamLineage".*"attempt":1/);

  secondGate.open({});
  await untilRunIs(project, 'complete');

  // The frozen worker's open polls may have caught further attempts. Each loser wastes one page.
  const [first, ...later] = warehouse.reads('edges');

  expect(handedOver(first)).toBe(6);
  await scenario.expectUndisturbed({ spare: 2 * later.length });
});

test('a store write that fails costs the page in hand', async () => {
  const scenario = await Scenario.create(temporal.env);
  const { db } = await scenario.project.store();

  await sql`
    create trigger failing before insert on observation when new.to_node = 'west.s1.t00004'
    begin select raise(abort, 'database or disk is full'); end`.execute(db);

  const harvest = start(scenario.project, 'harvest', '--format', 'json');
  await harvest.says(/disk is full\. Trying again/);
  await sql`drop trigger failing`.execute(db);

  expect(withJson(await harvest.ended)).toMatchObject({ code: 0, json: { run: 1 } });

  const retries = scenario.warehouse.reads('edges').length - 1;

  expect(retries).toBeGreaterThan(0);
  await scenario.expectUndisturbed({ spare: 2 * retries });
});
