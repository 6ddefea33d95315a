import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { sampleEstate } from '../../../../src/demo/sample-estate.js';
import { COLUMNS, estateOf, numbered, RECENTLY } from '../../../support/estates.js';
import { FakeRest, FORBIDDEN } from '../../../support/fake-rest.js';
import { FakeWarehouse } from '../../../support/fake-warehouse.js';
import { Project } from '../../../support/project.js';
import { comparableMap, overRest, unreadOf, warningsOf } from '../../../support/rest.js';
import { crashAfter } from '../../../support/steps.js';

test('the same estate stores the same tables and edges over REST as through a warehouse', async () => {
  const keys = { include_tags: false, include_usage_statistics: false, sees_all_grants: true };
  const estate = sampleEstate(RECENTLY);

  const bySql = new Project().useWarehouse(await FakeWarehouse.start(estate), keys);
  const { project } = await overRest(estate, keys);

  expect((await bySql.harvest()).status).toBe('complete');
  expect((await project.harvest()).status).toBe('complete');

  // The groups differ, since origins show copies that do not look alike.
  const { tables, edges } = await comparableMap(project);

  expect(edges.length).toBeGreaterThan(15);
  expect(await comparableMap(bySql)).toEqual({ tables, edges, groups: expect.any(Array) });
});

test('changing from one route to the other changes no table', async () => {
  const estate = sampleEstate(RECENTLY);
  const keys = { include_tags: false, include_table_lineage: false };
  const warehouse = await FakeWarehouse.start(estate);
  const project = new Project().useWarehouse(warehouse, keys);
  await project.harvest();

  warehouse.rest = new FakeRest(estate);
  await project.useWarehouse(warehouse, { ...keys, warehouse_id: undefined }).harvest();

  expect(warehouse.rest.asked('tables')).not.toEqual([]);
  expect(await project.json('diff')).toMatchObject({
    tables: { added: [], removed: [], changed: [] },
    grants: { added: [], removed: [] },
  });
});

test('what takes a warehouse is not provided, and the run is complete', async () => {
  const { project } = await overRest(estateOf('main.s.a').tag('main.s.a', 'pii'));
  const report = await project.harvest();

  expect(report).toMatchObject({ status: 'complete', warnings: [] });
  expect(report.not_provided.map(({ feature }) => feature).sort()).toEqual([
    'catalog_tags',
    'column_tags',
    'query_history',
    'schema_tags',
    'table_tags',
  ]);
});

test('no call is spent on what the patterns leave out, nor on the keys of a view', async () => {
  const estate = estateOf('main.s.a', 'main.s.tmp_b', 'main.scratch.c', 'other.s.d').table(
    'main.s.v',
    COLUMNS,
    { view: 'SELECT * FROM a' },
  );
  const { project, rest } = await overRest(estate, {
    catalogs: ['main'],
    schema_pattern: { deny: ['.*scratch'] },
    table_pattern: { deny: ['.*tmp_'] },
  });

  // The probe asks about the first table that it is shown.
  await project.harvest(undefined, {
    onCommit: (step) => step === 'probeAccess' && rest.calls.splice(0),
  });

  expect(rest.asked('tables')).toEqual(['main.s']);
  expect(rest.asked('table')).toEqual(['main.s.a']);
  expect(rest.asked('table-lineage').sort()).toEqual(['main.s.a', 'main.s.v']);
  expect(await project.flows()).toEqual(['main.s.a -> main.s.v']);
});

test('requests run side by side, up to rest_concurrency', async () => {
  const { project, rest } = await overRest(estateOf(...numbered('main.s.t', 12)), {
    rest_concurrency: 4,
  });

  // Each call for keys is held until four are in flight, which one call at a time would never reach.
  let resolve;
  const allFour = new Promise((done) => {
    resolve = done;
  });

  rest.intercept = ({ route, name }) => {
    if (route !== 'table' || name === 'main.s.t00011') return undefined;
    if (rest.mostInFlight >= 4) resolve();

    return allFour.then(() => sleep(10));
  };

  await project.harvest();

  expect(rest.mostInFlight).toBe(4);
});

test('a page token that has expired starts its schema again', async () => {
  const { project, rest } = await overRest(estateOf(...numbered('main.a.t', 7)), {
    include_consumer_names: false,
  });
  await project.harvest(undefined, { onCommit: crashAfter(5, 'readInventory') });

  const stale = [{ status: 400 }];
  rest.intercept = ({ route, query }) =>
    route === 'tables' && query.page_token ? stale.pop() : undefined;

  expect((await project.harvest()).status).toBe('complete');
  expect(stale).toEqual([]);
  expect(await project.tableNames()).toHaveLength(7);
});

test('a schema that is denied keeps its tables and costs no other, until --resume reads it', async () => {
  const { project, rest } = await overRest(
    estateOf('main.a.t', 'main.a.gone', 'main.b.t').primaryKey('main.b.t', 'id'),
  );
  await project.harvest();

  rest.estate = estateOf('main.a.t', 'main.b.t', 'main.b.new');
  rest.intercept = ({ route, name }) =>
    route === 'tables' && name === 'main.b' ? FORBIDDEN : undefined;
  const partial = await project.harvest();

  expect(partial.status).toBe('partial');
  expect(partial.unread).toMatchObject([
    {
      catalog: 'main',
      schema: 'b',
      feature: 'tables',
      reason: expect.stringContaining('GRANT BROWSE ON CATALOG `main` TO `reader@example.com`'),
      last_good_read: expect.any(String),
    },
  ]);
  expect(await project.tableNames()).toEqual(['main.a.t', 'main.b.t']);
  expect((await project.json('show', 'main.b.t')).primary_key).toEqual(['id']);

  rest.intercept = () => undefined;

  expect((await project.harvest(undefined, { resume: true })).status).toBe('complete');
  expect(await project.tableNames()).toEqual(['main.a.t', 'main.b.new', 'main.b.t']);
});

test('an odd entry costs a warning, and a table that the service fails on keeps its keys', async () => {
  const estate = estateOf('main.s.a', 'main.s.b', 'main.s.z').primaryKey('main.s.a', 'id');
  const { project, rest } = await overRest(estate);
  await project.harvest();

  estate.add('tables', {
    table_catalog: 'main',
    table_schema: 's',
    table_name: 'odd',
    table_type: 7,
  });
  rest.intercept = ({ route, name }) =>
    route === 'table' && name === 'main.s.a' ? { status: 500 } : undefined;
  const report = await project.harvest();

  expect(report.unread).toMatchObject([{ schema: 's', feature: 'keys' }]);
  expect(warningsOf(report)).toEqual(['scope_unread', 'object_unread', 'row_skipped']);
  expect((await project.json('show', 'main.s.a')).primary_key).toEqual(['id']);
});

test('an outage is not taken for many odd tables', async () => {
  const { project, rest } = await overRest(estateOf(...numbered('main.s.t', 8)));

  const report = await project.harvest(undefined, {
    onCommit: () => {
      rest.intercept = ({ route }) => (route === 'table' ? { status: 502 } : undefined);
    },
  });

  expect(report).toMatchObject({ status: 'failed', error: expect.stringContaining('HTTP 502') });
});

test('throttling is waited out', async () => {
  const { project, rest } = await overRest(estateOf('main.s.a', 'main.s.b'));
  const refusals = [1, 2].map(() => ({ status: 429, headers: { 'retry-after': '0.05' } }));
  rest.intercept = ({ route }) => (route === 'table-lineage' ? refusals.pop() : undefined);

  expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
  expect(refusals).toEqual([]);
});

test('grants denied on some tables are kept from before, and access is marked as in doubt', async () => {
  const estate = estateOf('main.s.a', 'main.s.z').grant('main.s.a', 'analysts', 'SELECT');
  const { project, rest } = await overRest(estate);
  await project.harvest();

  rest.intercept = ({ route, name }) =>
    route === 'permissions' && name === 'main.s.a' ? FORBIDDEN : undefined;

  expect(warningsOf(await project.harvest())).toEqual(['grants_denied']);
  expect((await project.json('show', 'main.s.a')).access).toMatchObject({
    is_complete: false,
    entries: [{ principal: 'analysts' }],
  });
});

test('grants denied everywhere make the run partial, at a few calls', async () => {
  const { project, rest } = await overRest(estateOf(...numbered('main.s.t', 9)));
  rest.intercept = ({ route }) => (route === 'permissions' ? FORBIDDEN : undefined);

  expect(unreadOf(await project.harvest())).toEqual([
    'catalog_grants',
    'schema_grants',
    'table_grants',
  ]);
  expect(rest.asked('permissions').length).toBeLessThan(4);
});

test.each([{}, { warehouse: true }])(
  'stored statistics become a profile (%o)',
  async ({ warehouse }) => {
    const estate = estateOf('main.s.a', 'main.s.never', 'main.s.skipped');
    const keys = {
      profiling: { enabled: true, method: 'analyze', pattern: { deny: ['.*skipped'] } },
    };

    const workspace = await (warehouse ? FakeWarehouse : FakeRest).start(estate);
    if (warehouse) workspace.rest = new FakeRest(estate);

    const statistics = {
      'spark.sql.statistics.numRows': '200',
      'spark.sql.statistics.totalSize': '4096',
      'spark.sql.statistics.colStats.id.distinctCount': '210',
      'spark.sql.statistics.colStats.id.nullCount': '50',
      'spark.sql.statistics.colStats.id.max': '9',
    };
    (workspace.rest ?? workspace).properties = {
      'main.s.a': statistics,
      'main.s.skipped': statistics,
    };

    const project = new Project().useWarehouse(workspace, keys);
    await project.harvest();

    expect((await project.everyTable()).map(({ profiles }) => profiles)).toEqual([
      [
        {
          partition: null,
          row_count: 200,
          column_count: 3,
          size_in_bytes: 4096,
          columns: [
            {
              name: 'id',
              unique_count: 210,
              unique_proportion: 1,
              null_count: 50,
              null_proportion: 0.25,
              max: '9',
            },
          ],
        },
      ],
      [],
      [],
    ]);
    expect(workspace.statements?.filter(({ text }) => /ANALYZE/i.test(text)) ?? []).toEqual([]);
  },
);
