import { DAY, estateOf, numbered, RECENTLY } from './estates.js';

export const ORDERS = 'shop.silver.orders';
export const CALENDAR = 'shop.hub.calendar';
export const IN_HIVE = 'hive_metastore.old.visits';
export const CHAIN = [...'abcdefg'].map((letter) => `shop.chain.${letter}`);
export const WORKSPACE = '1000000000000001';
export const FORMULA_ID = '=<b>board</b>';

const DAYS = [RECENTLY - 2 * DAY, RECENTLY - DAY, RECENTLY];

/** A shop whose orders are used in every way, and whose calendar is used by 300 tables and 30 dashboards. */
export function shopEstate() {
  const estate = estateOf();

  addOrders(estate);
  addCalendar(estate);

  for (const [index, table] of CHAIN.entries())
    estate.table(table, ['step int']).event(CHAIN[index - 1] ?? null, table);

  return estate
    .table('shop.core.unread', ['id bigint'])
    .table('shop.aa.contracts', [
      'id bigint',
      'buyer string',
      'total double',
      'order_start_date date',
    ])
    .table('shop.bb.contracts', [
      'id bigint',
      'buyer string',
      'total double',
      'order_end_date date',
    ])
    .statement(`SELECT step FROM ${CHAIN.at(-1)}`, { user: 'hal@example.com' })
    .statement(`SELECT page FROM ${IN_HIVE}`, { user: 'hal@example.com' })
    .grant(CALENDAR, 'staff', 'SELECT')
    .group('staff', ...numbered('member', 45).map((name) => `${name}@example.com`));
}

function addOrders(estate) {
  const columns = ['id bigint', 'status string', 'amount double'];

  estate
    .table('shop.bronze.orders', ['id bigint', 'state string', 'amount double'])
    .table(ORDERS, columns, { owner: 'ann@example.com', path: 's3://shop/orders' })
    .table('shop.ext.orders', columns, { owner: 'ann@example.com', path: 's3://shop/orders' })
    .table('shop.gold.open_orders', ['id bigint'], {
      owner: 'bob@example.com',
      view: `SELECT id FROM ${ORDERS} WHERE status = 'open'`,
    })
    .table('shop.gold.forecast', ['score double'], { owner: 'cat@example.com' })
    .table('shop.scratch.orders_copy', columns)
    .event(ORDERS, 'shop.scratch.orders_copy', {
      by: ['NOTEBOOK', 'trial'],
      sql: `CREATE TABLE shop.scratch.orders_copy AS SELECT * FROM ${ORDERS}`,
      columns: ['id', 'status', 'amount'].map((name) => [name, name]),
    });

  for (const at of DAYS) {
    estate
      .event('shop.bronze.orders', ORDERS, {
        at,
        by: ['JOB', 'load'],
        columns: [['state', 'status']],
      })
      .event(ORDERS, 'shop.gold.forecast', { at, by: ['JOB', 'train'] })
      .event(ORDERS, null, { at, by: ['DASHBOARD_V3', FORMULA_ID], columns: [['status', null]] })
      .event('shop.gold.open_orders', null, { at, by: ['DASHBOARD_V3', 'backlog'] });
  }

  // Another workspace has a job with the same id.
  estate.event('shop.bronze.orders', null, { by: ['JOB', 'train'], more: { workspace_id: '2' } });
}

function addCalendar(estate) {
  estate.table(CALENDAR, ['day_key int']);

  for (const table of numbered('shop.marts.t', 300))
    estate.table(table, ['day int']).event(CALENDAR, table, { columns: [['day_key', 'day']] });

  for (const id of numbered('board', 30))
    estate.event(CALENDAR, null, { by: ['DASHBOARD_V3', id], columns: [['day_key', null]] });

  for (const user of numbered('user', 12))
    estate.statement(`SELECT day_key FROM ${CALENDAR}`, { user: `${user}@example.com` });
}
