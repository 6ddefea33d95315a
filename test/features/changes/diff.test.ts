import { describe, expect, test } from 'vitest';
import { cadenceOf } from '../../../src/features/changes/cadence.js';
import { toDaySet } from '../../../src/model/day-sets.js';
import { withGrants } from '../../support/access.js';
import { COLUMNS, DAY, estateOf, numbered } from '../../support/estates.js';
import { ANN, ago, BO, CY, peopleEstate, STAFF } from '../../support/people-estate.js';
import { seeded } from '../../support/project.js';
import { serveWeb } from '../../support/web.js';

const range = (first, last) =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

async function rowsAfter(earlier, later, { keys, args = [] } = {}) {
  const { project } = await seeded(earlier, keys);
  await project.seed(later);

  return { project, rows: await rowsOf(project, ...args) };
}

async function rowsOf(project, ...args) {
  const { stdout } = await project.cli('diff', ...args);

  return stdout
    .trimEnd()
    .split('\n')
    .slice(3)
    .map((line) => line.replace(/ {2,}/g, ' | '));
}

function withView(text, alteredAt = ago(50)) {
  return estateOf('a.s.t').table('a.s.v', ['amount double'], { view: text, alteredAt });
}

/** Each write is `[days ago, job, what it selects]`. */
function withWrites(...writes) {
  const estate = estateOf('a.s.t', 'a.s.total');

  for (const [day, job, selected] of writes) {
    const sql = `INSERT INTO a.s.total (amount) SELECT ${selected} FROM a.s.t`;

    estate.event('a.s.t', 'a.s.total', { at: ago(day), by: ['JOB', job], sql });
  }

  return estate;
}

test("a view's new filter, a job's new formula, a lost tag and a new member are changes, and a timestamp is none", async () => {
  const week = (isSecond) => {
    const estate = withWrites(
      [8, '1', 'sum(amount - id)'],
      ...(isSecond ? [[1, '1', 'sum(amount + id)']] : []),
    )
      .table('a.s.v', ['amount double'], {
        view: `SELECT amount FROM a.s.t${isSecond ? " WHERE note <> 'web'" : ''}`,
        alteredAt: ago(isSecond ? 2 : 50),
      })
      .tag('a.s.t.amount', 'unit', 'eur')
      .group('readers', ANN, ...(isSecond ? [BO] : []));

    return isSecond ? estate : estate.tag('a.s.t.note', 'pii', 'email');
  };

  const { project, rows } = await rowsAfter(week(false), week(true));

  expect(rows).toEqual([
    "changed | view | a.s.v | …FROM a.s.t -> …FROM a.s.t WHERE note <> 'web'",
    'changed | statement | a.s.total | job 1: …SELECT sum(amount - id) FROM… -> …SELECT sum(amount + id) FROM…',
    'removed | tag | a.s.t.note | pii=email',
    `added | member | readers | ${BO}`,
  ]);
  expect((await project.json('diff', '2', '1')).tags.added).toMatchObject([{ column: 'note' }]);
  expect(await (await serveWeb(project)).get('/diff')).toEqual(await project.json('diff'));
});

test("a run's page has totals for each kind and pages of each, whatever the timestamps do", async () => {
  const day = (alteredAt, columns, ...others) => {
    const estate = estateOf(...others);
    for (const name of numbered('a.s.t', 220)) estate.table(name, columns, { alteredAt });

    return estate;
  };

  const { project } = await rowsAfter(
    day(ago(2), COLUMNS, 'a.s.old'),
    day(ago(1), [...COLUMNS, 'x int'], 'a.s.new'),
  );
  const web = await serveWeb(project);

  expect(await web.get('/runs/2/changes')).toMatchObject({
    totals: [
      { kind: 'table', added: 1, removed: 1, changed: 0 },
      { kind: 'column', added: 220, removed: 0, changed: 0 },
    ],
    items: [
      { change: 'added', table: 'a.s.new' },
      { change: 'removed', name: 'a.s.old', table: null },
    ],
  });
  expect(await web.get('/runs/2/changes?kind=column&offset=219')).toMatchObject({
    total: 220,
    items: [{ name: 'a.s.t00219.x' }],
  });
});

describe("a view's definition", () => {
  test.each([
    ['select  amount -- why\nfrom a.s.t where id > 1', 0],
    ['SELECT amount FROM a.s.t WHERE id > 2', 1],
  ])('as %j has %i changes', async (text, count) => {
    const { project } = await rowsAfter(
      withView('SELECT amount FROM a.s.t WHERE id > 1'),
      withView(text),
    );

    expect((await project.json('diff')).views).toHaveLength(count);
  });

  test('is compared even if it is not stored', async () => {
    const { rows } = await rowsAfter(
      withView('SELECT amount FROM a.s.t'),
      withView('SELECT amount FROM a.s.t WHERE id > 1'),
      { keys: { store_sql: false } },
    );

    expect(rows).toEqual(['changed | view | a.s.v | its text, which is not stored']);
  });
});

describe('a statement', () => {
  test('has not changed if only its literals have, and its history holds none of them', async () => {
    const first = [3, '1', "amount IN (1, 2) AND note = 'marker'"];
    const keys = { mask_sql_literals: false };

    const { project, rows } = await rowsAfter(
      withWrites(first),
      withWrites(first, [2, '1', "amount IN (3) AND note = 'b'"]),
      { keys },
    );
    await project.seed(withWrites(first, [1, '1', "note = 'b'"]));

    expect(rows).toEqual([]);
    expect((await project.json('diff', '1', '3')).statements).toMatchObject([
      { from: "INSERT INTO a.s.total (amount) SELECT amount IN (?, ?) AND note = '?' FROM a.s.t" },
    ]);
  });

  test('is compared with that of its own job, where two take turns', async () => {
    const writes = [
      [5, 'full', 'amount'],
      [4, 'delta', 'sum(amount)'],
      [3, 'full', 'amount'],
      [2, 'delta', 'max(amount)'],
    ];
    const { project } = await seeded(withWrites(writes[0]));
    const found = [];

    for (const count of [2, 3, 4]) {
      await project.seed(withWrites(...writes.slice(0, count)));
      found.push(
        (await project.json('diff')).statements.map(({ from }) => /SELECT (\S+)/.exec(from)[1]),
      );
    }

    expect(found).toEqual([['amount'], [], ['sum(amount)']]);
  });
});

describe('access', () => {
  const owned = (owner, estate) =>
    estate
      .add('catalogs', { catalog_name: 'co', catalog_owner: owner })
      .add(
        'schemata',
        { catalog_name: 'co', schema_name: 'lab', schema_owner: owner },
        { catalog_name: 'co', schema_name: 'hr' },
      )
      .table('co.lab.t', COLUMNS, { owner });

  test('follows from owners, members and grants, and only where it really changes', async () => {
    const { rows } = await rowsAfter(
      owned(ANN, peopleEstate()),
      owned(BO, peopleEstate({ analysts: [ANN, BO] }))
        .grant('co.hr', 'analysts', 'USE_SCHEMA', 'SELECT')
        .grant(STAFF, CY, 'SELECT'),
    );

    expect(rows.filter((row) => !row.includes('| grant |'))).toEqual([
      `changed | owner | co | ${ANN} -> ${BO}`,
      `changed | owner | co.lab | ${ANN} -> ${BO}`,
      `changed | owner | co.lab.t | ${ANN} -> ${BO}`,
      `removed | member | analysts | ${CY}`,
      `added | access | ${BO} | read, through analysts: ${STAFF}`,
      `added | access | ${BO} | write: co.lab.t`,
      `removed | access | ${CY} | read, through analysts: co.lab.t`,
      `removed | access | ${ANN} | write: co.lab.t`,
    ]);
  });

  test('follows a new member up through nested groups, also to a table that the outer one owns', async () => {
    const day = (...members) =>
      peopleEstate()
        .group('inner', ...members)
        .group('outer', 'inner')
        .table('co.open.t', COLUMNS, { owner: 'outer' });

    expect((await rowsAfter(day(ANN), day(ANN, BO))).rows).toEqual([
      `added | member | inner | ${BO}`,
      `added | access | ${BO} | write, through outer: co.open.t`,
    ]);
  });

  test('is not compared when the groups are read for the first time', async () => {
    const granted = () => withGrants(estateOf('a.s.t')).grant('a', 'team', 'ALL_PRIVILEGES');
    const { project } = await rowsAfter(granted(), granted().group('team', ANN));

    expect((await project.json('diff')).access).toEqual({
      added: [],
      removed: [],
      not_compared: 1,
    });
    expect((await project.cli('diff')).stderr).toContain('access to 1 table was not compared');
  });
});

describe('upstream of a table', () => {
  const chain = (isLater) => {
    const type = isLater ? 'int' : 'double';
    const estate = estateOf('a.s.mart')
      .table('a.s.raw', [`rate ${type}`], { path: 's3://b/raw' })
      .table('a.s.alias', ['rate double'], { path: 's3://b/raw' })
      .table('a.s.below', [`rate ${type}`])
      .table('a.s.aside', [`rate ${type}`]);

    for (const day of range(isLater ? 0 : 7, 20)) {
      const write = (source, target, job) =>
        estate.event(source, target, { at: ago(day), by: ['JOB', job] });

      write('a.s.alias', 'a.s.mart', 'mart');
      write('a.s.mart', 'a.s.below', 'below');
      if (day >= 6) write(null, 'a.s.raw', 'load');
      if (day >= 6) write(null, 'a.s.aside', 'aside');
      if (day >= 4) write(null, 'a.s.mart', 'extra');
    }

    return estate;
  };

  test('are its own changes and those of all that feeds it, with the feeds that have stalled', async () => {
    const { project, rows } = await rowsAfter(chain(false), chain(true), {
      args: ['--upstream-of', 'A.s.mart'],
    });

    expect(rows).toEqual([
      expect.stringMatching(
        /^stalled \| feed \| a.s.mart \| not written by job extra for 4 days, since .*; usually every day$/,
      ),
      expect.stringMatching(
        /^stalled \| feed \| a.s.raw \| not written for 6 days, since .*; usually every day by job load$/,
      ),
      'changed | column | a.s.raw.rate | type_name: double -> int',
    ]);
    expect((await project.cli('diff', '--upstream-of', 'a.s.mrt')).stderr).toContain(
      'Did you mean a.s.mart?',
    );
  });
});

test.each([
  ['every day', range(0, 20), 2],
  ['every day, with one outage', [...range(0, 10), ...range(20, 30)], 2],
  ['on weekdays', range(0, 27).filter((day) => day % 7 < 5), 4],
  ['every week', [0, 7, 14, 21], 8.75],
  ['three times', [0, 1, 2], undefined],
  ['now and then', [0, 1, 2, 30, 31], undefined],
])('a job that runs %s is overdue after so many days of silence', (_, days, silence) => {
  const cadence = cadenceOf({ days: toDaySet(days), lastSeen: 0 });

  expect(cadence && cadence.overdueAt / DAY).toBe(silence);
});
