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
