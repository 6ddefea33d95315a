import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { sampleEstate } from '../../../src/demo/sample-estate.js';
import { COLUMNS, estateOf, numbered, RECENTLY, twinEstate } from '../../support/estates.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { Project, seeded } from '../../support/project.js';

// Faults that people have reported against other harvesters of Unity Catalog.

async function connected(estate, keys = {}) {
  const warehouse = await FakeWarehouse.start(estate);

  return { warehouse, project: new Project().useWarehouse(warehouse, keys) };
}

test('denied lineage makes the run partial, names the grant and keeps the edges', async () => {
  const { project, warehouse } = await connected(twinEstate(2));
  await project.harvest();
  const edges = await project.json('lineage');

  warehouse.deny('system.access.table_lineage');
  const report = await project.harvest();
  const grant = 'GRANT SELECT ON TABLE system.access.table_lineage TO `harvester`;';

  expect(report).toMatchObject({
    status: 'partial',
    warnings: [{ message: expect.stringContaining(grant) }],
  });
  expect(await project.json('lineage')).toEqual(edges);
  expect((await project.cli('lineage')).stderr).toMatch(
    /Could not read lineage.*last good read \d{4}-/,
  );
  expect(await project.cli('doctor')).toMatchObject({
    code: 3,
    stdout: expect.stringContaining(grant),
  });
});

test('no lineage and unreadable lineage look different', async () => {
  const { project, warehouse } = await connected(estateOf('c.s.t'));

  warehouse.deny('system.access.table_lineage');
  await project.harvest();
  expect((await project.cli('lineage')).stderr).toMatch(/Could not read lineage.*\(never read\)/);
  expect((await project.json('show', 'c.s.t')).consumers).toBeNull();

  warehouse.intercept = () => undefined;
  await project.harvest();
  expect((await project.cli('lineage')).stderr).toBe(
    'Lineage was read, and there are no such edges.\n',
  );
  expect((await project.json('show', 'c.s.t')).consumers).toBe(0);
});

test('a denied catalog is not taken for a dropped one', async () => {
  const { project, warehouse } = await connected(estateOf('sales.s.a', 'sales.s.b', 'hr.s.t'));
  const first = await project.harvest();

  warehouse.deny('information_schema.tables', 'sales');

  expect(await project.harvest()).toMatchObject({
    status: 'partial',
    unread: [
      {
        catalog: 'sales',
        last_good_read: first.started_at,
        reason: expect.stringContaining('GRANT BROWSE ON CATALOG `sales`'),
      },
    ],
  });
  expect(await project.tableNames()).toEqual(['hr.s.t', 'sales.s.a', 'sales.s.b']);
});

test('with lineage and usage off, nothing touches system.query or system.access', async () => {
  const { project, warehouse } = await connected(twinEstate(1), {
    include_table_lineage: false,
    include_usage_statistics: false,
  });
  warehouse.deny('system.query');

  expect(await project.harvest()).toMatchObject({
    status: 'complete',
    warnings: [],
    counts: { tables: 2 },
  });
  expect((await project.cli('doctor')).code).toBe(0);
  expect(warehouse.statements.filter(({ text }) => /system\.(query|access)/.test(text))).toEqual(
    [],
  );
});

test('redacted text is no SQL, is counted, and gives one warning', async () => {
  const estate = estateOf('c.s.a', 'c.s.b', 'c.s.c')
    .event('c.s.a', 'c.s.b', { sql: '<REDACTED>' })
    .event('c.s.a', 'c.s.c', { sql: '<Redacted>' });
  const { project, report } = await seeded(estate, { page_size: 1 });

  expect(await project.json('lineage')).toMatchObject([{ sql: null }, { sql: null }]);
  expect(report).toMatchObject({
    status: 'complete',
    warnings: [{ count: 2, message: expect.stringMatching(/^2 edges .*databricks_pii_access/) }],
  });
  expect((await project.cli('doctor')).stdout).toMatch(
    /2 of the 2 newest statements read <REDACTED>.\n.*databricks_pii_access/,
  );
});

test("a struct field's name can hold colons", async () => {
  const { project } = await seeded(estateOf().table('c.s.t', ['kpis struct<kpi:7:score:bigint>']));

  expect((await project.json('show', 'c.s.t')).columns).toMatchObject([
    {
      type_name: 'struct<kpi:7:score:bigint>',
      fields: [{ name: 'kpi:7:score', type_name: 'bigint' }],
    },
  ]);
});

test('spaces in a type make no difference, in scoring either', async () => {
  const { project } = await seeded(
    estateOf()
      .table('c.a.t', ['items array < struct < sku: string > >'])
      .table('c.b.t', ['items array<struct<sku:string>>']),
  );

  expect((await project.json('show', 'c.a.t')).columns).toEqual(
    (await project.json('show', 'c.b.t')).columns,
  );
  expect((await project.json('duplicates'))[0].pairs).toMatchObject([
    { type_similarity: 1, composite_score: 1 },
  ]);
});

test('dots and quotes in names survive SQL and every output format', async () => {
  const names = ['geo.lat', 'size"'];
  const estate = estateOf("eu-prod.s.it's")
    .table(
      'eu-prod.s.t',
      names.map((name) => `${name} double`),
    )
    .event("eu-prod.s.it's", 'eu-prod.s.t', { columns: names.map((name) => ['id', name]) });

  const { project } = await connected(estate, { page_size: 1 });
  await project.harvest();

  expect((await project.json('show', '`eu-prod`.s.t')).columns.map(({ name }) => name)).toEqual(
    names,
  );
  expect(
    parse((await project.cli('show', 'eu-prod.s.t', '--format', 'csv')).stdout, {
      columns: true,
    }).map(({ name }) => name),
  ).toEqual(names);
  expect((await project.cli('show', 'eu-prod.s.t')).stdout).toMatch(
    /geo\.lat +double\n +size" +double/,
  );
  expect(
    (await project.json('lineage', "eu-prod.s.it's"))[0].columns.map(({ target }) => target),
  ).toEqual(names);
  expect((await project.cli('sql', 'grants', 'a`b', '--catalog', 'eu-prod')).stdout).toContain(
    'GRANT BROWSE ON CATALOG `eu-prod` TO `a``b`;',
  );
});

test('a path with no table name resolves, and keeps its case', async () => {
  const estate = estateOf('c.s.out')
    .table('c.s.lower', COLUMNS, { path: 's3://lake/leads' })
    .table('c.s.capital', COLUMNS, { path: 's3://lake/Leads' })
    .event('s3a://lake/leads/', 'c.s.out', { columns: [['id', 'id']] });

  expect(await (await seeded(estate)).project.json('lineage', 'c.s.out')).toMatchObject([
    { source: 'c.s.lower', columns: [{ source: 'id', target: 'id' }] },
  ]);
});

test('a brace list is cut from a path', async () => {
  const { project } = await seeded(estateOf('c.s.t').event('s3://lake/clicks/{d1,d2}', 'c.s.t'));

  expect(await project.flows()).toEqual(['s3://lake/clicks -> c.s.t']);
});

test('a table is never its own source, by name or by path', async () => {
  const estate = estateOf('c.s.s').table('c.s.t', COLUMNS, { path: 's3://lake/t' });
  for (const source of ['c.s.t', 'c.s.s', 's3://lake/t']) estate.event(source, 'c.s.t');

  expect(await (await seeded(estate)).project.flows()).toEqual(['c.s.s -> c.s.t']);
});

test('every kind of table has lineage, and an unknown kind is kept and counted', async () => {
  const types = ['MANAGED', 'STREAMING_TABLE', 'MATERIALIZED_VIEW', 'METRIC_VIEW', 'FUTURE_KIND'];
  const estate = estateOf();

  for (const [index, type] of types.entries()) estate.table(`c.s.t${index}`, COLUMNS, { type });
  for (const index of [1, 2, 3])
    estate.event(`c.s.t${index - 1}`, `c.s.t${index}`, { more: { target_type: types[index] } });

  const { project, report } = await seeded(estate);

  expect((await project.json('tables')).map(({ table_type }) => table_type)).toEqual(types);
  expect(
    (await project.json('lineage')).map(({ kind, target_type }) => [kind, target_type]),
  ).toEqual([
    ['TRANSFORMED', 'STREAMING_TABLE'],
    ['VIEW', 'MATERIALIZED_VIEW'],
    ['VIEW', 'METRIC_VIEW'],
  ]);
  expect(report.warnings).toMatchObject([
    { code: 'metric_view_unread' },
    { code: 'unknown_table_type', count: 1, message: expect.stringContaining('FUTURE_KIND') },
  ]);
});

test('a tag needs no value, and keeps its dots and slashes', async () => {
  const { project } = await seeded(
    estateOf('c.s.t')
      .tag('c.s.t', 'class.phone')
      .tag('c.s.t', 'team', 'a/b')
      .tag('c.s.t.note', 'class.phone'),
  );
  const table = await project.json('show', 'c.s.t');

  expect(table.tags).toEqual([
    { name: 'class.phone', value: null },
    { name: 'team', value: 'a/b' },
  ]);
  expect(table.columns[2].tags).toEqual([{ name: 'class.phone', value: null }]);
});

test('only text and small integers cross the driver', async () => {
  const { project, warehouse } = await connected(sampleEstate(RECENTLY));
  await project.harvest();

  // The row that a probe reads is thrown away.
  const cells = warehouse.statements
    .filter(({ kind }) => kind !== 'probe')
    .flatMap(({ rows = [] }) => rows.flat());

  expect(cells.length).toBeGreaterThan(500);
  expect(
    cells.filter(
      (cell) =>
        typeof cell !== 'string' &&
        cell !== null &&
        !(typeof cell !== 'object' && Number.isSafeInteger(Number(cell))),
    ),
  ).toEqual([]);
});

test('ids past 2^53 keep their digits', async () => {
  const project = new Project().writeExport(estateOf('c.s.a', 'c.s.b'));
  const write = (name, ...records) =>
    writeFileSync(join(project.exportFolder, `${name}.jsonl`), records.join('\n'));
  const edge =
    '"source_table_full_name": "c.s.a", "target_table_full_name": "c.s.b", "statement_id": "s", "workspace_id": 9007199254740993';

  write(
    'table_lineage',
    `{${edge}, "entity_id": 9007199254740993}`,
    `{${edge}, "entity_id": 9007199254740992}`,
  );
  write(
    'query_history',
    '{"statement_id": "s", "workspace_id": 9007199254740993, "statement_text": "right"}',
    '{"statement_id": "s", "workspace_id": 9007199254740992, "statement_text": "wrong"}',
  );
  await project.harvest();

  expect(await project.json('lineage')).toMatchObject([{ sql: 'right' }]);
  expect((await project.json('show', 'c.s.a')).consumers).toBe(2);
});

test('uneven chunks are stored as they come, and no table is split', async () => {
  const estate = estateOf(...numbered('c.s.t', 300)).table(
    'c.s.t00100_wide',
    numbered('c', 5000).map((name) => `${name} int`),
  );
  const { project, warehouse } = await connected(estate, { page_size: 20 });
  const { db } = await project.store();

  const sizes = [1, 0, 97, 3, 0, 45];
  const backlogs = [];

  warehouse.intercept = async ({ method, statement }) => {
    if (method !== 'FetchResults' || statement.kind !== 'tables') return undefined;

    const stored = await db
      .selectFrom('inventory')
      .select('id')
      .where('kind', '=', 'tables')
      .execute();
    backlogs.push(statement.served - stored.length);

    return { chunk: sizes[backlogs.length % sizes.length] };
  };

  expect((await project.harvest()).counts).toMatchObject({ tables: 301, columns: 5900 });
  expect((await project.json('show', 'c.s.t00100_wide')).columns.map(({ name }) => name)).toEqual(
    numbered('c', 5000),
  );

  // The driver holds one chunk back. Beyond that, what is not yet stored never amounts to a page.
  expect(backlogs.length).toBeGreaterThan(10);
  expect(Math.max(...backlogs)).toBeLessThan(20 + Math.max(...sizes));
});

test('the side tables of materialised views are left out, counted and never duplicates', async () => {
  const { project, report } = await seeded(
    estateOf(
      'c.a.real',
      ...['a', 'b', 'c'].map((schema) => `c.${schema}.__materialization_mat_1f2e_sales_1`),
    ),
  );

  expect(await project.tableNames()).toEqual(['c.a.real']);
  expect(report).toMatchObject({
    left_out: [{ code: 'side_table', count: 3 }],
    counts: { duplicate_groups: 0 },
  });
});
