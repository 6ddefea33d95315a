import { expect, test } from 'vitest';
import { estateOf } from '../support/estates.js';
import { forFile } from '../support/lifetime.js';
import { seeded } from '../support/project.js';
import { until } from '../support/scratch.js';
import { serveWeb } from '../support/web.js';

const shared = forFile(async () => {
  const estate = estateOf('c.my-schema.sales')
    .table('c.order.a', ['border int', 'order_ref int'])
    .table('c.s.border', ['last_order int', 'order_id int'])
    .table('c.s.last_order', ['order_id int'])
    .table('c.s.orders', ['order int'])
    .table('c.t.order', ['id int'])
    .table('c.s.t', ['unit-price int'])
    .table('c.s.people', ['home struct<city:string,geo:array<struct<lat:double>>>', 'mail string'])
    .tag('c.s.people.mail', 'class.email')
    .tag('c.t', 'tier', 'gold')
    .add('catalogs', { catalog_name: 'vacant' })
    .add('schemata', { catalog_name: 'c', schema_name: 'vacant_too' })
    .add('tables', { table_catalog: 'c', table_schema: 's', table_name: 'a.b' });

  const { project } = await seeded(estate);
  const web = await serveWeb(project);
  await until('columns are indexed', async () => (await web.get('/search?q=x')).columns);

  return { project, web };
});

test('the closest names come first, and of columns the commonest', async () => {
  const { web } = shared;
  const { tables, columns } = await web.get('/search?q=order');
  const names = ({ items }) => items.map(({ name }) => name);

  expect(names(tables)).toEqual(['order', 'orders', 'last_order', 'a', 'border']);
  expect(names(columns)).toEqual(['order', 'order_id', 'order_ref', 'last_order', 'border']);
  expect(names((await web.get('/search?q=order&offset=2&limit=2')).columns)).toEqual([
    'order_ref',
    'last_order',
  ]);
});

test.each([
  ['`c`.`my-schema`.`Sales`', ['c.my-schema.sales']],
  ['`my-schema`.sal', ['c.my-schema.sales']],
  ['`a.b`', ['c.s.`a.b`']],
  ['s.a.b', ['c.s.`a.b`']],
])('%s is found, whatever its backticks', async (typed, names) => {
  const { project, web } = shared;
  const { tables } = await web.get(`/search?q=${encodeURIComponent(typed)}`);

  expect(tables.items.map(({ full_name }) => full_name)).toEqual(names);
  expect((await project.json('tables', typed)).map(({ full_name }) => full_name)).toEqual(names);
});

test('a column is found when it is typed with backticks', async () => {
  const { project, web } = shared;
  const { columns } = await web.get('/search?q=%60unit-price%60');

  expect(columns.items).toMatchObject([{ name: 'unit-price' }]);
  expect(await project.json('tables', '`unit-price`')).toMatchObject([{ full_name: 'c.s.t' }]);
});

test.each([
  [
    'last_order.order_i',
    'table_columns',
    [{ table: 'c.s.last_order', column: 'order_id' }],
    'c.s.last_order',
  ],
  [
    's.people.home.city',
    'table_columns',
    [{ table: 'c.s.people', column: 'home.city' }],
    'c.s.people',
  ],
  ['lat', 'columns', [{ name: 'home.geo.lat', table_count: 1 }], 'c.s.people'],
  ['email', 'tags', [{ name: 'class.email', table_count: 1 }], 'c.s.people'],
  ['tier=gold', 'tags', [{ name: 'tier=gold', table_count: 1 }], 'c.t.order'],
])('%s is found among the %s', async (typed, kind, items, table) => {
  const { project, web } = shared;

  expect((await web.get(`/search?q=${encodeURIComponent(typed)}`))[kind].items).toEqual(items);
  expect(await project.json('tables', typed)).toMatchObject([{ full_name: table }]);
});

test('a catalog or a schema with no tables is found, and told from one that is not there', async () => {
  const { web } = shared;
  const exists = async (path) => (await web.get(path)).exists;

  expect((await web.get('/search?q=vacant')).namespaces.items).toEqual([
    { catalog: 'vacant', schema: null, table_count: 0 },
    { catalog: 'c', schema: 'vacant_too', table_count: 0 },
  ]);
  expect([
    await exists('/schemas?catalog=vacant'),
    await exists('/schemas?catalog=nosuch'),
  ]).toEqual([true, false]);
  expect([
    await exists('/tables?catalog=c&schema=vacant_too'),
    await exists('/tables?catalog=c&schema=nosuch'),
  ]).toEqual([true, false]);
});

test('the tables with a tag are listed', async () => {
  expect((await shared.web.get('/tables?tag=class.email')).items).toMatchObject([
    { name: 'people' },
  ]);
});

test.each([
  ['/runs/abc', 'id must be a number.'],
  ['/search', 'q is required.'],
  ['/tables?limit=999&offset=1.5', 'offset must be a whole number. limit must be at most 200.'],
  [
    '/lineage/edges?name=&direction=up',
    'name must not be empty. direction must be one of: upstream, downstream.',
  ],
])('%s is refused in plain words', async (path, error) => {
  expect(await shared.web.send('GET', `/api${path}`)).toMatchObject({
    status: 422,
    body: { error },
  });
});
