import { dayOf, isoTime } from '../../src/model/time.js';
import { DAY, estateOf, RECENTLY } from './estates.js';

export const ORDERS = 'shop.s.orders';
export const ROBOT = '00000000-0000-4000-8000-0000000000aa';

/** Stands in every place that lakemap must neither store nor copy. */
export const SECRET = 'marker-5e1d09';

/** Noon yesterday, so that times a few minutes apart fall on one day. */
export const NOON = Date.parse(`${dayOf(RECENTLY - DAY)}T12:00:00Z`);

const CREDENTIAL = 'generateTemporaryTableCredential';

/** Adds a row to the audit log. */
export function audit(estate, action_name, request_params, { at = NOON, user, ...more } = {}) {
  return estate.add('audit', {
    event_time: isoTime(at),
    event_date: dayOf(at),
    service_name: 'unityCatalog',
    action_name,
    user_identity: { email: user },
    request_params: { ...request_params, table_url: SECRET },
    response: { status_code: 200, result: SECRET },
    ...more,
  });
}

/** Adds the request of an engine for the credentials of a table's storage. */
export function credential(estate, table_full_name, user, { operation = 'READ', ...more } = {}) {
  return audit(estate, CREDENTIAL, { table_full_name, operation }, { user, ...more });
}

/** Adds to an estate every kind of consumer of `ORDERS`, with structs where Databricks has them. */
export function withConsumers(estate = estateOf()) {
  estate.table(ORDERS, ['id bigint', 'amount double', 'note string']);
  estate.table('shop.s.totals', ['id bigint', 'amount double'], { alteredAt: NOON - 2 * DAY });

  addEvents(estate);
  addStatements(estate);
  addNames(estate);

  credential(estate, ORDERS, 'trino@example.com');
  credential(estate, ORDERS, 'ann@example.com');
  audit(estate, 'deltaSharingQueryTable', {
    share: 'Partners',
    schema: 'public',
    name: 'sales',
    recipient_name: 'acme',
  });
  audit(estate, 'runCommand', { name: SECRET }, { service_name: 'notebook' });

  return estate.add('table_share_usage', {
    catalog_name: 'shop',
    schema_name: 's',
    table_name: 'orders',
    share_name: 'partners',
    shared_as_schema: 'public',
    shared_as_table: 'Sales',
  });
}

function addEvents(estate) {
  const read = (workspace_id, entity_metadata, details = {}) =>
    estate.event(ORDERS, null, { at: NOON, ...details, more: { workspace_id, entity_metadata } });

  for (const run of [0, 1, 2]) {
    estate.event(ORDERS, 'shop.s.totals', {
      at: NOON - run * DAY,
      by: ['NOTEBOOK', '55'],
      user: ROBOT,
      sql: `${run === 2 ? 'CREATE TABLE shop.s.totals AS' : 'INSERT INTO shop.s.totals'} SELECT id, amount FROM ${ORDERS}`,
      columns: [
        ['id', 'id'],
        ['amount', 'amount'],
      ],
      more: {
        workspace_id: '1',
        entity_metadata: { job_info: { job_id: '7', job_run_id: `${run}` }, notebook_id: '55' },
      },
    });

    // The builder gives a statement a workspace of its own.
    estate.rows.get('query_history').at(-1).workspace_id = '1';
  }

  read('2', { job_info: { job_id: '7', job_run_id: '9' } }, { columns: [['note']] });
  read('1', { dlt_pipeline_info: { dlt_pipeline_id: 'p1', dlt_update_id: 'u1' } });
  read('1', { alert_id: 'a1' });
  read('1', { notebook_id: '56' }, { user: 'ann@example.com' });
}

/** These left no lineage. Two sessions give one name to views of different tables. */
function addStatements(estate) {
  const run = (minute, user, sql, more) =>
    estate.statement(sql, {
      at: NOON + minute * 60_000,
      user,
      more: { workspace_id: '1', ...more },
    });

  run(0, 'bo@example.com', `SELECT amount FROM ${ORDERS}`, {
    query_source: { dashboard_id: 'd1' },
  });

  for (const [user, table] of [
    ['cy@example.com', ORDERS],
    ['di@example.com', 'shop.s.totals'],
  ]) {
    run(1, user, `CREATE TEMP VIEW recent AS SELECT id FROM ${table}`, { session_id: user });
    run(2, user, 'SELECT id FROM recent', { session_id: user });
  }
}

function addNames(estate) {
  const at = (daysAgo) => isoTime(NOON - daysAgo * DAY);
  const job = { workspace_id: '1', job_id: '7' };

  estate
    .add(
      'jobs',
      { ...job, name: 'Old name', change_time: at(900), creator_user_name: 'old@example.com' },
      { ...job, name: 'Totals', change_time: at(800), run_as: '100' },
      { ...job, workspace_id: '2', name: 'Export', change_time: at(9), creator_id: '404' },
      { ...job, workspace_id: '2', name: 'Export', change_time: at(1), delete_time: at(1) },
    )
    .add('pipelines', {
      workspace_id: '1',
      pipeline_id: 'p1',
      name: 'Überblick',
      created_by: 'pat@example.com',
      configuration: { password: SECRET },
    })
    .add('alerts', {
      workspace_id: '1',
      alert_id: 'a1',
      display_name: 'No orders',
      owned_by: '101',
    })
    .add(
      'workspaces_latest',
      { workspace_id: '1', workspace_url: 'https://one.example.com/' },
      { workspace_id: '2', workspace_url: 'two.example.com' },
    )
    .add(
      'principals_latest',
      { principal_id: '100', display_name: 'Jo', email: 'jo@example.com' },
      { principal_id: '101', display_name: 'robot', application_id: ROBOT },
    );
}

/** A table's readers, each as "kind id". */
export async function readersOf(project, table = ORDERS) {
  const { read_by } = await project.json('show', table);

  return read_by.map(({ kind, id }) => `${kind} ${id}`).sort();
}

/** Who reads `ORDERS` in `withConsumers`, as `readersOf` gives them. */
export const ALL_READERS = [
  'alert a1',
  'dashboard d1',
  'engine trino@example.com',
  'job 7',
  'job 7',
  'notebook 56',
  'pipeline p1',
  'recipient acme',
  'user cy@example.com',
];
