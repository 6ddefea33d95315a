import { describe, expect, test } from 'vitest';
import { DAY, estateOf, RECENTLY } from '../../support/estates.js';
import { glueTable } from '../../support/fake-aws.js';
import { codesOf, HERE, withGlue } from '../../support/glue.js';
import { seeded } from '../../support/project.js';
import { storeText } from '../../support/scenario.js';

function withView(view, columns = ['id bigint'], details = {}) {
  return estateOf('c.s.a', 'c.s.b', 'c.s.other').table('c.s.v', columns, {
    view,
    type: 'VIEW',
    ...details,
  });
}

test("a view's text gives its edges and mappings, under the view's own column names", async () => {
  const view = 'SELECT a.id, b.amount * 2 FROM a JOIN s.b USING (id) JOIN far.s.t ON true';
  const { project, report } = await seeded(withView(view, ['Key bigint', 'twice double']));

  expect(report.warnings).toEqual([]);
  expect(await project.mappingsInto('c.s.v')).toEqual(['c.s.a.id>Key', 'c.s.b.amount>twice']);
  expect(await project.json('lineage')).toMatchObject([
    { source: 'c.s.a', kind: 'VIEW', origins: ['view'], sql: view },
    { source: 'c.s.b' },
    { source: 'far.s.t', source_kind: 'missing' },
  ]);
});

test('a short name that matches no table is not guessed', async () => {
  const { project, report } = await seeded(withView('SELECT id FROM elsewhere'));

  expect(await project.flows()).toEqual([]);
  expect(codesOf(report)).toEqual(['view_input_unplaced']);
});

test("a star follows its table's columns although the text is the same", async () => {
  const estate = (...columns) =>
    estateOf().table('c.s.a', columns).table('c.s.v', columns, { view: 'SELECT * FROM a' });
  const { project } = await seeded(estate('x int'));

  await project.seed(estate('x int', 'y int'));

  expect(await project.mappingsInto('c.s.v')).toEqual(['c.s.a.x>x', 'c.s.a.y>y']);
});

test("a star's new column is not taken for one that the table has lost", async () => {
  const { project } = await seeded(
    withView('SELECT * FROM a', ['id int', 'amount int', 'gone int']),
  );

  expect(await project.mappingsInto('c.s.v')).toEqual(['c.s.a.amount>amount', 'c.s.a.id>id']);
});

test('a rewritten view loses its old sources, though the lineage tables remember them', async () => {
  const recorded = (estate) =>
    estate
      .event('c.s.a', 'c.s.v', { at: RECENTLY - DAY, columns: [['id', 'id']] })
      .event('c.s.a', 'c.s.other');

  const { project } = await seeded(recorded(withView('SELECT id FROM a')));
  expect(await project.flows()).toEqual(['c.s.a -> c.s.other', 'c.s.a -> c.s.v']);

  await project.seed(recorded(withView('SELECT id FROM b', ['id bigint'], { alteredAt: 0 })));

  expect(await project.json('lineage')).toMatchObject([
    { source: 'c.s.a', target: 'c.s.other', last_seen: new Date(RECENTLY).toISOString() },
    { source: 'c.s.b', target: 'c.s.v' },
  ]);
});

test('edges are kept while the text is hidden, and go with the view', async () => {
  const { project } = await seeded(withView('SELECT id FROM a'));

  await project.seed(withView(undefined).add('views'));
  expect(await project.mappingsInto('c.s.v')).toEqual(['c.s.a.id>id']);

  await project.seed(estateOf('c.s.a', 'c.s.b', 'c.s.other').add('views'));
  expect(await project.flows()).toEqual([]);
});

test('views that cannot be parsed are counted by reason, and cost the others nothing', async () => {
  const estate = withView('SELECT id FROM a')
    .table('c.s.huge', ['id int'], { view: `SELECT ${'id, '.repeat(300_000)} id FROM a` })
    .table('c.s.deep', ['id int'], {
      view: `SELECT ${'('.repeat(2000)}id${')'.repeat(2000)} FROM a`,
    });

  const { project, report } = await seeded(estate);

  expect(report.status).toBe('complete');
  expect(codesOf(report)).toEqual(['view_too_complex', 'view_too_large']);
  expect(await project.flows()).toEqual(['c.s.a -> c.s.v']);
});

test("an Athena view is read as Trino, in the view's own default database", async () => {
  const { aws, project } = await withGlue();
  const originalSql = 'SELECT "id" FROM a UNION SELECT id FROM awsdatacatalog.db.b';
  const encoded = Buffer.from(
    JSON.stringify({ originalSql, schema: 'db', columns: [{ name: 'id', type: 'bigint' }] }),
  );

  aws.database('db', [glueTable('a'), glueTable('b')]);
  aws.database('mart', [
    {
      Name: 'v',
      TableType: 'VIRTUAL_VIEW',
      ViewOriginalText: `/* Presto View: ${encoded.toString('base64')} */`,
    },
  ]);
  await project.harvest();

  expect(await project.mappingsInto(`${HERE}.mart.v`)).toEqual([
    `${HERE}.db.a.id>id`,
    `${HERE}.db.b.id>id`,
  ]);
});

describe('SQL that may not be stored as it is', () => {
  const YAML =
    "source: c.s.a\nfilter: note = 'marker' # marker\nmeasures:\n  - {name: m, expr: \"sum(amount) filter (where note = 'marker')\"}";

  const estate = () =>
    withView("SELECT id FROM a WHERE note = 'marker'")
      .table('c.s.metrics', ['m double'], { type: 'METRIC_VIEW', view: YAML })
      .event('c.s.a', 'c.s.b', {
        sql: "INSERT INTO c.s.b SELECT * FROM c.s.a WHERE note = 'marker'",
      })
      .statement("INSERT INTO c.s.other SELECT * FROM c.s.b WHERE note = 'marker' -- marker");

  const FLOWS = ['c.s.a -> c.s.b', 'c.s.a -> c.s.metrics', 'c.s.b -> c.s.other', 'c.s.a -> c.s.v'];

  test('is masked everywhere, and gives the same lineage', async () => {
    const { project } = await seeded(estate(), { mask_sql_literals: true });

    expect(await storeText(project)).not.toContain('marker');
    expect(await project.flows()).toEqual(FLOWS);
    expect((await project.json('show', 'c.s.v')).view_definition).toBe(
      "SELECT id FROM a WHERE note = '?'",
    );
    expect((await project.json('show', 'c.s.metrics')).properties['metric_view.filter']).toBe(
      "note = '?'",
    );
  });

  test('is left out everywhere, and gives the same lineage', async () => {
    const { project } = await seeded(estate(), { store_sql: false });

    expect(await storeText(project)).not.toContain('marker');
    expect(await project.flows()).toEqual(FLOWS);
    expect(await project.mappingsInto('c.s.v')).toEqual(['c.s.a.id>id']);
    expect(
      JSON.stringify([
        await project.map(),
        await project.everyTable(),
        await project.json('queries'),
      ]),
    ).not.toMatch(/where/i);
  });

  test('is no longer shown once masking is switched on, even if the history has lost it', async () => {
    const { project } = await seeded(estate());
    const later = estate();

    later.rows.set('query_history', []);
    await project.useExport({ mask_sql_literals: true }).seed(later);

    expect(await project.flows()).toEqual(FLOWS);
    expect(
      JSON.stringify([
        await project.map(),
        await project.everyTable(),
        await project.json('queries'),
      ]),
    ).not.toContain('marker');
  });
});
