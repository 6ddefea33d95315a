import { expect, test } from 'vitest';
import { runSummary } from '../../../../src/cli/output/run-text.js';
import { DAY, estateOf, RECENTLY } from '../../../support/estates.js';
import { FakeRest } from '../../../support/fake-rest.js';
import { CLIENT, FakeWarehouse } from '../../../support/fake-warehouse.js';
import { Project } from '../../../support/project.js';
import { overRest, unreadOf, warningsOf } from '../../../support/rest.js';

const INSERT = 'INSERT INTO main.s.b SELECT * FROM main.s.a';

function smallEstate() {
  return estateOf('main.s.a', 'main.s.b').event('main.s.a', 'main.s.b', {
    sql: INSERT,
    user: 'loader',
    columns: [['id', 'id']],
  });
}

async function withBothRoutes(keys = {}) {
  const warehouse = await FakeWarehouse.start(smallEstate());
  warehouse.rest = new FakeRest(smallEstate());

  return { warehouse, project: new Project().useWarehouse(warehouse, keys) };
}

async function originsOf(project) {
  return (await project.json('lineage')).flatMap(({ origins }) => origins);
}

test('with the grants, REST is asked only for what no system table has', async () => {
  const { warehouse, project } = await withBothRoutes();

  expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
  expect(new Set(warehouse.rest.calls.map(({ route }) => route))).toEqual(
    new Set(['catalogs', 'names']),
  );
});

test('denied lineage tables fall back to REST, and the run gives the grant', async () => {
  const { warehouse, project } = await withBothRoutes();
  warehouse.deny('system.access');

  const report = await project.harvest();

  expect(report.status).toBe('complete');

  const { message } = report.warnings.find(({ code }) => code === 'rest_fallback');
  const { stdout } = await project.cli('doctor');

  for (const table of ['table_lineage', 'column_lineage']) {
    const grant = `GRANT SELECT ON TABLE system.access.${table} TO \`harvester\`;`;

    expect(message).toContain(grant);
    expect(stdout).toContain(grant);
  }
  expect(await originsOf(project)).toEqual(['lineage_api']);
  expect(await project.mappingsInto('main.s.b')).toEqual(['main.s.a.id>id']);
});

test('falling back keeps the SQL that an earlier run read', async () => {
  const { warehouse, project } = await withBothRoutes();
  await project.harvest();

  warehouse.deny('system.access');
  await project.harvest();

  expect(await project.json('lineage')).toMatchObject([{ sql: INSERT }]);
});

test('column lineage falls back alone', async () => {
  const { warehouse, project } = await withBothRoutes();
  warehouse.deny('system.access.column_lineage');

  expect(warningsOf(await project.harvest())).toEqual(['rest_fallback']);
  expect(await project.json('lineage')).toMatchObject([
    { sql: INSERT, columns: [{ source: 'id', target: 'id' }] },
  ]);
});

test('SYSTEM_TABLES never falls back', async () => {
  const { warehouse, project } = await withBothRoutes({ lineage_data_source: 'system_tables' });
  warehouse.deny('system.access');

  expect(unreadOf(await project.harvest())).toEqual(['table_lineage']);
  expect(warehouse.rest.asked('table-lineage')).toEqual([]);
});

test('API leaves the system tables of lineage and usage alone', async () => {
  const { warehouse, project } = await withBothRoutes({
    lineage_data_source: 'API',
    usage_data_source: 'API',
  });

  expect(await project.harvest()).toMatchObject({
    status: 'complete',
    warnings: [],
    usage: { attributed: 1 },
  });
  expect(
    warehouse.statements.filter(({ text }) => /system\.(access\.\w+_lineage|query)/.test(text)),
  ).toEqual([]);
  expect(await originsOf(project)).toEqual(['lineage_api']);
});

test('a warehouse that turns the reader away leaves the rest to REST', async () => {
  const { warehouse, project } = await withBothRoutes({ include_tags: false });
  warehouse.intercept = () => ({ http: 403 });

  const report = await project.harvest();

  expect(report.warnings.find(({ code }) => code === 'rest_fallback').message).toContain('CAN USE');
  expect(report.unread).toMatchObject([{ catalog: 'hive_metastore' }]);
  expect(await project.flows()).toEqual(['main.s.a -> main.s.b']);
});

test('so it does for a token that can be renewed, and the summary gives the cause once for all tags', async () => {
  const { warehouse, project } = await withBothRoutes({ token: undefined, ...CLIENT });
  warehouse.intercept = () => ({ http: 403 });

  expect(await project.cli('doctor')).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(
      /catalog_tags, schema_tags.*: loses.*REST stands in for catalogs/s,
    ),
  });

  const lines = runSummary(await project.harvest(), 'partial').split('\n');

  expect(lines.filter((line) => line.includes('tags on'))).toEqual([
    expect.stringMatching(/tags on catalogs.*tags on tables.*CAN USE/),
  ]);
});

test("a fallback's few statements do not replace everyone's usage", async () => {
  const { warehouse, project } = await withBothRoutes();
  await project.harvest();

  warehouse.deny('system.query');
  warehouse.rest.estate = estateOf('main.s.a', 'main.s.b');
  const report = await project.harvest();

  expect(report.warnings.map(({ message }) => message).join()).toContain('usage_data_source: API');
  expect((await project.json('show', 'main.s.a')).usage).toMatchObject({ reads: 1 });
});

test('usage over REST counts what the system table would, and names its blind spot', async () => {
  const estate = estateOf('main.s.a', 'main.s.idle');

  for (const [index, daysAgo] of [0, 0, 0, 0, 0, 0, 0, 3, 100].entries())
    estate.statement(`SELECT * FROM main.s.a WHERE id = ${index}`, {
      at: RECENTLY - daysAgo * DAY,
      user: `user${index % 2}`,
    });
  estate.statement('SELECT * FROM main.s.idle', { more: { execution_status: 'FAILED' } });
  estate.statement('/* lakemap */ SELECT * FROM main.s.idle');

  const { project } = await overRest(estate);
  const bySql = new Project().useWarehouse(await FakeWarehouse.start(estate));

  expect((await project.harvest()).usage).toEqual((await bySql.harvest()).usage);
  expect((await project.json('show', 'main.s.a')).usage).toMatchObject({ reads: 8 });
  expect(JSON.stringify(await project.json('unused'))).toContain('perhaps just its own');
});

test('doctor says what a warehouse and more grants would bring', async () => {
  const { project, rest } = await overRest(smallEstate(), {
    lineage_api_quota: { tables_per_hour: 1 },
  });
  rest.isBrowseOnly = true;

  const { code, stdout } = await project.cli('doctor');

  expect(code).toBe(0);
  expect(stdout).toContain('GRANT SELECT ON TABLE system.query.history TO `reader@example.com`;');
  expect(stdout).toContain(
    'GRANT USE CATALOG, USE SCHEMA, SELECT ON CATALOG main TO `reader@example.com`;',
  );
  rest.isBrowseOnly = false;

  expect((await project.cli('doctor')).stdout).toContain('needs 2 calls for tables');
});

test.each(['lineage_data_source', 'usage_data_source'])(
  '%s: SYSTEM_TABLES needs a warehouse',
  async (key) => {
    const { project } = await overRest(smallEstate(), { [key]: 'SYSTEM_TABLES' });

    expect(() => project.config()).toThrow(new RegExp(`${key}: needs a SQL warehouse`));
  },
);
