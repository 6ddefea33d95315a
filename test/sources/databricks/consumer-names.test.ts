import { expect, test } from 'vitest';
import { EXTRA_RELATIONS, relation } from '../../../src/sources/databricks/relations.js';
import { ALL_READERS, ORDERS, readersOf, withConsumers } from '../../support/consumer-estate.js';
import { estateOf, numbered } from '../../support/estates.js';
import { FakeRest, FORBIDDEN } from '../../support/fake-rest.js';
import { denial, FakeWarehouse } from '../../support/fake-warehouse.js';
import { Project } from '../../support/project.js';
import { printedSql, statementsOf } from '../../support/sql-scripts.js';
import { crashAfter } from '../../support/steps.js';
import { TABLE_EXTRAS, tableExtrasOf, withTableExtras } from '../../support/table-extras.js';
import { ONLY_LINEAGE } from '../../support/warehouse-connection.js';

const WITH_EXTRAS = {
  ...ONLY_LINEAGE,
  include_consumer_names: true,
  include_audit_log: true,
  include_table_metrics: true,
  include_shares: true,
  include_job_triggers: true,
  include_job_costs: true,
  include_masks_and_filters: true,
};

async function warehouseOf(estate, keys = {}) {
  const warehouse = await FakeWarehouse.start(estate);
  warehouse.rest = new FakeRest(estate);

  return { warehouse, project: new Project().useWarehouse(warehouse, { ...WITH_EXTRAS, ...keys }) };
}

/** One dashboard of seven reads the table, and so does a job of each of two workspaces. */
function dashboardEstate() {
  const dashboards = numbered('d', 7).map((dashboard_id) => ({
    dashboard_id,
    display_name: `Board ${dashboard_id}`,
    lifecycle_state: 'TRASHED',
  }));

  return estateOf(ORDERS)
    .event(ORDERS, null, { by: ['DASHBOARD_V3', 'd00000'], more: { workspace_id: '1' } })
    .event(ORDERS, null, { by: ['JOB', '7'], more: { workspace_id: '1' } })
    .event(ORDERS, null, { by: ['JOB', '8'], more: { workspace_id: '2' } })
    .file('rest/dashboards.json', dashboards);
}

test('masks and filters are read where the workspace has the documented names for their columns', async () => {
  const { warehouse, project } = await warehouseOf(withTableExtras(withConsumers()));

  for (const name of ['column_masks', 'row_filters']) {
    for (const [column, other] of Object.entries(relation(name).otherNames))
      await warehouse.alter(`ALTER TABLE sys_${name} RENAME ${column} TO ${other}`);
  }

  expect(await project.harvest()).toMatchObject({
    status: 'complete',
    extras_unread: [],
    warnings: [],
  });
  expect(await tableExtrasOf(project)).toEqual(TABLE_EXTRAS);
});

test('each list costs a probe and one statement, and the probe fetches nothing secret from the audit log', async () => {
  const { warehouse, project } = await warehouseOf(withTableExtras(withConsumers()), {
    include_usage_statistics: true,
  });

  expect(await project.harvest()).toMatchObject({ status: 'complete', extras_unread: [] });
  expect(await readersOf(project)).toEqual(ALL_READERS);
  expect(await tableExtrasOf(project)).toEqual(TABLE_EXTRAS);

  const naming = (name) =>
    warehouse.statements.filter(({ text }) => text.includes(relation(name).systemName));

  // Triggers have a probe and a statement of their own. The audit log's query names shared tables too.
  const further = { jobs: 2, table_share_usage: 1 };

  for (const name of EXTRA_RELATIONS.filter((each) => each !== 'audit'))
    expect(naming(name), name).toHaveLength(2 + (further[name] ?? 0));

  expect(naming('audit')[0].text).toContain(
    'request_params IS NULL AS request_params, response IS NULL AS response FROM',
  );
});

test('with no optional grant, a run and `show` are quiet, and `doctor` gives each GRANT once', async () => {
  const { warehouse, project } = await warehouseOf(dashboardEstate());

  warehouse.rest.intercept = ({ route }) => (route === 'names' ? FORBIDDEN : undefined);
  warehouse.intercept = ({ method, statement }) => {
    const denied = EXTRA_RELATIONS.map((name) => relation(name).systemName).find(
      (table) => method === 'ExecuteStatement' && statement.text.includes(table),
    );

    return denied && denial(denied);
  };

  const report = await project.harvest();

  expect(report).toMatchObject({ status: 'complete', warnings: [], not_provided: [] });
  expect(report.extras_unread).toHaveLength(15);
  expect(await project.cli('show', ORDERS)).toMatchObject({ code: 0, stderr: '' });
  expect(await readersOf(project)).toEqual(['dashboard d00000', 'job 7', 'job 8']);

  const { code, stdout } = await project.cli('doctor');

  expect(code).toBe(0);
  expect(stdout.match(/(?<=GRANT ).*(?= TO `harvester`;)/g)).toEqual([
    'USE CATALOG ON CATALOG system',
    'USE SCHEMA ON SCHEMA system.access',
    'SELECT ON TABLE system.access.audit',
    'USE SCHEMA ON SCHEMA system.lakeflow',
    'SELECT ON TABLE system.lakeflow.jobs',
    'SELECT ON TABLE system.lakeflow.pipelines',
    'USE SCHEMA ON SCHEMA system.alert',
    'SELECT ON TABLE system.alert.alerts',
    'SELECT ON TABLE system.access.workspaces_latest',
    'SELECT ON TABLE system.access.principals_latest',
    'USE SCHEMA ON SCHEMA system.storage',
    'SELECT ON TABLE system.storage.table_metrics_history',
    'USE SCHEMA ON SCHEMA system.information_schema',
    'SELECT ON TABLE system.information_schema.table_share_usage',
    'USE SCHEMA ON SCHEMA system.billing',
    'SELECT ON TABLE system.billing.usage',
    'SELECT ON TABLE system.billing.list_prices',
    'SELECT ON TABLE system.information_schema.column_masks',
    'SELECT ON TABLE system.information_schema.row_filters',
  ]);
});

test("dashboards are listed by the page, and only what is known to be in the source's workspace links to it", async () => {
  const { warehouse, project } = await warehouseOf(dashboardEstate());
  const { workspace_url: origin } = warehouse.keys;
  const readers = async () => (await project.json('show', ORDERS)).read_by;

  await project.harvest(undefined, { onCommit: crashAfter(5, 'readInventory') });
  await project.harvest();

  // The probe, and four pages.
  expect(warehouse.rest.asked('names').filter((list) => list === 'dashboards')).toHaveLength(5);
  expect(await readers()).toMatchObject([
    { name: 'Board d00000', is_deleted: true, url: `${origin}/sql/dashboardsv3/d00000?o=1` },
    { id: '7', url: null },
    { id: '8', url: null },
  ]);

  await project
    .useWarehouse(warehouse, { ...WITH_EXTRAS, workspace_url: `${origin}/?o=1` })
    .harvest();

  expect(await readers()).toMatchObject([
    { name: 'Board d00000' },
    { id: '7', url: `${origin}/jobs/7?o=1` },
    { id: '8', url: null },
  ]);

  warehouse.rest.intercept = ({ name, query }) =>
    name === 'dashboards' && query.page_token ? { status: 500 } : undefined;

  expect((await project.harvest()).unread).toMatchObject([{ feature: 'dashboard_names' }]);
  expect((await readers())[0].name).toBe('Board d00000');
});

test('a snapshot with no extras, and without the newer columns, is complete', async () => {
  const { warehouse, project } = await warehouseOf(dashboardEstate(), {
    snapshot_schema: 'admin.snapshot',
  });

  await warehouse.alter(`
    ${EXTRA_RELATIONS.map((name) => `DROP TABLE sys_${name};`).join('\n')}
    ALTER TABLE sys_table_lineage DROP COLUMN entity_metadata;
    ALTER TABLE sys_column_lineage DROP COLUMN entity_id;
    CREATE TABLE sys_snapshot_log AS
    SELECT unnest(['started', 'inventory', 'lineage', 'history']) AS stage, now() AS logged_at`);

  expect(await project.harvest()).toMatchObject({
    status: 'complete',
    warnings: [{ code: 'columns_missing' }, { code: 'columns_missing' }],
  });
  expect(await readersOf(project)).toEqual(['dashboard d00000', 'job 7', 'job 8']);
  expect((await project.cli('doctor')).stdout).toContain(
    'job_names, job_triggers: admin.snapshot.jobs does not exist',
  );
});

test('an older snapshot of jobs gives their names with no warning, and leaves their triggers unread', async () => {
  const { warehouse, project } = await warehouseOf(
    dashboardEstate().add('jobs', { workspace_id: '1', job_id: '7', name: 'Totals' }),
    { snapshot_schema: 'admin.snapshot' },
  );

  await warehouse.alter('ALTER TABLE sys_jobs DROP COLUMN trigger');

  expect(await project.harvest()).toMatchObject({
    status: 'complete',
    warnings: [],
    extras_unread: [{ feature: 'job_triggers' }],
  });
  expect((await project.json('show', ORDERS)).read_by).toContainEqual(
    expect.objectContaining({ name: 'Totals' }),
  );
});

test('a snapshot copies the extras after all else, and the shared tables in one scan', async () => {
  const statements = statementsOf(await printedSql('snapshot'));
  const extras = statements.slice(statements.findIndex((text) => text.includes("'history'")) + 1);

  expect(extras.flatMap((text) => /\nFROM \w+\.\w+\.(\w+)/.exec(text)?.[1] ?? [])).toEqual(
    EXTRA_RELATIONS,
  );
  expect(extras).toContainEqual(
    expect.stringMatching(/FROM system\.information_schema\.table_share_usage$/),
  );
});

test('`sql grants` covers every system table outside information_schema', async () => {
  const script = await printedSql('grants', 'me');

  for (const name of EXTRA_RELATIONS.filter(
    (each) => !relation(each).systemName.includes('information_schema'),
  ))
    expect(script).toContain(`GRANT SELECT ON TABLE ${relation(name).systemName} TO \`me\`;`);
});
