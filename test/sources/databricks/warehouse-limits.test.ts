import { describe, expect, test } from 'vitest';
import { collect } from '../../../src/model/collections.js';
import { COLUMNS, estateOf, numbered } from '../../support/estates.js';
import { FakeWarehouse, TOO_MUCH_DATA } from '../../support/fake-warehouse.js';
import { Project } from '../../support/project.js';
import { printedSql, statementsOf } from '../../support/sql-scripts.js';

/** A relation, and the first condition on its rows if there is one. */
const SCAN = /system\.information_schema\.(\w+)(?: (?!WHERE)\w+)?(?:\s+WHERE (\S+ = |1=0$))?/g;

/** These belong to the metastore, so they are not asked for by catalog. */
const METASTORE_LISTS = [
  'catalogs',
  'table_share_usage',
  'schema_share_usage',
  'column_masks',
  'row_filters',
];

function scansOfEveryCatalog(statements) {
  return statements
    .flatMap((text) => [...text.matchAll(SCAN)])
    .filter(
      ([, name, filter]) =>
        !METASTORE_LISTS.includes(name) && !/catalog(_name)? = |1=0/.test(filter),
    )
    .map(([, name]) => name);
}

describe('every scan of information_schema names its catalog', () => {
  const estate = () =>
    estateOf('crm.s.customers', 'shop.s.orders', 'shop.t.lines', 'shop.t.metrics')
      .table('hidden.s.raw', COLUMNS, { path: 's3://lake/raw' })
      .event('s3://lake/raw', 'shop.s.orders')
      .primaryKey('crm.s.customers', 'id')
      .primaryKey('shop.s.orders', 'id')
      .foreignKey('shop.s.orders', ['id'], 'crm.s.customers')
      .foreignKey('shop.t.lines', ['id'], 'shop.s.orders');

  test.each([
    ['in a harvest', () => {}],
    [
      'when reads are narrowed',
      (warehouse) => {
        warehouse.intercept = ({ method, statement }) =>
          method === 'ExecuteStatement' &&
          /key_columns|column_lists/.test(statement.text) &&
          !/table_schema = :p\d+/.test(statement.text)
            ? TOO_MUCH_DATA
            : undefined;
      },
    ],
    [
      'when catalogs cannot be listed',
      (warehouse) => warehouse.deny('information_schema.catalogs'),
    ],
  ])('%s', async (_, disturb) => {
    const warehouse = await FakeWarehouse.start(estate());
    const project = new Project().useWarehouse(warehouse, {
      catalog_pattern: { deny: ['hidden'] },
      include_hive_metastore: false,
    });

    warehouse.lists.catalogs = 403;
    disturb(warehouse);
    await project.harvest();

    expect(scansOfEveryCatalog(warehouse.statements.map(({ text }) => text))).toEqual([]);

    for (const [table, parent] of [
      ['shop.s.orders', 'crm.s.customers'],
      ['shop.t.lines', 'shop.s.orders'],
    ]) {
      expect(JSON.stringify((await project.json('show', table)).foreign_keys)).toContain(parent);
    }
    expect(await project.flows()).not.toContain('s3://lake/raw -> shop.s.orders');
  });

  test.each(['snapshot', 'export'])('in `sql %s`', async (command) => {
    const statements = statementsOf(await printedSql(command));

    expect(statements.join()).toContain('system.information_schema.columns');
    expect(scansOfEveryCatalog(statements)).toEqual([]);
  });
});

test('push-down works with more catalogs than a statement can have parameters', async () => {
  const catalogs = numbered('c', 300);
  const estate = estateOf(...catalogs.map((catalog) => `${catalog}.s.t`))
    .event('c00299.s.t', null, { sql: 'SELECT id FROM c00299.s.t' })
    .event('c0029.s.t', null, { sql: 'SELECT id FROM c0029.s.t' });

  const warehouse = await FakeWarehouse.start(estate);
  const project = new Project().useWarehouse(warehouse);
  const { config, sources } = await project.context();
  const watcher = {
    signal: new AbortController().signal,
    requested() {},
    alive() {},
    waiting() {},
  };

  const read = await sources.with(config.sources[0], watcher, async (reader) => {
    const request = { kind: 'usage', slice: {}, probe: await reader.probe(), catalogs };

    return collect(reader.usage.read(request, undefined));
  });

  expect(read.flatMap(({ items }) => items)).toMatchObject([{ sql: 'SELECT id FROM c00299.s.t' }]);
});
