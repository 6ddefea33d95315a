import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { statedSize } from '../../../src/features/inventory/stated-size.js';
import { unreadFeatures } from '../../../src/features/inventory/unread-details.js';
import { TABLE_EXTRA_KINDS } from '../../../src/model/inventory.js';
import { DAY, estateOf, RECENTLY } from '../../support/estates.js';
import { glueTable } from '../../support/fake-aws.js';
import { HERE, withGlue } from '../../support/glue.js';
import { Project, seeded } from '../../support/project.js';
import { crashAfter } from '../../support/steps.js';
import { storedInventory } from '../../support/stored-inventory.js';
import {
  measured,
  TABLE_EXTRAS,
  tableExtrasOf,
  viewOf,
  withTableExtras,
} from '../../support/table-extras.js';

const [ORDERS, TOTALS] = ['shop.s.orders', 'shop.s.totals'];

async function unreadOf(project, source = 'lake') {
  return unreadFeatures(await viewOf(project), source, TABLE_EXTRA_KINDS);
}

test('the newest rows give sizes, clones, shares and triggers, also when the reads are interrupted', async () => {
  const estate = withTableExtras(estateOf(ORDERS, TOTALS));
  const project = new Project().useExport({ page_size: 1 }).writeExport(estate);
  const reports = [];

  do reports.push(await project.seed(undefined, { onCommit: crashAfter(3, 'readInventory') }));
  while (reports.at(-1).error === 'Simulated crash' && reports.length < 20);

  expect(reports.length).toBeGreaterThan(3);
  expect(reports.at(-1)).toMatchObject({ status: 'complete', warnings: [] });
  expect(await tableExtrasOf(project)).toEqual(TABLE_EXTRAS);
  expect(await unreadOf(project)).toEqual([]);
  expect((await project.cli('show', ORDERS)).stdout).toMatch(/Size +4\.5 TiB/);
});

test('a new size is no change to a table, and a lost file keeps its data but counts as unread', async () => {
  const estate = withTableExtras(estateOf(ORDERS, TOTALS));
  const { project } = await seeded(estate);

  estate.add('table_metrics_history', measured('orders', 0, 6));
  estate.rows.delete('schema_share_usage');

  expect((await project.seed(estate)).unread).toMatchObject([{ feature: 'shares' }]);
  expect(await unreadOf(project)).toEqual(['shares']);
  expect(await tableExtrasOf(project)).toEqual({
    ...TABLE_EXTRAS,
    sizes: { [ORDERS]: 6, [TOTALS]: 0 },
  });
  expect(JSON.stringify(await project.json('diff'))).not.toContain(ORDERS);
});

test("sizes are as of an old export's last event, and one that is stale, dropped or NULL is unknown", async () => {
  const estate = estateOf(ORDERS, 'shop.s.stale', 'shop.s.dropped', 'shop.s.unmeasured')
    .event(ORDERS, null, { at: RECENTLY - 100 * DAY })
    .add(
      'table_metrics_history',
      measured('orders', 101, 1),
      measured('stale', 110, 2),
      measured('dropped', 102, 3),
      measured('dropped', 101, 3, { table_dropped_time: '2020-01-01T00:00:00Z' }),
      measured('unmeasured', 102, 4),
      measured('unmeasured', 101, null),
    );
  const { project } = await seeded(estate);

  expect((await tableExtrasOf(project)).sizes).toEqual({ [ORDERS]: 1 });
});

test('nothing is stored of a table that the filters leave out, and names take the instance', async () => {
  const { project } = await seeded(withTableExtras(estateOf(ORDERS, TOTALS)), {
    platform_instance: 'eu',
    table_pattern: { deny: ['.*totals'] },
  });

  expect((await storedInventory(project)).join()).not.toContain('totals');
  expect(await tableExtrasOf(project)).toMatchObject({
    sizes: { [`eu:${ORDERS}`]: 5e12 },
    triggers: { [`eu:${ORDERS}`]: ['1/70', '2/70'] },
  });
});

test('files with few columns and no events give sizes, shares and job names, but no triggers', async () => {
  const project = new Project().writeExport(estateOf(ORDERS, TOTALS));
  const files = {
    table_metrics_history:
      'catalog_name,schema_name,table_name,snapshot_date,active_bytes\nshop,s,orders,2020-01-30,1\nshop,s,orders,2020-01-31,5000000000\n',
    schema_share_usage: 'catalog_name,schema_name,share_name\nShop,S,everything\n',
    jobs: 'job_id,name\n7,Totals\n',
  };

  for (const [name, text] of Object.entries(files))
    writeFileSync(join(project.exportFolder, `${name}.csv`), text);

  const report = await project.harvest();

  expect(report).toMatchObject({ status: 'complete', warnings: [] });
  expect(report.extras_unread.map(({ feature }) => feature)).not.toContain('job_names');
  expect(await unreadOf(project)).toEqual([
    'job_triggers',
    'job_costs',
    'column_masks',
    'row_filters',
  ]);
  expect(await tableExtrasOf(project)).toMatchObject({
    sizes: { [ORDERS]: 5e9 },
    sharesOfTotals: ['everything'],
  });
});

test("a Glue table's size comes from its parameters, and Glue lacks none of the extras", async () => {
  const { aws, project } = await withGlue();

  aws.database('db', [glueTable('orders', undefined, { Parameters: { sizeKey: '2048' } })]);
  await project.harvest();

  expect((await project.json('show', `${HERE}.db.orders`)).bytes).toBe(2048);
  expect(await unreadOf(project, 'glue')).toEqual([]);
});

test.each([
  [HERE, 'PARQUET', { totalSize: '-1', sizeKey: '5' }, 5],
  [HERE, 'PARQUET', { totalSize: '4', 'spark.sql.statistics.totalSize': '6' }, 6],
  [HERE, 'PARQUET', { totalSize: '0', rawDataSize: '9' }, undefined],
  [HERE, 'ICEBERG', { totalSize: '4' }, undefined],
  ['hive_metastore', 'HIVE', { Statistics: '1536 bytes, 4 rows' }, 1536],
  ['hive_metastore', 'HIVE', { 'Table Properties': '[numFiles=1, totalSize=7]' }, 7],
  ['hive_metastore', 'DELTA', { Statistics: '1536 bytes' }, undefined],
  ['shop', 'PARQUET', { totalSize: '4' }, undefined],
])('in %s, a %s table with %j has the size %s', (catalog, format, properties, bytes) => {
  const name = { catalog, schema: 's', table: 't' };

  expect(statedSize({ name, type: 'EXTERNAL', format, properties })).toBe(bytes);
});
