import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { estateOf, twinEstate } from '../support/estates.js';
import { CLIENT, denial, TOKEN } from '../support/fake-warehouse.js';
import { run, start, startWorker } from '../support/processes.js';
import { PAIRS, Scenario, storeText } from '../support/scenario.js';
import { allHistoryText, failureOf, useTemporal } from '../support/temporal.js';

const temporal = useTemporal();

test.each([
  [
    'by an error',
    (warehouse) => warehouse.deny('information_schema', 'west'),
    /INSUFFICIENT_PERMISSIONS.*GRANT BROWSE ON CATALOG `west`/,
  ],
  [
    'by silently missing rows',
    (warehouse) => warehouse.alter("DELETE FROM sys_tables WHERE table_catalog = 'west'"),
    /no longer lists 12 of its 12 tables.*GRANT BROWSE ON CATALOG `west`.*--accept-removals/,
  ],
])(
  'a catalog denied %s: partial, nothing removed, and --resume reads it alone',
  async (_, deny, cause) => {
    const { project, warehouse } = await Scenario.create(temporal.env);

    await run(project, 'harvest');
    const before = await project.map();

    await deny(warehouse);

    expect(await run(project, 'harvest')).toMatchObject({
      code: 3,
      json: {
        status: 'partial',
        unread: [{ catalog: 'west' }],
        warnings: [{ message: expect.stringMatching(cause) }],
      },
    });
    expect(await project.map()).toEqual(before);

    const restored = twinEstate(PAIRS).table('west.s0.new', ['id int']);
    warehouse.load(restored);
    warehouse.intercept = () => undefined;
    warehouse.statements.length = 0;

    expect(await run(project, 'harvest', '--resume')).toMatchObject({
      code: 0,
      json: { run: 3, status: 'complete' },
    });

    // The probe also counts the events that are dated in the future. Billing and sizes belong to no catalog.
    const reads = warehouse.statements.filter(
      ({ text }) => !/future_rows|system\.billing|table_metrics_history/.test(text),
    );

    expect(new Set(reads.flatMap(({ values }) => values.slice(0, 1)))).toEqual(new Set(['west']));
    expect(warehouse.reads('probe')).not.toEqual([]);

    const undisturbed = await Scenario.create();
    undisturbed.warehouse.load(restored);
    await undisturbed.project.harvest();

    expect(await project.map()).toEqual(await undisturbed.project.map());
  },
);

test('a half-done run of one config stays invisible when another config commits', async () => {
  const scenario = await Scenario.create(temporal.env);
  const gate = scenario.gate('edges', 6);
  const harvest = start(scenario.project, 'harvest');

  await gate.reached();
  await harvest.kill();

  expect(
    await run(scenario.project.writeExport(estateOf('other.s.t')), 'harvest', '--from', 'export'),
  ).toMatchObject({
    code: 0,
    json: { run: 2, warnings: [{ code: 'run_rolled_back' }] },
  });
  expect(await scenario.project.map()).toMatchObject({
    tables: [{ full_name: 'other.s.t' }],
    edges: [],
    groups: [],
  });
  expect(await storeText(scenario.project)).not.toContain('INSERT INTO west');
});

test.each([
  ['a token', { token: TOKEN }],
  ['a service principal', { token: undefined, ...CLIENT }],
])(
  'the secret of %s is in no history, store, log or message, even when the service echoes it',
  async (_, credential) => {
    const { project, warehouse } = await Scenario.create({
      ...temporal.env,
      LAKEMAP_LOG_LEVEL: 'debug',
    });
    const name = `secret-${Object.keys(credential).length}`;

    project.useWarehouse(warehouse, credential, {
      name,
      retries: { attempts: 2 },
      webhook_url: `${warehouse.keys.workspace_url}/hook-marker-5d2`,
    });

    // The newest token is the one that the request came with.
    const echo = () =>
      `${credential.token ?? credential.client_secret} ${[...warehouse.validTokens].at(-1)}`;
    const failLineage = (fault) => {
      warehouse.intercept = ({ method, statement }) =>
        method === 'ExecuteStatement' && statement.text.includes('table_lineage')
          ? fault()
          : undefined;
    };

    failLineage(() => denial(echo()));
    const outputs = [await run(project, 'harvest'), await run(project, 'doctor')];

    failLineage(() => ({ statusError: `Unexpected failure for ${echo()}` }));
    const worker = await startWorker(project);
    const handle = await temporal.client.workflow.start('harvest', {
      taskQueue: `lakemap-${name}`,
      workflowId: name,
    });

    outputs.push(
      await failureOf(handle).then(({ message }) => message),
      await worker.kill('SIGTERM'),
      await project.cli('runs', '2'),
    );

    const places = {
      history: await allHistoryText(temporal.client),
      outputs: JSON.stringify(outputs),
      home: readdirSync(project.home)
        .map((file) => readFileSync(join(project.home, file), 'latin1'))
        .join(),
    };

    for (const [place, text] of Object.entries(places)) {
      expect(text, place).toContain('[redacted]');
      expect(text, place).not.toContain('marker');
    }
  },
);
