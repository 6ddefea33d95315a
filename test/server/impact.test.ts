import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { RECENTLY } from '../support/estates.js';
import { forFile } from '../support/lifetime.js';
import { seeded } from '../support/project.js';
import { serveWeb } from '../support/web.js';
import {
  CALENDAR,
  FORMULA_ID,
  IN_HIVE,
  ORDERS,
  shopEstate,
  WORKSPACE,
} from '../support/web-estate.js';

const shop = forFile(async () => {
  const { project } = await seeded(shopEstate());

  return { project, ...(await serveWeb(project)) };
});

const refusalOf = async (path) => {
  const { status, body } = await shop.send('GET', `/api${path}`);

  return [status, body.detail];
};

describe('impact', () => {
  const STATUS = `name=${ORDERS}&column=status`;

  test('is the report that the command gives, by `name` or by `table`', async () => {
    const report = await shop.project.json('impact', ORDERS, '--column', 'status');

    expect(report.tables.map(({ table }) => table)).toContain('shop.gold.open_orders');
    expect(await shop.get(`/impact?${STATUS}`)).toEqual(report);
    expect(await shop.get(`/impact?table=${ORDERS}&column=STATUS`)).toEqual(report);
  });

  test('downloads as CSV, in which no name is a formula', async () => {
    const { headers, text } = await shop.send('GET', `/api/impact?${STATUS}&format=csv`);

    expect(headers['content-disposition']).toBe('attachment; filename="lakemap-impact.csv"');
    expect(parse(text, { columns: true })).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ tell: 'cat@example.com', certainty: 'possible' }),
        expect.objectContaining({ kind: 'dashboard', name: `'${FORMULA_ID}`, certainty: 'sure' }),
      ]),
    );
  });

  test('is grouped by whom to tell, and keeps the workspace of each consumer', async () => {
    const { summary, groups, one_off_copies } = await shop.get(`/impact/by-owner?${STATUS}`);

    expect(summary).toMatch(/^Sure to break: 2 tables and /);
    expect(groups.map(({ tell }) => tell)).toEqual([
      'ann@example.com',
      'bob@example.com',
      'cat@example.com',
      null,
    ]);
    expect(groups.at(-1).affected.find(({ id }) => id === 'train')).toMatchObject({
      workspace: WORKSPACE,
      certainty: 'possible',
    });
    expect(one_off_copies).toMatchObject([{ table: 'shop.scratch.orders_copy' }]);
  });

  test('refuses a misspelt column or table, rather than say that nothing breaks', async () => {
    expect(await refusalOf(`/impact?name=${ORDERS}&column=statos`)).toEqual([
      422,
      expect.stringMatching(/has no column statos\. Did you mean status/),
    ]);
    expect((await refusalOf('/impact?name=shop.silver.odrers'))[0]).toBe(404);
    expect((await refusalOf('/impact'))[0]).toBe(422);
  });
});

describe('the graph', () => {
  test("gives a node's last write, also under an alias, and counts its readers", async () => {
    const last_write = new Date(RECENTLY).toISOString();

    expect(await shop.get(`/lineage/node?name=${ORDERS}`)).toMatchObject({
      last_write,
      reader_count: 1,
    });
    expect(await shop.get('/lineage/node?name=shop.ext.orders')).toMatchObject({
      last_write,
      reader_count: 0,
    });
  });

  test('gives every neighbour and reader of a table, with people last', async () => {
    const { edges, readers } = await shop.get(
      `/lineage/neighbours?name=${CALENDAR}&direction=downstream`,
    );

    expect(edges).toHaveLength(300);
    expect(edges[0].source).toMatchObject({ downstream_count: 300, reader_count: 42 });
    expect(readers.map(({ kind }) => kind)).toEqual([
      ...Array(30).fill('dashboard'),
      ...Array(12).fill('user'),
    ]);
  });

  test('finds a job in each workspace that has its id, and starts from only one', async () => {
    const found = await shop.get('/lineage/consumers?q=train');
    const { tables } = await shop.get(`/lineage/consumer?id=train&workspace=${WORKSPACE}`);

    expect(found.map(({ workspace }) => workspace)).toEqual([WORKSPACE, '2']);
    expect(tables.map(({ node, role }) => [role, node.name])).toEqual([
      ['write', 'shop.gold.forecast'],
      ['feed', ORDERS],
    ]);
    expect(await refusalOf('/lineage/consumer?id=train')).toEqual([
      422,
      expect.stringContaining('job in workspace 2'),
    ]);
    expect((await refusalOf('/lineage/consumer?id=load&kind=dashboard'))[0]).toBe(404);
  });
});

test('a table that is known only from its use is found by its full name', async () => {
  expect((await shop.get(`/search?q=${IN_HIVE}`)).tables.items).toMatchObject([
    { full_name: IN_HIVE },
  ]);
  expect(await shop.get(`/lineage/node?name=${IN_HIVE}`)).toMatchObject({
    kind: 'missing',
    has_page: true,
  });
  expect((await shop.get('/search?q=hive_metastore.old.other')).tables.total).toBe(0);
});

test('every member of a group is listed', async () => {
  const members = await shop.get('/access/members?name=staff');

  expect(members).toHaveLength(45);
  expect(members).toContain('member00044@example.com');
});

test("a duplicate group's tables can be searched", async () => {
  const { group } = await shop.get('/table?name=shop.scratch.orders_copy');
  const { members } = await shop.get(`/groups/${group.group_id}?q=SCRATCH`);

  expect(members).toMatchObject({ total: 1, items: [{ table: 'shop.scratch.orders_copy' }] });
});
