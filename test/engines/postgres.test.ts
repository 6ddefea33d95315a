import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { sampleEstate } from '../../src/demo/sample-estate.js';
import { openRun } from '../../src/engine/open-run.js';
import { putStatements } from '../../src/features/lineage/store/statements.js';
import { openStore } from '../../src/store/store.js';
import { describeCrashLoop, describeStore } from '../store/store-suite.js';
import { estateOf, RECENTLY } from '../support/estates.js';
import { PASSWORD, usePostgres } from '../support/postgres.js';
import { run, start, startWorker, withJson } from '../support/processes.js';
import { Project } from '../support/project.js';
import { COPIES, comparingWarehouse, isScan } from '../support/row-comparisons.js';
import { expectSameOutcome, handedOver, Scenario, untilRunIs } from '../support/scenario.js';
import { until } from '../support/scratch.js';
import { NOBODY_IS_LIVE, newHolder, stepOf } from '../support/steps.js';
import { useTemporal } from '../support/temporal.js';

const postgres = usePostgres();
const temporal = useTemporal();

const WAITING_LOCKS = 'select 1 from pg_locks where not granted';

const fleetEnv = async () => ({ ...temporal.env, LAKEMAP_STORE: await postgres.newDatabase() });

describeStore(async () => new Project(await fleetEnv()));
describeCrashLoop(async () => new Project(await fleetEnv()));

test('a harvest gives the same map as on SQLite', async () => {
  const project = new Project(await fleetEnv()).writeExport(sampleEstate(RECENTLY));
  const onSqlite = new Project();

  await onSqlite.harvest(sampleEstate(RECENTLY));

  expect((await run(project, 'harvest')).code).toBe(0);
  await expectSameOutcome(project, onSqlite);
  expect(await project.everyTable()).toEqual(await onSqlite.everyTable());
  expect(await project.json('diff')).toEqual(await onSqlite.json('diff'));
});

test('a verification that is killed is taken over, and its results reach the plan', async () => {
  const { project, warehouse, scans } = await comparingWarehouse(undefined, {}, await fleetEnv());

  warehouse.intercept = ({ method, statement }) =>
    method === 'GetOperationStatus' && isScan(statement.text) && scans().length === 2
      ? { pending: true }
      : undefined;

  const killed = start(project, 'verify');
  await until('the second pair is being scanned', () => scans().length === 2, 120_000);
  await killed.kill();

  const { code, json } = await run(project, 'verify');
  expect([code, json.length, scans().length]).toEqual([0, COPIES.length, COPIES.length + 1]);
  expect((await project.json('verify', '--dry-run')).pairs).toEqual([]);
});

test('many processes can meet an empty database at once', async () => {
  const url = await postgres.newDatabase();
  const stores = await Promise.all(Array.from({ length: 8 }, () => openStore({ home: '', url })));

  expect(new Set(stores.map(({ id }) => id)).size).toBe(1);
  await Promise.all(stores.map((store) => store.close()));
});

describe('connecting', () => {
  test('takes TLS, and checks the certificate', async () => {
    const url = `${await postgres.newDatabase()}?sslmode=verify-full`;
    const trusting = new Project({
      LAKEMAP_STORE: `${url}&sslrootcert=${postgres.certificate.certPath}`,
    });

    await trusting.harvest(estateOf('c.s.t'));

    expect(
      await postgres.query(`
        select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid)
        where '${url}' like '%' || datname || '?%'`),
    ).toEqual([{ ssl: true }]);

    expect(await new Project({ LAKEMAP_STORE: url }).cli('tables')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/self.signed certificate.*TLS settings/),
    });
  });

  test('with a wrong password or database names the place, and not the password', async () => {
    const urls = [
      postgres.urlOf('postgres').replace(PASSWORD, 'wrong-marker'),
      postgres.urlOf('nowhere'),
    ];

    for (const url of urls) {
      const { code, stderr } = await new Project({ LAKEMAP_STORE: url }).cli('tables');

      expect(code).toBe(1);
      expect(stderr).toContain(`Cannot open the store at postgres://127.0.0.1:${postgres.port}/`);
      expect(stderr).not.toContain('marker');
    }
  });
});

test('two workers that share only Temporal and PostgreSQL share a run, and one is killed', async () => {
  const env = { ...(await fleetEnv()), LAKEMAP_LOG_LEVEL: 'debug' };
  const scenario = await Scenario.create(env, { name: 'fleet' });
  const gate = scenario.gate('edges', 6);

  // Each machine has a home of its own, and a copy of the config.
  const workers = await Promise.all(
    [1, 2].map(() => startWorker(new Project(env).copyConfig(scenario.project))),
  );

  await run(scenario.project, 'harvest', '--detach');
  await gate.reached();

  const reader = workers.find(({ stderr }) =>
    /"activity":"streamLineage".*Activity started/.test(stderr),
  );
  const survivor = workers.find((worker) => worker !== reader);

  await reader.kill();
  gate.open();
  await untilRunIs(scenario.project, 'complete');

  await survivor.says(/"activity":"streamLineage".*"attempt":2.*Activity finished/);
  expect(scenario.warehouse.reads('edges').map(handedOver)).toEqual([6, 6]);
  await scenario.expectUndisturbed();
});

test("two workers each take shards of lineage, and one takes over the other's when it is killed", async () => {
  const env = { ...(await fleetEnv()), LAKEMAP_LOG_LEVEL: 'debug' };
  const scenario = await Scenario.create(env, { name: 'shards', tables_per_shard: 6 });
  const gate = scenario.gate('edges', 0, 'GetOperationStatus');

  const workers = await Promise.all(
    [1, 2].map(() => startWorker(new Project(env).copyConfig(scenario.project))),
  );

  // A worker takes two shards at a time, so four reads are open only if both are at work.
  await run(scenario.project, 'harvest', '--detach');
  await gate.reached(4);

  await workers[0].kill();
  gate.open();
  await untilRunIs(scenario.project, 'complete');

  await scenario.expectUndisturbed();
});

test('a statement that outlasts the heartbeat timeout does not cost its activity an attempt', async () => {
  const env = { ...(await fleetEnv()), LAKEMAP_LOG_LEVEL: 'debug' };
  const project = new Project(env).writeExport(estateOf('c.s.t'));
  const { db } = await project.store();

  // The sequence counts the attempts, since a rollback does not undo `nextval`.
  await sql`
    create sequence attempts;
    create function slowly() returns trigger language plpgsql as $$
      begin perform nextval('attempts'), pg_sleep(25); return new; end $$;
    create trigger slow before insert on inventory
      for each row when (new.kind = 'tables') execute function slowly()
  `.execute(db);

  const { code, stderr } = await run(project, 'harvest');

  expect(code).toBe(0);
  expect(stderr).not.toMatch(/"attempt":2/);
  expect((await sql`select last_value from attempts`.execute(db)).rows).toEqual([
    { last_value: 1 },
  ]);
});

test('two pages are written at the same time, and a takeover waits for both and fences the next', async () => {
  const context = await new Project(await fleetEnv()).writeExport(estateOf('c.s.t')).context();
  const open = () => openRun(context, NOBODY_IS_LIVE, { holder: newHolder(), options: {} });
  const { lease } = await open();

  const releases = [];
  const writePage = (text) =>
    stepOf(context, lease, 'streamLineage').writePage(async ({ db }) => {
      await putStatements(db, [text]);
      await new Promise((release) => releases.push(release));
    });

  const pages = [writePage('one'), writePage('two')];
  await until('both pages are in their transactions', () => releases.length === 2);

  const takeover = open();
  await until('the takeover waits', async () => (await postgres.query(WAITING_LOCKS)).length > 0);

  for (const release of releases) release();
  await Promise.all([...pages, takeover]);

  await expect(writePage('late')).rejects.toMatchObject({ kind: 'superseded' });
  expect(await context.store.db.selectFrom('statement').select('id').execute()).toHaveLength(2);
});

test('a run outlives a crash of PostgreSQL', async () => {
  const scenario = await Scenario.create(await fleetEnv());
  const gate = scenario.gate('edges', 6);
  const harvest = start(scenario.project, 'harvest', '--format', 'json');

  await gate.reached();
  await postgres.stop();
  gate.open({});

  await scenario.project.untilLogged(/"activity":"streamLineage".*"willRetry":true/);
  await postgres.start();

  expect(withJson(await harvest.ended)).toMatchObject({ code: 0, json: { run: 1 } });
  await scenario.expectUndisturbed({ spare: 2 });
});
