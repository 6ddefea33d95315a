import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sampleLakehouse } from '../../src/demo/sample-estate.js';
import { locationId } from '../../src/publish/openlineage/names.js';
import { COLUMNS, estateOf, RECENTLY } from '../support/estates.js';
import { FakeReceiver } from '../support/fake-receiver.js';
import { FakeWarehouse } from '../support/fake-warehouse.js';
import { Project, seeded } from '../support/project.js';
import { crashAfter, publishSteps } from '../support/steps.js';

const TO_FILE = { sinks: [{ type: 'openlineage', config: { filename: 'out/events.jsonl' } }] };

function eventsIn(project) {
  return readFileSync(join(project.folder, 'out/events.jsonl'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

async function eventsOf(estate) {
  const { project } = await seeded(estate, {}, TO_FILE);
  await project.publish();

  return eventsIn(project);
}

test('a table has an event for each statement that writes it, each with its schema and all its mappings', async () => {
  const estate = estateOf('c.s.a', 'c.s.b')
    .table('c.s.t', ['id bigint', 'items array<struct<qty:int>>'], { path: 's3a://lake/t/' })
    .event('c.s.a', 'c.s.t', { sql: 'INSERT INTO c.s.t TABLE c.s.a', columns: [['id', 'id']] })
    .event('c.s.b', 'c.s.t', { sql: 'INSERT INTO c.s.t TABLE c.s.b', columns: [['amount', 'id']] });

  const events = (await eventsOf(estate)).filter(({ outputs }) => outputs[0].name === 'c.s.t');

  expect(events.map(({ job, inputs }) => [job.facets.sql.query, inputs])).toMatchObject([
    ['INSERT INTO c.s.t TABLE c.s.a', [{ namespace: 'unity-catalog', name: 'c.s.a' }]],
    ['INSERT INTO c.s.t TABLE c.s.b', [{ namespace: 'unity-catalog', name: 'c.s.b' }]],
  ]);

  for (const { outputs } of events) {
    expect(outputs[0].facets).toMatchObject({
      schema: {
        fields: [
          { name: 'id', type: 'bigint' },
          { name: 'items', fields: [{ name: 'qty', type: 'int' }] },
        ],
      },
      columnLineage: {
        fields: {
          id: {
            inputFields: [
              { name: 'c.s.a', field: 'id' },
              { name: 'c.s.b', field: 'amount' },
            ],
          },
        },
      },
      symlinks: { identifiers: [{ namespace: 's3://lake', name: 't', type: 'LOCATION' }] },
    });
  }
});

test('a mirror is a symlink to its Glue table, and not an input', async () => {
  const events = await eventsOf(sampleLakehouse(RECENTLY));
  const symlinks = events.flatMap(({ outputs }) => outputs[0].facets.symlinks?.identifiers ?? []);
  const glue = symlinks.find(
    ({ type, namespace }) => type === 'TABLE' && namespace.startsWith('arn:aws:glue:'),
  );

  expect(glue.name).toMatch(/^table\/\w+\/\w+$/);
  expect(events.flatMap(({ outputs }) => outputs)).toContainEqual(
    expect.objectContaining({ namespace: glue.namespace, name: glue.name }),
  );
});

test('a write to a bare location has an event too', async () => {
  const events = await eventsOf(estateOf('c.s.a').event('c.s.a', 's3://out/report'));

  expect(events[1]).toMatchObject({
    inputs: [{ name: 'c.s.a' }],
    outputs: [{ namespace: 's3://out', name: 'report' }],
  });
});

test('awkward names survive', async () => {
  const estate = estateOf()
    .table('eu-prod.s.a', ['geo.lat double', 'size" int'])
    .table('eu-prod.s.b', [...COLUMNS, '__proto__ int'])
    .event('eu-prod.s.a', 'eu-prod.s.b', {
      columns: [
        ['geo.lat', '__proto__'],
        ['size"', 'id'],
      ],
    });

  const { fields } = (await eventsOf(estate))[1].outputs[0].facets.columnLineage;

  expect(Object.entries(fields).map(([to, { inputFields }]) => [inputFields[0].field, to])).toEqual(
    [
      ['geo.lat', '__proto__'],
      ['size"', 'id'],
    ],
  );
});

test('the file always holds everything, with the same ids, and a crash leaves the last one whole', async () => {
  const { project } = await seeded(estateOf('c.s.a', 'c.s.b'), {}, TO_FILE);
  await project.publish();
  const first = eventsIn(project);

  expect(await project.publish()).toMatchObject({ sent: 2 });
  expect(eventsIn(project)).toEqual(first);

  await project.seed(estateOf('c.s.a', 'c.s.b', 'c.s.c'));
  const context = await project.context();
  context.config.sinks[0].jobNamespace = { toJSON: crashAfter(2) };
  const [report] = await publishSteps(context);

  expect(report.status).toBe('failed');
  expect(eventsIn(project)).toEqual(first);
  expect(readdirSync(join(project.folder, 'out'))).toEqual(['events.jsonl']);
});

test('a retry repeats the run id, and a workspace names its tables by its host', async () => {
  const receiver = await FakeReceiver.start();
  const warehouse = await FakeWarehouse.start(estateOf('c.s.a'));
  const project = new Project().useWarehouse(warehouse, {}, { sinks: [receiver.sink] });
  const ids = [];

  receiver.intercept = ({ run }) => (ids.push(run.runId) === 1 ? 503 : undefined);
  await project.harvest();
  await project.publish();

  expect(ids).toEqual([ids[0], ids[0]]);
  expect(receiver.events[0].outputs).toMatchObject([
    { namespace: 'unitycatalog://127.0.0.1', name: 'c.s.a' },
  ]);
});

test.each([
  ['s3n://bucket/', 's3://bucket', '/'],
  [
    'abfss://box@account.dfs.core.windows.net/a/b',
    'abfss://box@account.dfs.core.windows.net',
    'a/b',
  ],
  ['dbfs:/mnt/x', 'dbfs', '/mnt/x'],
  ['/Volumes/c/s/v', 'file', '/Volumes/c/s/v'],
])('the location %s is %s and %s', (location, namespace, name) => {
  expect(locationId(location)).toEqual({ namespace, name });
});

async function receiving(estate) {
  const receiver = await FakeReceiver.start();
  const topLevel = { sinks: [receiver.sink], fail_safe_threshold: 100 };
  const { project } = await seeded(estate, {}, topLevel);

  const next = async (later, keys = {}) => {
    receiver.events = [];
    await project.useExport(keys, topLevel).seed(later);
    await project.publish();

    return receiver.events;
  };

  await project.publish();

  return { project, next };
}

test('a dropped table is dropped as of the run that missed it, though lineage still names it', async () => {
  const { project, next } = await receiving(estateOf('c.s.a', 'c.s.b').event('c.s.a', 'c.s.b'));

  const events = await next(estateOf('c.s.a').event('c.s.a', 'c.s.b'));

  expect(events).toMatchObject([
    {
      eventTime: (await project.json('runs', '2')).started_at,
      outputs: [
        { name: 'c.s.b', facets: { lifecycleStateChange: { lifecycleStateChange: 'DROP' } } },
      ],
    },
  ]);
});

test('an event for which the receiver draws no edge is sent again after the next harvest', async () => {
  const estate = () => estateOf('c.s.a', 'c.s.b').event('c.s.a', 'c.s.b');
  const receiver = await FakeReceiver.start();
  const { project } = await seeded(estate(), {}, { sinks: [receiver.sink] });

  const sentAfterHarvest = async (lineageEdgesCreated) => {
    Object.assign(receiver, { events: [], reply: JSON.stringify({ lineageEdgesCreated }) });
    await project.seed(estate());
    await project.publish();

    return Object.keys(receiver.jobs).sort();
  };

  expect(await sentAfterHarvest(0)).toEqual(['c.s.a', 'c.s.b']);
  expect(await sentAfterHarvest(1)).toEqual(['c.s.b']);
  expect(receiver.events[0].run.facets.processing_engine.name).toBe('lakemap');
  expect(await sentAfterHarvest(1)).toEqual([]);
});

test("a job's SQL and a location's mappings are deleted when they have gone", async () => {
  const estate = () =>
    estateOf('c.s.a', 'c.s.b')
      .event('c.s.a', 'c.s.b', { sql: 'INSERT INTO c.s.b TABLE c.s.a' })
      .event('c.s.a', 's3://out/report', { columns: [['id', 'id']] });
  const { next } = await receiving(estate());

  expect(await next(estate(), { include_table_lineage: false })).toMatchObject([
    { job: { facets: { sql: { _deleted: true } } }, outputs: [{ name: 'c.s.b' }] },
    { inputs: [], outputs: [{ name: 'report', facets: { columnLineage: { _deleted: true } } }] },
  ]);
});
