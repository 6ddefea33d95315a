import { describe, expect, test } from 'vitest';
import { ExportBuilder } from '../../../src/demo/export-builder.js';
import { isoTime } from '../../../src/model/time.js';
import { COLUMNS, DAY, RECENTLY } from '../../support/estates.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { harvested, Project, seeded } from '../../support/project.js';
import { overRest } from '../../support/rest.js';

const NOON = Math.floor(RECENTLY / DAY) * DAY - DAY / 2;
const ago = (days) => NOON - days * DAY;

const LOAD = 'INSERT INTO c.s.b SELECT * FROM c.s.a';

function tablesOf(...names) {
  const estate = new ExportBuilder(NOON);
  for (const name of names) estate.table(name, COLUMNS, { alteredAt: ago(60) });

  return estate;
}

/** Its first and last events stay, so that what lies between can only have been corrected. */
function spanning(estate = tablesOf('c.s.a', 'c.s.b')) {
  for (const days of [20, 0]) estate.event('c.s.log', null, { at: ago(days), sql: 'SELECT 1' });

  return estate;
}

const rowsOf = ({ steps }, step) => steps.find(({ name }) => name === step).rows;

describe('a day that is read again', () => {
  const load = (days, more) => ['c.s.a', 'c.s.b', { at: ago(days), ...more }];
  const first = load(9, { by: ['JOB', '1'], sql: 'first', columns: [['id', 'id']] });
  const mistake = load(1, { by: ['NOTEBOOK', '2'], sql: 'mistake', columns: [['id', 'note']] });

  test('loses an edge, and the reads and writes, that were corrected out of it', async () => {
    const { project } = await seeded(spanning().event(...first));

    await project.seed(spanning());

    expect(await project.flows()).toEqual([]);
    expect(await project.everyTable()).toMatchObject([
      { consumers: 0, last_read: null, usage: { reads: 0 } },
      { last_write: null, usage: { writes: 0 } },
    ]);
  });

  test('gives way to what earlier days say of the same edge, on a warehouse too', async () => {
    const corrected = () => spanning().event(...first);
    const warehouse = await FakeWarehouse.start(corrected().event(...mistake));
    const project = new Project().useWarehouse(warehouse);

    await project.harvest();
    warehouse.load(corrected());
    await project.harvest();

    expect(await project.json('lineage')).toMatchObject([
      {
        last_seen: isoTime(ago(9)),
        sql: 'first',
        entity_types: ['JOB'],
        columns: [{ source: 'id', target: 'id' }],
      },
    ]);
    expect(await project.json('show', 'c.s.a')).toMatchObject({
      consumers: 1,
      last_read: isoTime(ago(9)),
    });
  });

  test('gives way to an earlier statement that made the same edge', async () => {
    const corrected = () => spanning().statement(LOAD, { at: ago(9) });
    const { project } = await seeded(corrected().statement(`${LOAD} -- again`, { at: ago(1) }));

    await project.seed(corrected());
    expect(await project.json('lineage')).toMatchObject([{ last_seen: isoTime(ago(9)) }]);

    await project.seed(spanning());
    expect(await project.flows()).toEqual([]);
  });

  test('loses the oldest statement of the history, if the export has not moved on', async () => {
    const corrected = () =>
      tablesOf('c.s.a', 'c.s.b')
        .event('c.s.log', null, { at: ago(20) })
        .statement('SELECT 1');
    const { project } = await seeded(corrected().statement(LOAD, { at: ago(9) }));

    await project.seed(corrected());

    expect([await project.flows(), await project.json('queries')]).toEqual([[], []]);
  });

  test('keeps the mappings and SQL whose own files cannot be read', async () => {
    const estate = () => spanning().event(...mistake);
    const { project } = await seeded(estate());
    const edges = await project.json('lineage');

    const broken = estate();
    broken.rows.delete('column_lineage');
    broken.rows.delete('query_history');

    expect(await project.seed(broken)).toMatchObject({ status: 'partial' });
    expect(await project.json('lineage')).toEqual(edges);
  });

  test('keeps SQL that has since been hidden', async () => {
    const { project } = await seeded(spanning().event(...load(1, { sql: 'seen once' })));

    await project.seed(spanning().event(...load(1, { sql: '<REDACTED>' })));

    expect(await project.json('lineage')).toMatchObject([{ sql: 'seen once' }]);
  });

  test('does not bring the earlier days with it when nothing was corrected', async () => {
    const nightly = (last) => {
      const estate = spanning().event('c.s.b', 'c.s.a', { at: ago(15) });

      for (let days = 12; days >= last; days -= 1) {
        estate.event(...load(days, { ...first[2], at: ago(days) }));
        estate.statement('INSERT INTO c.s.a SELECT * FROM c.s.b', { at: ago(days) });
      }

      return estate;
    };

    const { project } = await seeded(nightly(1));
    const second = await project.seed(nightly(0));

    // One edge, three tables' activity and a later write, and two statements a day for three days, with today's own.
    expect([rowsOf(second, 'streamLineage'), rowsOf(second, 'readUsage')]).toEqual([5, 7]);
  });
});

test('with --fresh, an edge that the lineage API no longer gives is gone', async () => {
  const { rest, project } = await overRest(tablesOf('c.s.a', 'c.s.b').event('c.s.a', 'c.s.b'));
  await project.harvest();
  expect(await project.flows()).toEqual(['c.s.a -> c.s.b']);

  rest.estate = tablesOf('c.s.a', 'c.s.b');
  await project.harvest(undefined, { fresh: true });

  expect(await project.flows()).toEqual([]);
});

describe('days that have dropped out of an export', () => {
  /** As `lakemap sql export` cuts it, with one day more of the history than of the lineage. */
  const week = (last) => {
    const estate = tablesOf('c.s.a', 'c.s.b', 'c.s.private');

    for (let days = last + 7; days >= last; days -= 1) {
      estate.statement(`SELECT id FROM c.s.a WHERE note = 'marker'`, { at: ago(days) });
      if (days === 12) estate.statement('SELECT id FROM c.s.private', { at: ago(days) });
      if (days < last + 7) estate.event('c.s.b', days === 11 ? 'c.s.a' : null, { at: ago(days) });
    }

    return estate;
  };

  const seenBy = async (project) => ({
    flows: await project.flows(),
    reads: (await project.json('show', 'c.s.a')).usage.reads,
  });

  test('keep their lineage and usage, until --fresh', async () => {
    const { project } = await seeded(week(6));

    await project.seed(week(4));
    expect(await seenBy(project)).toEqual({ flows: ['c.s.b -> c.s.a'], reads: 10 });

    await project.seed(undefined, { fresh: true });
    expect(await seenBy(project)).toEqual({ flows: [], reads: 8 });
  });

  test('outlast a change of config, and show only what it allows', async () => {
    const { project } = await seeded(week(8), { mask_sql_literals: false });

    await project.useExport({ table_pattern: { deny: ['.*private'] } }).seed(week(0));

    expect(await seenBy(project)).toEqual({ flows: ['c.s.b -> c.s.a'], reads: 16 });
    expect(JSON.stringify(await project.json('queries'))).not.toMatch(/private/);

    const { db } = await project.store();
    const texts = await db
      .selectFrom('usage')
      .innerJoin('statement', 'statement.id', 'statement_id')
      .select('statement.body')
      .where('closed_run', 'is', null)
      .execute();

    expect(JSON.stringify(texts)).not.toMatch(/marker/);
  });
});

test('a type of writer leaves an edge when its last write leaves the window', async () => {
  const estate = () =>
    tablesOf('c.s.a', 'c.s.b')
      .event('c.s.a', 'c.s.b', { at: ago(8), by: ['NOTEBOOK', '1'] })
      .event('c.s.a', 'c.s.b', { at: ago(4), by: ['JOB', '2'] });

  const { project } = await seeded(estate(), { lineage_lookback_days: 6 });
  await project.seed(estate().event('c.s.a', null));

  expect(await project.json('lineage')).toMatchObject([{ entity_types: ['JOB'] }]);
});

test('a table that is known only from lineage has the type of its newest event', async () => {
  const { project } = await seeded(
    spanning()
      .event('c.s.gone', 'c.s.b', { at: ago(8), more: { source_type: 'VIEW' } })
      .event('c.s.gone', 'c.s.b', { at: ago(1) }),
  );

  expect(await project.json('lineage')).toMatchObject([{ source_type: 'TABLE' }]);
});

describe('the usage of an earlier day', () => {
  const reading = (estate) =>
    spanning(estate)
      .statement('SELECT * FROM s.a', { at: ago(9) })
      .statement('SELECT * FROM c.s.b', { at: ago(8) });

  test('forgets a table that was dropped, and no other day is read for that', async () => {
    const { project } = await seeded(reading());
    const report = await project.seed(reading(tablesOf('c.s.b')));

    expect((await project.json('queries')).map(({ tables }) => tables)).toEqual([['c.s.b']]);
    expect(rowsOf(report, 'readUsage')).toBe(2);
  });

  test('finds a new table that it named without its catalog', async () => {
    const { project } = await seeded(reading(tablesOf('c.s.b')));
    await project.seed(reading());

    expect((await project.json('show', 'c.s.a')).usage.reads).toBe(1);
  });
});

describe('a recorded edge that the text of a view lacks', () => {
  const withView = (view, alteredAt) =>
    spanning()
      .table('c.s.v', ['id bigint'], { view, alteredAt })
      .event('c.s.a', 'c.s.v', { at: ago(5) });

  test('goes once the view has been altered since, though its text is the same', async () => {
    const { project } = await seeded(withView('SELECT id FROM b', ago(9)));
    await project.seed(withView('SELECT id FROM b', ago(2)));

    expect(await project.flows()).toEqual(['c.s.b -> c.s.v']);
  });

  test('stays if it is newer than the text, whatever an earlier text said', async () => {
    const { project } = await seeded(withView('SELECT id FROM a', ago(12)));
    await project.seed(withView('SELECT id FROM b', ago(9)));

    expect(await project.flows()).toEqual(['c.s.a -> c.s.v', 'c.s.b -> c.s.v']);
  });
});

describe('a statement that is older than the columns of its tables', () => {
  const PEOPLE = ['id bigint', 'ssn string', 'city string'];
  const [LONG_AGO, SINCE] = [{ alteredAt: ago(60) }, { alteredAt: ago(2) }];

  test('loses its mappings by position once a column is dropped, and invents none', async () => {
    const loaded = (columns, details) =>
      spanning(
        tablesOf().table('c.s.a', columns, details).table('c.s.b', PEOPLE, LONG_AGO),
      ).statement(LOAD, { at: ago(3) });

    const { project } = await seeded(loaded(PEOPLE, LONG_AGO));
    expect(await project.mappingsInto('c.s.b')).toContain('c.s.a.ssn>ssn');

    await project.seed(loaded(['id bigint', 'city string'], SINCE));

    expect(await project.json('lineage')).toMatchObject([{ source: 'c.s.a', columns: [] }]);
  });

  test('keeps only the mappings that do not rest on the order of those columns', async () => {
    const cases = [
      ['INSERT INTO $ SELECT * FROM c.s.altered', LONG_AGO, []],
      ['INSERT INTO $ (id, ssn) SELECT * FROM (SELECT * FROM c.s.altered)', LONG_AGO, []],
      ['INSERT INTO $ SELECT id, ssn FROM c.s.altered x(id, ssn)', LONG_AGO, []],
      ['INSERT INTO $ SELECT 1, 2, 3 UNION ALL SELECT * FROM c.s.altered', LONG_AGO, []],
      ['INSERT INTO $ SELECT id, ssn, city FROM c.s.steady', SINCE, []],
      ['INSERT INTO $ SELECT city FROM c.s.altered', LONG_AGO, ['city>id']],
      ['INSERT INTO $ (ssn) SELECT city FROM c.s.altered', SINCE, ['city>ssn']],
      ['INSERT INTO $ BY NAME SELECT * FROM c.s.altered', SINCE, ['city>city', 'id>id']],
      ['CREATE TABLE $ AS SELECT * FROM c.s.altered', SINCE, ['city>city', 'id>id']],
    ];

    const estate = spanning(tablesOf())
      .table('c.s.altered', ['id bigint', 'city string', 'added string'], SINCE)
      .table('c.s.steady', PEOPLE, LONG_AGO);

    for (const [index, [sql, details]] of cases.entries()) {
      estate.table(`c.s.t${index}`, PEOPLE, details);
      estate.statement(sql.replace('$', `c.s.t${index}`), { at: ago(5) });
    }

    const edges = await (await harvested(estate)).project.json('lineage');

    expect(
      edges.map(({ columns }, index) => [
        cases[index][0],
        columns.map(({ source, target }) => `${source}>${target}`),
      ]),
    ).toEqual(cases.map(([sql, , mappings]) => [sql, mappings]));
  });

  test('has them again from a run since', async () => {
    const estate = spanning(tablesOf().table('c.s.a', PEOPLE, SINCE).table('c.s.b', PEOPLE, SINCE));
    for (const days of [3, 1]) estate.statement(LOAD, { at: ago(days) });

    expect(await (await seeded(estate)).project.mappingsInto('c.s.b')).toHaveLength(3);
  });
});
