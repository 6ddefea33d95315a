import { describe, expect, test, vi } from 'vitest';
import { dayOf } from '../../../src/model/time.js';
import { analyser } from '../../../src/sql/analyser.js';
import { DAY, estateOf, numbered, RECENTLY } from '../../support/estates.js';
import { glueTable } from '../../support/fake-aws.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { codesOf, withGlue } from '../../support/glue.js';
import { Project, seeded } from '../../support/project.js';
import { INSERT, MERGE, NOON, queryHistory } from '../../support/query-history.js';
import { storeText } from '../../support/scenario.js';

const usageOf = async (project, table) => (await project.json('show', table)).usage;

test('each table has its reads, users, top queries and writes by day', async () => {
  const { project, report } = await seeded(queryHistory());

  expect(report.usage).toEqual({
    statements: 7,
    attributed: 5,
    partly: 0,
    elsewhere: 1,
    unattributed: 1,
    attributed_share: 5 / 7,
  });

  expect(await usageOf(project, 'c.s.a')).toMatchObject({
    reads: 4,
    distinct_users: 3,
    writes: 0,
    days: [
      { day: dayOf(NOON - DAY), reads: 1 },
      {
        day: dayOf(NOON),
        reads: 3,
        users: { constructor: 1, dash: 1, loader: 1 },
        top_queries: [
          { runs: 2, sql: expect.stringMatching(/^select amount/i) },
          { runs: 1, sql: INSERT },
        ],
      },
    ],
  });

  expect(await usageOf(project, 'c.s.made')).toMatchObject({
    reads: 0,
    days: [{ operations: [{ operation: 'MERGE', runs: 1, last_user: 'loader' }] }],
  });

  expect((await project.json('queries', 'c.s.a'))[0]).toMatchObject({
    runs: 2,
    distinct_users: 2,
    tables: ['c.s.a'],
  });
});

test('a write that left no lineage gives a parsed edge, and one that did gives no second', async () => {
  const { project } = await seeded(queryHistory().statement(INSERT, { at: NOON + 1000 }));

  expect(await project.json('lineage')).toMatchObject([
    { target: 'c.s.b', origins: ['system_table'] },
    {
      target: 'c.s.made',
      origins: ['parsed_statement'],
      sql: MERGE,
      columns: [{ source: 'amount', target: 'note' }],
    },
  ]);
});

test('a catalog that is denied leaves no SQL, and is not mistaken for the one that is left', async () => {
  const estate = estateOf('c.s.a', 'c.s.b', 'd.s.a', 'd.s.b')
    .statement("INSERT INTO d.s.b SELECT * FROM d.s.a WHERE note = 'marker'")
    .statement('INSERT INTO s.b SELECT * FROM s.a');

  const { project } = await seeded(estate, { catalog_pattern: { deny: ['d'] } });

  expect(await project.flows()).toEqual([]);
  expect(await storeText(project)).not.toContain('marker');
});

test('each fingerprint is parsed once, however many days and literals it has', async () => {
  const estate = estateOf('c.s.a');
  for (let turn = 0; turn < 60; turn += 1)
    estate.statement(`SELECT id FROM c.s.a LIMIT ${turn}`, { at: NOON - (turn % 3) * DAY });

  const spy = vi.spyOn(analyser, 'lineage');
  const { project } = await seeded(estate);

  expect(spy.mock.calls.filter(([{ schemas }]) => schemas === undefined)).toHaveLength(1);
  expect((await usageOf(project, 'c.s.a')).reads).toBe(60);
  spy.mockRestore();
});

describe('the switches', () => {
  const CORNERS = {
    push_down_database_pattern_access_history: true,
    skip_sqlglot_when_system_table_lineage_missing: true,
  };

  test.each([
    [{ include_operational_stats: false }, { statements: 4, attributed: 3 }],
    [{ skip_sqlglot_when_system_table_lineage_missing: true }, { statements: 7, attributed: 2 }],
    [{ push_down_database_pattern_access_history: true }, { statements: 2, attributed: 2 }],
    [{ push_down_database_pattern_access_history: true, catalog_pattern: { deny: ['c'] } }, null],
    [
      { ...CORNERS, include_column_usage_stats: true },
      { statements: 7, attributed: 5 },
    ],
    [{ include_usage_statistics: false }, null],
  ])('%j', async (keys, usage) => {
    expect((await seeded(queryHistory(), keys)).report).toMatchObject({
      status: 'complete',
      usage,
    });
  });

  test('column usage counts filters and joins, and takes short names from lineage', async () => {
    const { project } = await seeded(queryHistory(), { include_column_usage_stats: true });

    expect((await usageOf(project, 'c.s.a')).columns).toEqual({ amount: 4, id: 4, note: 1 });
    expect((await usageOf(project, 'c.s.b')).columns).toEqual({ id: 1, note: 1 });
  });

  test('queries and their popularity go off apart from the top queries', async () => {
    const { project } = await seeded(queryHistory(), { include_query_usage_statistics: false });
    expect((await project.json('queries')).map(({ runs }) => runs)).toEqual([
      null,
      null,
      null,
      null,
    ]);

    await project.useExport({ include_queries: false, top_n_queries: 1 }).seed();

    expect(await project.json('queries')).toEqual([]);
    expect((await usageOf(project, 'c.s.a')).days[1].top_queries).toMatchObject([
      { runs: 2, sql: expect.any(String) },
    ]);
  });

  test('switching usage off drops it, and the edges that it gave', async () => {
    const { project } = await seeded(queryHistory());

    await project.useExport({ include_usage_statistics: false }).seed();

    expect(await usageOf(project, 'c.s.a')).toBeNull();
    expect(await project.flows()).toEqual(['c.s.a -> c.s.b']);
  });
});

describe('on a warehouse', () => {
  async function connected(estate, keys = {}) {
    const warehouse = await FakeWarehouse.start(estate);

    return { warehouse, project: new Project().useWarehouse(warehouse, keys) };
  }

  test('our own statements are left out', async () => {
    const { warehouse, project } = await connected(queryHistory());
    const { usage } = await project.harvest();

    const estate = queryHistory();
    for (const { text } of warehouse.statements) estate.statement(text, { at: NOON });
    warehouse.load(estate);

    expect((await project.harvest()).usage).toEqual(usage);
  });

  test('a day that is denied keeps the earlier usage whole, and `unused` no longer vouches for it', async () => {
    const { warehouse, project } = await connected(queryHistory());
    await project.harvest();
    const before = await usageOf(project, 'c.s.a');

    warehouse.deny('by_user', `${dayOf(NOON + DAY)}T00:00:00Z`);

    expect(await project.harvest()).toMatchObject({
      status: 'partial',
      warnings: [{ code: 'scope_unread', step: 'readUsage' }],
    });
    expect(await usageOf(project, 'c.s.a')).toEqual(before);
    expect(new Set((await project.json('unused')).tables.map(({ usage }) => usage))).toEqual(
      new Set(['unknown']),
    );
  });

  test('with lineage off no lineage work is done, and each step shows its cost', async () => {
    const estate = queryHistory().table('c.s.v', ['id int'], { view: 'SELECT id FROM a' });
    for (const note of numbered('n', 1000))
      estate.statement(`${INSERT} WHERE note = '${note}'`, { at: NOON });

    const { warehouse, project } = await connected(estate, {
      include_table_lineage: false,
      include_column_lineage: false,
    });
    const { steps } = await project.harvest();

    expect(warehouse.statements.filter(({ text }) => text.includes('_lineage'))).toEqual([]);
    expect(await project.flows()).toEqual([]);
    expect((await usageOf(project, 'c.s.b')).writes).toBe(1001);

    expect(steps).toContainEqual(
      expect.objectContaining({ name: 'streamLineage', requests: 0, rows: 0 }),
    );
    expect(steps).toContainEqual(
      expect.objectContaining({
        name: 'readUsage',
        requests: 3,
        rows: 8,
        seconds: expect.any(Number),
      }),
    );
  });
});

describe('`unused`', () => {
  const verdicts = async (project) =>
    (await project.json('unused')).tables.map(({ full_name, usage }) => `${full_name}: ${usage}`);

  test('lists what was not read directly, by a cluster, under another name or through a view', async () => {
    const estate = estateOf('c.s.idle', 'c.s.written', 'c.s.base', 'c.s.clustered', 'c.s.once')
      .table('c.s.v', ['id int'], { view: 'SELECT id FROM base' })
      .table('c.s.one', ['id int'], { path: 's3://lake/t' })
      .table('c.s.two', ['id int'], { path: 's3://lake/t' })
      .statement('INSERT INTO c.s.written SELECT * FROM c.s.v, c.s.one')
      .statement('<REDACTED>')
      .event('c.s.clustered', null)
      .event('c.s.once', null, { at: RECENTLY - 60 * DAY });

    const { project, report } = await seeded(estate);

    expect(codesOf(report)).toEqual(['statement_hidden']);
    expect(await verdicts(project)).toEqual(['c.s.idle: no use seen', 'c.s.written: no use seen']);
    expect((await project.cli('unused')).stdout).toMatch(
      new RegExp(
        `to ${dayOf(RECENTLY)}, with these blind spots.*Classic clusters.*1 of 2 statements`,
        's',
      ),
    );
  });

  test('names what it could not see through, and counts a read within a script', async () => {
    const estate = estateOf('c.s.a', 'c.s.stage', 'c.s.out', 'c.s.behind')
      .table('c.s.v', ['id int'], { type: 'VIEW' })
      .statement(
        'BEGIN INSERT INTO c.s.stage TABLE c.s.a; INSERT INTO c.s.out TABLE c.s.stage; END',
      )
      .statement('SELECT * FROM c.s.v JOIN behind USING (id)')
      .statement("EXECUTE IMMEDIATE 'TABLE c.s.behind'")
      .statement('SET VAR n = (SELECT max(id) FROM c.s.behind)');

    const { project } = await seeded(estate);

    expect(await verdicts(project)).toEqual(['c.s.behind: unknown', 'c.s.out: no use seen']);
    expect((await project.cli('unused')).stdout).toMatch(
      /2 of 4 statements could not.*1 statement may have read more.*behind 1 view in use, such as c\.s\.v/s,
    );
  });

  test.each([
    ['there is no history', estateOf('c.s.a')],
    ['all text is hidden', estateOf('c.s.a').statement('<REDACTED>')],
  ])('answers "unknown" when %s', async (_, estate) => {
    expect(await verdicts((await seeded(estate)).project)).toEqual(['c.s.a: unknown']);
  });

  test('answers "unknown" for Glue', async () => {
    const { aws, project } = await withGlue();

    aws.database('db', [glueTable('a')]);
    await project.harvest();

    expect(await verdicts(project)).toEqual([expect.stringMatching(/db\.a: unknown$/)]);
  });
});
