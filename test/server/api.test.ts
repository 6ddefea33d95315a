import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { ORDERS, ordersIn, SENSORS } from '../support/duplicates.js';
import { estateOf, numbered } from '../support/estates.js';
import { FakeWarehouse } from '../support/fake-warehouse.js';
import { forFile } from '../support/lifetime.js';
import { Project, seeded } from '../support/project.js';
import { until } from '../support/scratch.js';
import { crashAfter } from '../support/steps.js';
import { serveWeb } from '../support/web.js';

const served = async (estate) => serveWeb((await seeded(estate)).project);
const names = ({ items }) => items.map((item) => item.full_name ?? item.name ?? item.label);

const twins = forFile(() => seeded(ordersIn('a.s.orders', 'b.s.orders')));
const serveTwins = (app, flags) => serveWeb(twins.project.useExport({}, { app }), flags);

describe('before any scan', () => {
  test('lists are empty, and the rest say what to do', async () => {
    const web = await serveWeb(new Project());

    for (const path of ['list', 'schemas', 'tables'])
      expect(await web.get(`/catalog/${path}`)).toEqual([]);

    expect(await web.get('/duplicates/groups')).toEqual([]);
    expect(await web.get('/overview')).toMatchObject({ run: null, counts: null, is_stale: false });
    expect(await web.get('/catalog/scan-status')).toMatchObject({ state: 'idle', result: null });
    expect(await web.get('/catalog/cache-status')).toEqual({
      valid: false,
      reason: 'No run has committed yet.',
    });

    expect((await web.send('GET', '/api/catalog/table/a/b/c')).status).toBe(400);
    expect((await web.post('/duplicates/detect')).status).toBe(400);
    expect((await web.post('/catalog/cache-load')).status).toBe(409);
  });
});

describe('the last committed run', () => {
  test('is the cache, until it is stale', async () => {
    const { body } = await (await serveTwins({})).post('/catalog/cache-load');

    expect(body).toMatchObject({
      cache_age_days: 0,
      groups: [{ tables: ['a.s.orders', 'b.s.orders'] }],
      scan_result: {
        per_catalog: { a: { catalog: 'a', schema_count: 1, table_count: 1, column_count: 8 } },
        total: { catalog_count: 2, schema_count: 2, table_count: 2, column_count: 16 },
        groups_count: 1,
      },
    });

    const stale = await serveTwins({ stale_after_days: 0 });

    expect(await stale.get('/catalog/cache-status')).toMatchObject({ valid: false, scan_id: 1 });
    expect((await stale.get('/overview')).is_stale).toBe(true);
    expect((await stale.post('/catalog/cache-load')).status).toBe(409);
  });

  test('is what is shown while another is unfinished, and gives way when that commits', async () => {
    const { project } = await seeded(estateOf('a.s.one'));
    const web = await serveWeb(project);

    await project.seed(estateOf('a.s.one', 'a.s.two'), {
      onCommit: crashAfter(1, 'scoreDuplicates'),
    });

    expect(names(await web.get('/tables'))).toEqual(['a.s.one']);
    expect(await web.get('/catalog/scan-status')).toMatchObject({
      state: 'failed',
      error: 'Simulated crash',
      catalogs_scanned: ['a'],
    });
    expect(await web.get('/runs/2')).toMatchObject({ can_resume: true, temporal_url: null });
    expect((await web.send('GET', '/api/runs/2/changes')).status).toBe(409);

    await project.seed();

    expect(names(await web.get('/tables'))).toEqual(['a.s.one', 'a.s.two']);
    expect((await web.get('/runs/2/changes')).items).toMatchObject([{ name: 'a.s.two' }]);
  });

  test('says so everywhere if it is partial, the metrics included', async () => {
    const { project, report } = await seeded(estateOf('a.s.t', 'b.s.t'));
    await project.seed(estateOf('a.s.t'));
    const web = await serveWeb(project);

    const status = await web.get('/catalog/scan-status');

    expect(status).toMatchObject({
      is_partial: true,
      catalogs_scanned: ['a'],
      errors: [expect.stringContaining('catalog b')],
    });
    expect(status.result.per_catalog.b).toMatchObject({
      error: expect.any(String),
      table_count: 0,
    });
    expect(await web.get('/overview')).toMatchObject({
      unread_count: 1,
      unread: [{ catalog: 'b' }],
    });
    expect((await web.get('/catalogs')).items.map(({ is_unread }) => is_unread)).toEqual([
      false,
      true,
    ]);
    expect((await web.get('/runs/2')).can_resume).toBe(true);

    const { text } = await web.send('GET', '/metrics');
    const [, lastComplete] = /^lakemap_last_complete_run_timestamp_seconds (.*)$/m.exec(text);

    expect(text).toContain('lakemap_unread_scopes{source="lake"} 1\n');
    expect(text).toContain('lakemap_latest_run_status{status="partial"} 1\n');
    expect(Number(lastComplete)).toBeCloseTo(Date.parse(report.finished_at) / 1000, 0);
  });

  test('can be read with no Temporal, and a scan says why it cannot start', async () => {
    const web = await serveTwins({});

    expect(await web.post('/catalog/scan-all')).toMatchObject({
      status: 503,
      body: { detail: expect.stringContaining('Temporal is not running. Start `lakemap up`') },
    });
    expect((await web.get('/catalog/scan-status')).state).toBe('completed');
    expect((await web.get('/tables')).total).toBe(2);
  });
});

describe('tables', () => {
  const name = 'a/b "c" <i>%,#';
  const columns = ['parcel string', 'carrier string', 'weight double', 'route string'];

  const web = forFile(() =>
    served(
      ordersIn('c.a.all_orders', 'c.b.orders', 'd.a.sales')
        .table('d.a.probes', SENSORS)
        .table(`e.s.${name}`, columns)
        .table(`f.s.${name}`, columns),
    ),
  );

  test('are paged, and searched by name and by column', async () => {
    await until('columns are indexed', async () => (await web.get('/search?q=x')).columns);

    expect(await web.get('/tables?limit=1&offset=1')).toMatchObject({
      total: 6,
      items: [{ name: 'orders' }],
    });
    expect(names(await web.get('/tables?catalog=D&schema=A'))).toEqual(['d.a.probes', 'd.a.sales']);
    expect((await web.get('/catalog/tables?schema=a')).map(({ name }) => name)).toEqual([
      'all_orders',
      'probes',
      'sales',
    ]);

    expect(names((await web.get('/search?q=ORDERS')).tables)).toEqual([
      'c.b.orders',
      'c.a.all_orders',
    ]);
    expect(names((await web.get('/search?q=orders+all')).tables)).toEqual(['c.a.all_orders']);
    expect((await web.get('/search?q=_id')).columns.items).toEqual([
      { name: 'order_id', table_count: 3 },
      { name: 'customer_id', table_count: 3 },
    ]);
    expect(names(await web.get('/tables?column=Voltage'))).toEqual(['d.a.probes']);
  });

  test('are found whatever their names hold', async () => {
    const key = `e.s.${name},f.s.${name}`;

    expect(await web.get(`/catalog/table/e/s/${encodeURIComponent(name)}`)).toMatchObject({
      name,
      group: { member_count: 2 },
    });
    expect((await web.send('GET', '/api/table?name=c.s.none')).status).toBe(404);

    await web.post('/duplicates/dismiss', {
      group_key: key,
      group_type: 'object',
      rationale: 'Fine',
    });
    expect((await web.get('/groups?catalog=e')).total).toBe(0);

    await web.send('DELETE', `/api/duplicates/dismiss/${encodeURIComponent(key)}`);
    expect((await web.get('/groups?catalog=e')).total).toBe(1);
  });
});

describe('groups', () => {
  const web = forFile(() =>
    served(
      ordersIn('a.s.orders', 'a.s.orders_bak', 'b.s.orders')
        .table('dev.s.probes', SENSORS)
        .table('prod.s.probes', SENSORS),
    ),
  );

  test('are filtered by tag, catalog and text', async () => {
    expect(await web.get('/groups')).toMatchObject({
      total: 1,
      tag_counts: { environment_copy: 1, shards: 0 },
    });
    expect(names(await web.get('/groups?hide='))).toEqual(['Orders', 'Probes']);
    expect(names(await web.get('/groups?hide=&catalog=PRO'))).toEqual(['Probes']);
    expect(names(await web.get('/groups?hide=&q=bak'))).toEqual(['Orders']);
    expect((await web.get('/groups/1?offset=2')).members).toMatchObject({
      total: 3,
      items: [
        { table: 'a.s.orders_bak', role: 'copy', keeper: 'a.s.orders', gold_parts: { trust: -45 } },
      ],
    });
  });

  test.each([
    ['sg:a.s,b.s', 'schema'],
    ['sg:a.s.t,sg:b.s.t', 'object'],
  ])(
    'are dismissed and restored by the key %s, as a group of type %s',
    async (group_key, group_type) => {
      const web = await serveWeb(new Project());

      await web.post('/duplicates/dismiss', { group_key });
      expect(await web.get('/duplicates/dismissed')).toMatchObject([{ group_key, group_type }]);

      await web.send('DELETE', `/api/duplicates/dismiss/${group_key}`);
      expect(await web.get('/duplicates/dismissed')).toEqual([]);
    },
  );

  test.each(['a.s.t', 'a.s,b.s'])(
    'are not dismissed by %s, which is no two tables',
    async (group_key) => {
      const web = await serveWeb(new Project());

      expect((await web.post('/duplicates/dismiss', { group_key })).status).toBe(422);
    },
  );

  test('once dismissed, leave the list, the counts and the plan', async () => {
    const plan = async () =>
      parse((await web.send('GET', '/api/cleanup?format=csv')).text, { columns: true });

    expect(await plan()).toHaveLength(2);
    expect((await web.post('/groups/1/dismissal', { rationale: ' ' })).status).toBe(422);
    await web.post('/groups/1/dismissal', { rationale: 'Audit' });

    expect(await web.get('/groups')).toMatchObject({ total: 0, dismissed_count: 1 });
    expect((await web.get('/groups?dismissed=true')).items[0].dismissal.rationale).toBe('Audit');
    expect((await web.get('/overview')).duplicates.groups).toBe(0);
    expect(await plan()).toEqual([]);

    await web.send('DELETE', '/api/groups/1/dismissal');
    expect((await web.get('/overview')).duplicates).toEqual({ groups: 1, copies: 2, exposed: 0 });
  });
});

describe('lineage', () => {
  const web = forFile(() => {
    const estate = estateOf('c.bronze.a', 'c.s.b', 'c.s.c', 'c.s.d')
      .event('s3://lake/In', 'c.bronze.a')
      .event('c.bronze.a', 'c.s.b', {
        sql: 'INSERT INTO c.s.b TABLE c.bronze.a',
        columns: [
          ['amount', 'note'],
          ['id', 'id'],
        ],
      })
      .event('c.s.b', 'c.s.c', { columns: [['note', 'amount']] })
      .event('c.s.c', 'c.s.b', { columns: [['amount', 'note']] })
      .event('c.s.b', 'c.s.d', { columns: [['id', 'id']] });

    for (const parent of numbered('c.up.p', 200)) estate.event(parent, 'c.s.d');

    return served(estate);
  });

  test('is given hop by hop, with what lies beyond', async () => {
    expect(await web.get('/lineage/edges?name=C.S.B&direction=upstream&limit=1')).toMatchObject({
      total: 2,
      items: [
        {
          source: { name: 'c.bronze.a', upstream_count: 1 },
          sql: 'INSERT INTO c.s.b TABLE c.bronze.a',
        },
      ],
    });
    expect(await web.get('/lineage/node?name=s3://lake/In')).toMatchObject({
      kind: 'location',
      downstream_count: 1,
    });
  });

  test('a trace takes no further hop once it has enough edges, and says so', async () => {
    const trace = (enough) =>
      web.get(`/lineage/trace?name=c.s.b&column=NOTE&enough_edges=${enough}`);
    const [short, whole] = [await trace(1), await trace(3)];

    expect(short.edges.map(({ source }) => source.name).sort()).toEqual([
      'c.bronze.a',
      'c.s.b',
      'c.s.c',
    ]);
    expect([short.is_truncated, whole.is_truncated, whole.edges.length]).toEqual([true, false, 4]);
  });

  test('traces a column both ways, and once round a cycle', async () => {
    const { edges } = await web.get('/lineage/trace?name=c.s.b&column=NOTE');

    expect(
      edges.map(({ source, target, columns }) => [source.name, target.name, columns]).sort(),
    ).toEqual([
      ['c.bronze.a', 'c.s.b', [{ source: 'amount', target: 'note' }]],
      ['c.s.b', 'c.s.c', [{ source: 'note', target: 'amount' }]],
      ['c.s.c', 'c.s.b', [{ source: 'amount', target: 'note' }]],
      ['s3://lake/In', 'c.bronze.a', []],
    ]);
    expect(edges.filter(({ certainty }) => certainty === 'possible')).toMatchObject([
      { source: { name: 's3://lake/In' } },
    ]);
  });

  test('is given as whole graphs, of bounded size', async () => {
    const { nodes } = await web.get('/compare/lineage-graph/c/s/b/c/s/c');

    expect(nodes.find(({ id }) => id === 'c.bronze.a')).toMatchObject({
      label: 'bronze.a',
      tier: 'bronze',
      is_shared_ancestor: true,
      depth_from_a: 1,
      depth_from_b: 2,
    });
    expect((await web.get('/catalog/table-lineage/c/s/d')).nodes).toHaveLength(150);
    expect((await web.get('/catalog/table-lineage/c/bronze/a?depth=1')).edges).toMatchObject([
      { target: 'c.s.b' },
    ]);
  });
});

test('a read-only server changes nothing', async () => {
  const web = await serveTwins({}, { readOnly: true });
  const body = { group_key: 'a.s.orders,b.s.orders', rationale: 'Fine' };

  for (const path of [
    'catalog/scan-all',
    'duplicates/detect',
    'duplicates/dismiss',
    'groups/1/dismissal',
  ])
    expect((await web.post(`/${path}`, body)).status, path).toBe(403);

  expect((await web.send('DELETE', '/api/duplicates/dismiss/cache-load')).status).toBe(403);
  expect((await web.post('/catalog/cache-load')).status).toBe(200);
});

describe('sample rows', () => {
  test('are off unless the config says so, and an export has none', async () => {
    const statusWith = async (app) =>
      (await (await serveTwins(app)).send('GET', '/api/compare/sample/a/s/orders')).status;

    expect([await statusWith({}), await statusWith({ sample_rows: true })]).toEqual([403, 409]);
  });

  test("say why the warehouse refused, without lakemap's token", async () => {
    const warehouse = await FakeWarehouse.start(estateOf().table('c.s.or`ders', ORDERS));
    const project = new Project().useWarehouse(warehouse, {}, { app: { sample_rows: true } });
    await project.harvest();

    let asked;
    warehouse.intercept = ({ method, statement }) => {
      if (method !== 'ExecuteStatement') return undefined;
      asked = statement.text;

      return {
        sqlState: '42501',
        sqlError: `[INSUFFICIENT_PERMISSIONS] No SELECT for ${warehouse.keys.token}`,
      };
    };

    const { status, text } = await (await serveWeb(project)).send(
      'GET',
      '/api/compare/sample/c/s/or%60ders',
    );

    expect(asked).toContain('FROM `c`.`s`.`or``ders` LIMIT 10');
    expect([status, text]).toEqual([502, expect.stringContaining('No SELECT')]);
    expect(text).not.toContain(warehouse.keys.token);
  });
});
