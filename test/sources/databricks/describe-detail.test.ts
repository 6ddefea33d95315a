import { expect, test } from 'vitest';
import { isoTime } from '../../../src/model/time.js';
import { company } from '../../features/cleanup/company.js';
import { ago } from '../../features/impact/estate.js';
import { credential } from '../../support/consumer-estate.js';
import { DAY } from '../../support/estates.js';
import { denial, FakeWarehouse, PRINCIPAL } from '../../support/fake-warehouse.js';
import { Project } from '../../support/project.js';
import { ONLY_LINEAGE } from '../../support/warehouse-connection.js';

const KEYS = { ...ONLY_LINEAGE, include_table_metrics: true };

async function warehouseOfCopies(keys = {}) {
  const estate = company()
    .live('c.s.orders', 'order')
    .idle('c.s.unrelated', 'other')
    .copied('c.s.broken', 'c.s.orders')
    .copied('c.s.denied', 'c.s.orders')
    .copied('c.s.eu-copy', 'c.s.orders', { how: null })
    .copied('c.s.measured', 'c.s.orders')
    .copied('c.s.shallow', 'c.s.orders', { how: 'SHALLOW CLONE', type: 'MANAGED_SHALLOW_CLONE' })
    .sized('c.s.measured', 1);

  const warehouse = await FakeWarehouse.start(estate);
  warehouse.sizes = { 'c.s.orders': 5e12, 'c.s.eu-copy': 4.9e12 };

  const project = new Project().useWarehouse(warehouse, { ...KEYS, ...keys });

  return {
    estate,
    warehouse,
    project,

    /** The tables that were asked about since the last call. */
    asked: () =>
      warehouse.statements
        .splice(0)
        .flatMap(
          ({ text }) => /^\/\* lakemap \*\/ DESCRIBE DETAIL c\.s\.(.*)/.exec(text)?.[1] ?? [],
        ),

    sizes: async () =>
      Object.fromEntries(
        (await project.json('tables')).flatMap(({ full_name, bytes }) =>
          bytes === null ? [] : [[full_name, bytes]],
        ),
      ),
  };
}

const ALL_SIZES = { 'c.s.orders': 5e12, 'c.s.eu-copy': 4.9e12, 'c.s.measured': 2 ** 20 };

test('copies and keepers with no metrics are asked once, and one that fails costs only itself', async () => {
  const { warehouse, project, asked, sizes } = await warehouseOfCopies();

  warehouse.intercept = ({ method, statement }) => {
    if (method !== 'ExecuteStatement') return undefined;
    if (statement.text.endsWith('DETAIL c.s.denied')) return denial('c.s.denied');

    return statement.text.endsWith('DETAIL c.s.broken') ? { sqlError: 'NullPointer' } : undefined;
  };

  expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
  expect(new Set(asked())).toEqual(new Set(['broken', 'denied', '`eu-copy`', 'orders']));
  expect(await sizes()).toEqual(ALL_SIZES);

  await project.harvest();

  expect(asked()).toEqual([]);
  expect(await sizes()).toEqual(ALL_SIZES);

  // A table that takes the name of another does not take its size.
  delete warehouse.sizes['c.s.orders'];
  await warehouse.alter(
    `UPDATE sys_tables SET created = '${isoTime(ago(500))}' WHERE table_name = 'orders'`,
  );
  await project.harvest();

  expect(asked()).toEqual(['orders']);
  expect(await sizes()).not.toHaveProperty(['c.s.orders']);
});

test('each harvest asks about no more than the limit, also if it is interrupted, and the next goes on', async () => {
  const { project, asked, sizes } = await warehouseOfCopies({ describe_detail_limit: 2 });
  const first = [];

  const crashOnceAsked = () => {
    if (first.push(...asked()) > 0) throw new Error('Simulated crash');
  };

  expect(await project.harvest(undefined, { onCommit: crashOnceAsked })).toMatchObject({
    status: 'failed',
  });
  expect(await project.harvest()).toMatchObject({ run: 1, status: 'complete' });
  expect([first.length, asked().length]).toEqual([2, 0]);

  await project.harvest();

  expect(new Set([...first, ...asked()]).size).toBe(4);
  expect(await sizes()).toEqual(ALL_SIZES);
});

test('a size is asked again after two weeks, and goes when the limit is 0', async () => {
  const { warehouse, project, asked, sizes } = await warehouseOfCopies();
  await project.harvest();
  asked();

  const { db } = await project.store();
  const stored = db.selectFrom('inventory').selectAll().where('kind', '=', 'described_sizes');

  for (const { id, body } of await stored.execute()) {
    const aged = body.replace(/(?<="askedAt":)\d+/, (time) => Number(time) - 15 * DAY);

    await db.updateTable('inventory').set({ body: aged }).where('id', '=', id).execute();
  }

  warehouse.sizes['c.s.orders'] = 5.1e12;
  await project.harvest();

  expect(await sizes()).toEqual({ ...ALL_SIZES, 'c.s.orders': 5.1e12 });

  await project.useWarehouse(warehouse, { ...KEYS, describe_detail_limit: 0 }).harvest();

  expect(await sizes()).toEqual({ 'c.s.measured': 2 ** 20 });
});

test('an outage while asking gives a warning, and the next harvest asks again', async () => {
  const { warehouse, project, sizes } = await warehouseOfCopies();
  let isDown = false;

  warehouse.intercept = ({ method, statement }) => {
    isDown ||= statement?.text.includes('DESCRIBE DETAIL') ?? false;

    return isDown && method === 'ExecuteStatement' ? { sqlError: 'NullPointer' } : undefined;
  };

  expect(await project.harvest()).toMatchObject({
    status: 'complete',
    warnings: [{ code: 'sizes_unasked' }],
  });

  warehouse.intercept = () => undefined;
  await project.harvest();

  expect(await sizes()).toEqual(ALL_SIZES);
});

test('the reader of a snapshot asks nothing', async () => {
  const { project, asked } = await warehouseOfCopies({ snapshot_schema: 'admin.snapshot' });

  expect(await project.harvest()).toMatchObject({ counts: { duplicate_groups: 1 } });
  expect(asked()).toEqual([]);
});

test('asking is no read, even where the query history does not show it', async () => {
  const { estate, warehouse, project } = await warehouseOfCopies({ include_audit_log: true });
  const enginesOf = async (table) =>
    (await project.json('show', table)).read_by.flatMap(({ kind, id }) =>
      kind === 'engine' ? id : [],
    );

  await project.harvest();

  for (const table of ['c.s.eu-copy', 'c.s.unrelated'])
    credential(estate, table, PRINCIPAL, { at: Date.now() });
  warehouse.load(estate);
  await project.harvest();

  expect(await enginesOf('c.s.eu-copy')).toEqual([]);
  expect(await enginesOf('c.s.unrelated')).toEqual([PRINCIPAL]);
});
