import { DefaultLogger, Runtime } from '@temporalio/worker';
import { describe, expect, onTestFinished, test } from 'vitest';
import * as lakemap from '../../src/embedding/index.js';
import { estateOf, twinEstate } from '../support/estates.js';
import { FakeReceiver } from '../support/fake-receiver.js';
import { FakeWarehouse } from '../support/fake-warehouse.js';
import { Project } from '../support/project.js';
import { useTemporal } from '../support/temporal.js';

const { configSchema, createWorker, harvest } = lakemap;
const temporal = useTemporal();

// As a program with Temporal workers of its own would have.
Runtime.install({ shutdownSignals: [], logger: new DefaultLogger('ERROR') });

async function embed(project, config) {
  const lines = [];
  const log = { write: (line) => lines.push(JSON.parse(line)) };
  const worker = await createWorker({ config, home: project.home, env: project.env, log });
  onTestFinished(() => worker.stop());

  return { worker, lines };
}

test('the package exports only what it promises', () => {
  expect(Object.keys(lakemap).sort()).toEqual([
    'configSchema',
    'createWorker',
    'harvest',
    'verify',
  ]);
});

describe('configSchema', () => {
  const faultsOf = (config) =>
    configSchema
      .safeParse(config)
      .error?.issues.map(({ path, message }) => [path.join('.'), message]);

  test('takes flags and numbers as themselves, and changes nothing', () => {
    const config = () => ({
      name: undefined,
      keep_runs: 5,
      sources: [{ type: 'export', config: { path: 'x', include_tags: false, page_size: '10' } }],
    });

    expect(configSchema.parse(config())).toStrictEqual(config());
  });

  test('names each key that is wrong', () => {
    expect(faultsOf({ sources: [{ type: 'glue' }], keep_run: 5 })).toEqual([
      ['keep_run', 'unknown key. Did you mean keep_runs?'],
    ]);
    expect(
      faultsOf({ sources: [{ type: 'export', config: { path: 'x', page_size: 0 } }] }),
    ).toEqual([['sources.0.config.page_size', 'must be a whole number from 1 to 100000.']]);

    for (const other of [undefined, null, 'lakemap.yml', []])
      expect(faultsOf(other)).toHaveLength(1);
  });
});

test('a complete and a partial run resolve, and a failed one rejects', async () => {
  const warehouse = await FakeWarehouse.start(twinEstate(2));
  const project = new Project(temporal.env);
  const request = { name: 'outcomes', env: project.env };

  const { worker, lines } = await embed(project, {
    name: 'outcomes',
    retries: { attempts: 1 },
    keep_run: 5,
    sources: [{ type: 'unity-catalog', config: warehouse.keys }],
  });

  expect(worker.taskQueue).toBe('lakemap-outcomes');
  expect(lines[0].msg).toMatch(/^config: keep_run: unknown key/);
  expect(await harvest(request)).toMatchObject({
    run: 1,
    status: 'complete',
    counts: { tables: 4 },
  });

  warehouse.deny('information_schema.tables', 'west');
  expect(await harvest(request)).toMatchObject({ run: 2, status: 'partial', unread_scopes: 1 });

  warehouse.intercept = () => ({ http: 500 });
  await expect(harvest(request)).rejects.toThrow(/^Run 3 failed\. .*HTTP 500/);
  await expect(harvest({ ...request, sources: ['nope'] })).rejects.toThrow('no source named nope');
  await expect(harvest({ ...request, frsh: true })).rejects.toThrow('There is no field frsh');

  await worker.stop();
  await expect(worker.finished).resolves.toBeUndefined();
});

test('a config can be a file, and a sink that fails is in the result', async () => {
  const receiver = await FakeReceiver.start();
  const project = new Project(temporal.env).useExport({}, { sinks: [receiver.sink] });

  receiver.intercept = () => 401;
  await embed(project.writeExport(estateOf('c.s.t')), project.configFile);

  expect(await harvest({ env: project.env })).toMatchObject({
    status: 'complete',
    sinks: [{ sink: 'openlineage', status: 'failed' }],
  });
});

test('a bad config, and a harvest with no worker, are refused with the cure', async () => {
  const project = new Project(temporal.env);

  await expect(embed(project, { sources: [] })).rejects.toThrow(/^config: sources: is empty/);
  await expect(embed(project, undefined)).rejects.toThrow('must be an object, or the path');
  await expect(harvest({ name: 'nobody', env: project.env })).rejects.toThrow(
    'No worker is polling the task queue lakemap-nobody',
  );
});
