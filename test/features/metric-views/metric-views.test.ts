import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { estateOf } from '../../support/estates.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { codesOf } from '../../support/glue.js';
import { Project, seeded } from '../../support/project.js';

const VIEW = 'c.s.metrics';

function estateWith(spec, columns = ['total double'], details = {}) {
  return estateOf('c.s.orders')
    .table('c.s.buyers', ['id bigint', 'name string', 'land int'])
    .table('c.geo.lands', ['id int', 'name string'])
    .table(VIEW, columns, {
      type: 'METRIC_VIEW',
      view: typeof spec === 'object' ? stringify(spec) : spec,
      ...details,
    });
}

const fields = (entries) => Object.entries(entries).map(([name, expr]) => ({ name, expr }));

const SIMPLE = { source: 'c.s.orders', measures: fields({ total: 'sum(amount)' }) };

describe('column lineage', () => {
  const joins = [
    { name: 'buyer', source: 's.buyers', joins: [{ name: 'land', source: '`c`.geo.`lands`' }] },
  ];

  test.each([
    [
      'source.col and a bare column',
      { fields: fields({ a: 'source.id', b: 'lower(Note)' }) },
      'c.s.orders.id>a c.s.orders.note>b',
    ],
    [
      'a nested join, by chain or by alias',
      { joins, dimensions: fields({ a: 'buyer.land.name', b: 'land.id', d: 'buyer.land' }) },
      'c.geo.lands.id>b c.geo.lands.name>a c.s.buyers.land>d',
    ],
    [
      'an earlier field',
      { fields: fields({ 'Half Sum': 'amount / 2', b: '`half sum` + id' }) },
      'c.s.orders.amount>b c.s.orders.amount>Half Sum c.s.orders.id>b',
    ],
    [
      'a parameter and a count',
      { parameters: [{ name: 'rate' }], measures: fields({ a: 'count(1) * rate' }) },
      '',
    ],
    [
      'measures that name each other',
      { measures: fields({ a: 'MEASURE(B)', b: 'sum(amount) + MEASURE(a)' }) },
      'c.s.orders.amount>a c.s.orders.amount>b',
    ],
    [
      'a measure named like a column',
      { measures: fields({ amount: 'sum(id)', m: 'MEASURE(amount) / sum(amount)' }) },
      'c.s.orders.id>amount c.s.orders.id>m c.s.orders.amount>m',
    ],
    [
      'a format of the wrong shape',
      { measures: [{ name: 'm', expr: 'sum(id)', format: { type: { toString: 1 } } }] },
      'c.s.orders.id>m',
    ],
    [
      'a wildcard',
      { joins, fields: [{ expr: 'buyer.* EXCEPT (id, land)' }] },
      'c.s.buyers.name>name',
    ],
    [
      'a SQL source and a SQL join',
      {
        source: 'SELECT amount * 2 AS x FROM orders',
        joins: [{ name: 'j', source: '(SELECT name n FROM c.s.buyers)' }],
        fields: fields({ a: 'x', b: 'j.n' }),
      },
      'c.s.buyers.name>b c.s.orders.amount>a',
    ],
    [
      'a source that cannot be seen',
      { source: '`a.b`.s.t', fields: fields({ a: 'x.y' }) },
      '`a.b`.s.t.x>a',
    ],
  ])('through %s', async (_, spec, wanted) => {
    const { project, report } = await seeded(estateWith({ source: 'c.s.orders', ...spec }));

    expect(report.warnings).toEqual([]);
    expect(new Set(await project.mappingsInto(VIEW))).toEqual(
      new Set(wanted.split(/ (?=[c`])/).filter(Boolean)),
    );
  });

  test('through another metric view', async () => {
    const view = stringify({
      source: VIEW,
      measures: fields({ total: 'MEASURE(total)', twice: '2 * MEASURE(total)' }),
    });
    const { project, report } = await seeded(
      estateWith(SIMPLE).table('c.s.top', ['total double', 'twice double'], {
        type: 'METRIC_VIEW',
        view,
      }),
    );

    expect(report.warnings).toEqual([]);
    expect(await project.mappingsInto('c.s.top')).toEqual([
      `${VIEW}.total>total`,
      `${VIEW}.total>twice`,
    ]);
  });

  test('falls back on recorded lineage when the source cannot be placed', async () => {
    const { project, report } = await seeded(
      estateWith({ ...SIMPLE, source: 'nowhere' }).event('c.s.orders', VIEW, {
        at: Date.now() - 9e6,
      }),
    );

    expect(await project.flows()).toEqual([`c.s.orders -> ${VIEW}`]);
    expect(codesOf(report)).toContain('metric_view_source_unplaced');
  });
});

test('the spec is shown as descriptions, tags and properties', async () => {
  const window = { order: 'day', range: 'trailing 7 day', semiadditive: 'last' };

  const yaml = `version: 1.0\n${stringify({
    source: 'c.s.orders',
    comment: 'From the YAML',
    filter: 'amount > 0',
    joins: [{ name: 'b', source: 'c.s.buyers', using: ['id'] }],
    materialization: {
      schedule: 'every 6 hours',
      mode: 'relaxed',
      materialized_views: [{ name: 'all' }],
    },
    dimensions: [
      {
        name: 'Day',
        expr: 'note',
        description: 'Old style',
        window: [window],
        synonyms: ['date', 'when'],
      },
    ],
    measures: [
      {
        name: 'Total',
        expr: 'sum(amount)',
        display_name: 'Sales',
        window: [window],
        format: {
          type: 'currency',
          currency_code: 'EUR',
          hide_group_separator: true,
          decimal_places: { type: 'exact', places: 0 },
        },
      },
      {
        name: 'share',
        expr: 'MEASURE(TOTAL) / 2',
        comment: 'Half',
        window: [{ order: 'a' }, { order: 'b' }],
      },
    ],
  })}`;

  const details = {
    comment: 'From the catalog',
    columnComments: { total: 'Kept', share: 'Replaced' },
  };
  const { project } = await seeded(
    estateWith(`$$${yaml}$$`, ['day string', 'total double', 'share double'], details),
  );
  const table = await project.json('show', VIEW);

  expect(table).toMatchObject({
    table_type: 'METRIC_VIEW',
    comment: 'From the YAML',
    view_definition: yaml,
    metric_view: { materialized: true },
  });
  expect(table.metric_view.measures[1]).toMatchObject({
    from_measures: ['Total'],
    from_columns: ['c.s.orders.amount'],
  });

  expect(
    table.columns.map(({ comment, tags }) => [comment, ...tags.map(({ name }) => name)]),
  ).toEqual([
    ['Old style', 'Dimension'],
    ['Kept', 'Measure', 'Window Measure'],
    ['Half', 'Measure', 'Window Measure'],
  ]);

  expect(table.properties).toEqual({
    'metric_view.spec_version': '1.0',
    'metric_view.filter': 'amount > 0',
    'metric_view.joins': '[{"name":"b","source":"c.s.buyers","using":["id"]}]',
    'metric_view.materialization.schedule': 'every 6 hours',
    'metric_view.materialization.mode': 'relaxed',
    'metric_view.materialization.materialized_views': '[{"name":"all"}]',
    'metric_view.field.day.synonyms': 'date,when',
    'metric_view.field.total.display_name': 'Sales',
    'metric_view.field.total.format.type': 'currency',
    'metric_view.field.total.format.currency_code': 'EUR',
    'metric_view.field.total.format.hide_group_separator': 'True',
    'metric_view.field.total.format.decimal_places.type': 'exact',
    'metric_view.field.total.format.decimal_places.places': '0',
    'metric_view.field.total.window.order': 'day',
    'metric_view.field.total.window.range': 'trailing 7 day',
    'metric_view.field.total.window.semiadditive': 'last',
    'metric_view.field.share.window': '[{"order":"a"},{"order":"b"}]',
  });

  expect((await project.cli('show', VIEW)).stdout).toMatch(
    /Dimensions\n {2}Day +note\n\nMeasures\n {2}Total +sum\(amount\)/,
  );
});

test('what the limits cut or drop is counted', async () => {
  const synonyms = ['x'.repeat(256), 7, { a: 1 }, ...'abcdefghijkl'];
  const measure = {
    name: 'm',
    expr: 'sum(amount)',
    display_name: '🦆'.repeat(256),
    synonyms,
    format: { type: 'byte', currency_code: 'EUR' },
  };

  const { project, report } = await seeded(
    estateWith({ ...SIMPLE, measures: [measure], materialization: 'materialized' }),
  );
  const { properties, metric_view } = await project.json('show', VIEW);

  expect(metric_view.materialized).toBe(true);
  expect(properties).toEqual({
    'metric_view.field.m.display_name': '🦆'.repeat(255),
    'metric_view.field.m.synonyms': `${'x'.repeat(255)},a,b,c,d,e,f,g,h,i`,
    'metric_view.field.m.format.type': 'byte',
  });

  expect(
    Object.fromEntries(
      report.warnings.map(({ code, count }) => [code.replace('metric_view_', ''), count]),
    ),
  ).toEqual({
    display_name_truncated: 1,
    synonym_truncated: 1,
    synonym_invalid: 2,
    synonyms_capped: 3,
    format_key_unknown: 1,
  });
});

test.each([
  ['broken YAML', 'source: [unclosed'],
  ['plain text', 'just words'],
  ['an alias that holds itself', 'joins: &j [*j]'],
  ['deep nesting', `joins: ${'['.repeat(20_000)}`],
  [
    'an alias bomb',
    [
      'a0: &a0 [x]',
      ...Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]`),
    ].join('\n'),
  ],
])('%s costs one warning, and the table stays', async (_, yaml) => {
  const { project, report } = await seeded(estateWith(yaml));

  expect(report).toMatchObject({
    status: 'complete',
    warnings: [{ code: 'metric_view_broken', message: expect.stringContaining(VIEW) }],
  });
  expect(await project.columnsOf(VIEW)).toEqual(['total double']);
});

test('switched off, a metric view is a plain table with no body', async () => {
  const { project } = await seeded(estateWith(SIMPLE));

  await project.useExport({ include_metric_views: false }).seed();

  expect(await project.json('show', VIEW)).toMatchObject({
    table_type: 'TABLE',
    view_definition: null,
    metric_view: null,
    properties: {},
  });
  expect(await project.flows()).toEqual([]);
});

describe('on a warehouse whose views lack the YAML', () => {
  async function connected() {
    const warehouse = await FakeWarehouse.start(estateWith(undefined));

    return { warehouse, project: new Project().useWarehouse(warehouse) };
  }

  test("it comes from REST, without Spark's settings", async () => {
    const { warehouse, project } = await connected();

    warehouse.tables[VIEW] = {
      view_definition: stringify(SIMPLE),
      properties: { team: 'a', 'view.sqlConfig.spark.sql.ansi.enabled': 'true' },
    };
    await project.harvest();

    expect(await project.mappingsInto(VIEW)).toEqual(['c.s.orders.amount>total']);
    expect((await project.json('show', VIEW)).properties).toEqual({ team: 'a' });
  });

  test("the service's own copy of its SQL is not stored when SQL is masked", async () => {
    const { warehouse, project } = await connected();

    warehouse.tables[VIEW] = {
      view_definition: stringify(SIMPLE),
      properties: { team: 'a', 'metric_view.where': "note = 'x'" },
    };
    await project.useWarehouse(warehouse, { mask_sql_literals: true }).harvest();

    expect((await project.json('show', VIEW)).properties).toEqual({ team: 'a' });
  });

  test('a DESCRIBE that fails in unknown words costs only that view', async () => {
    const { warehouse, project } = await connected();

    warehouse.intercept = ({ method, statement }) =>
      method === 'ExecuteStatement' && statement.text.includes('AS JSON')
        ? { sqlError: '[INTERNAL_ERROR] The view cannot be resolved.' }
        : undefined;

    expect(codesOf(await project.harvest())).toEqual(['metric_view_unread']);
  });

  test('it comes from DESCRIBE, and is kept when nothing answers', async () => {
    const { warehouse, project } = await connected();

    warehouse.descriptions[VIEW] = { view_text: stringify(SIMPLE) };
    expect(codesOf(await project.harvest())).toEqual([]);

    warehouse.deny('DESCRIBE');
    expect(codesOf(await project.harvest())).toEqual(['metric_view_unread']);
    expect(await project.mappingsInto(VIEW)).toEqual(['c.s.orders.amount>total']);
  });
});
