import { describe, expect, test } from 'vitest';
import { roundTo } from '../../../src/features/duplicates/measures.js';
import { COLUMNS, DAY, estateOf, numbered, RECENTLY } from '../../support/estates.js';
import { seeded as harvestedWith } from '../../support/project.js';

function seeded(estate, duplicates = {}) {
  return harvestedWith(estate, {}, { duplicates: { scorer: 'classic', ...duplicates } });
}

async function groupsOf(estate, duplicates = {}) {
  return (await seeded(estate, duplicates)).project.json('duplicates', '--all');
}

describe('a pair', () => {
  // Columns: 3 shared of 5. Types: 2 of those 3 agree.
  const unequalPair = () =>
    estateOf()
      .table('c.one.raw_students', [
        'StudentID string',
        'dob date',
        'raw_score int',
        'house string',
        '_source_file string',
      ])
      .table('c.two.dim_students', [
        'pupil_id varchar',
        'date_of_birth string',
        'mark double',
        'form string',
      ]);

  test("with no lineage shares that signal's weight among the other three", async () => {
    expect((await groupsOf(unequalPair()))[0].pairs).toEqual([
      {
        table_a: 'c.one.raw_students',
        table_b: 'c.two.dim_students',
        column_similarity: 0.6,
        type_similarity: 0.667,
        name_similarity: 1,
        lineage_similarity: 0,
        composite_score: 0.696,
        reasons: ['3 columns match, of 4 and 4.', 'Their names have the same words.'],
      },
    ]);
  });

  test.each([
    ['a direct flow', [['c.one.raw_students', 'c.two.dim_students']], 1, 0.757],
    [
      'one parent of two in common',
      [
        ['x.s.p', 'c.one.raw_students'],
        ['x.s.p', 'c.two.dim_students'],
        ['x.s.q', 'c.two.dim_students'],
      ],
      0.5,
      0.657,
    ],
    ['unrelated lineage', [['c.one.raw_students', 'x.s.p']], 0, 0.557],
    ['only a location', [['s3://l/in', 'c.one.raw_students']], 0, 0.696],
  ])('with %s', async (_, edges, lineage_similarity, composite_score) => {
    const estate = unequalPair();
    for (const [source, target] of edges) estate.event(source, target);

    expect((await groupsOf(estate))[0].pairs).toMatchObject([
      { lineage_similarity, composite_score },
    ]);
  });

  test('follows the configured weights and synonyms', async () => {
    const settings = { weights: { columns: 1, types: 0, name: 0 }, synonyms: { House: ['form'] } };

    expect((await groupsOf(unequalPair(), settings))[0].pairs).toMatchObject([
      { column_similarity: 1, composite_score: 1 },
    ]);
  });

  test('is scored afresh for --threshold, and the stored groups stay', async () => {
    const { project } = await seeded(unequalPair());

    expect(await project.json('duplicates', '--threshold', '0.7')).toEqual([]);
    expect(await project.json('duplicates', '--scorer', 'classic')).toEqual(
      await project.json('duplicates'),
    );
    expect(await project.json('duplicates')).toHaveLength(1);
  });
});

test('tables are compared only if they share a name, lie in different schemas and have known columns', async () => {
  const estate = estateOf(
    'c.s.orders',
    'c.s.raw_orders',
    'c.t.order',
    'c.t._orders',
    'c.s.raw',
    'c.t.raw',
    'c.s.exam_results',
    'c.t.results-exam',
  )
    .table('c.s.unsynced', [])
    .table('c.t.unsynced', []);

  expect(
    (await groupsOf(estate, { threshold: 0.1 })).map(({ label, tables }) => [label, tables]),
  ).toEqual([['Exam Results', ['c.s.exam_results', 'c.t.results-exam']]]);
});

test.each([
  [
    'governance_view',
    true,
    () => estateOf('c.s.t').table('c.v.t', COLUMNS.slice(0, 2), { view: 'SELECT 1' }),
  ],
  ['pipeline_stage', true, () => estateOf('c.s.t', 'c.u.t').event('c.s.t', 'c.u.t')],
  ['pipeline_stage', true, () => estateOf('x_bronze.s.t', 'x_gold.s.t')],
  [
    'shared_source',
    false,
    () => estateOf('c.s.t', 'c.u.t').event('c.s.p', 'c.s.t').event('c.s.p', 'c.u.t'),
  ],
  [undefined, false, () => estateOf('x_gold.s.t', 'y_gold.s.t')],
  [undefined, false, () => estateOf('x_bronze.s.t', 'x_gold.s.t', 'other.s.t')],
  [
    undefined,
    false,
    () => estateOf('c.s.t').table('c.v.t', [...COLUMNS, 'more int'], { view: 'SELECT 1' }),
  ],
])('tag %s, hidden by default: %s', async (tag, isHidden, estate) => {
  const { project } = await seeded(estate());

  expect((await project.json('duplicates', '--all'))[0].tags).toEqual(tag ? [tag] : []);
  expect(await project.json('duplicates')).toHaveLength(isHidden ? 0 : 1);
});

describe('the gold standard', () => {
  test('has up to ten points each for columns, freshness, consumers and position', async () => {
    const estate = estateOf()
      .table('c.a.t', COLUMNS, { alteredAt: RECENTLY - 4 * DAY })
      .table('c.b.t', [...COLUMNS, 'more int'], { alteredAt: RECENTLY - 3 * DAY })
      .table('c.c.t', COLUMNS)
      .event('c.a.t', 'c.b.t', { by: ['JOB', 'load'] })
      .event('c.b.t', null, { by: ['NOTEBOOK', '1'] })
      .event('c.b.t', null, { by: ['NOTEBOOK', '2'] });

    expect(await groupsOf(estate)).toMatchObject([
      {
        gold_scores: {
          'c.a.t': 7.5 + 0 + 5 + 10,
          'c.b.t': 10 + 2.5 + 10 + 0,
          'c.c.t': 7.5 + 10 + 0 + 0,
        },
        gold_standard: 'c.a.t',
        dead_duplicates: ['c.c.t'],
      },
    ]);
  });

  test('is out of twenty with no lineage, and then no copy is called dead', async () => {
    expect(await groupsOf(estateOf('c.b.t', 'c.a.t'))).toMatchObject([
      { gold_scores: { 'c.a.t': 20, 'c.b.t': 20 }, gold_standard: 'c.a.t', dead_duplicates: [] },
    ]);
  });
});

test('a group keeps its id as members and other groups come and go', async () => {
  const idsOf = async (project) =>
    Object.fromEntries(
      (await project.json('duplicates')).map(({ label, group_id }) => [label, group_id]),
    );
  const { project } = await seeded(estateOf('c.a.left', 'c.b.left', 'c.a.right', 'c.b.right'));

  expect(await idsOf(project)).toEqual({ Left: 1, Right: 2 });

  await project.seed(estateOf('c.a.first', 'c.b.first', 'c.a.left', 'c.b.right', 'c.c.right'));
  expect(await idsOf(project)).toEqual({ Right: 2, First: 3 });
});

test("past 50 members a group holds each member's best links, and past 500 a name is skipped with a warning", async () => {
  const copies = (name, count) => numbered('c.s', count).map((schema) => `${schema}.${name}`);
  const { project, report } = await seeded(
    estateOf(...copies('fifty', 50), ...copies('more', 51), ...copies('most', 501)),
  );
  const [whole, large, ...others] = await project.json('duplicates');

  expect([whole.pairs.length, whole.pairs_truncated]).toEqual([(50 * 49) / 2, false]);
  expect(large.pairs_truncated).toBe(true);
  expect(large.pairs.length).toBeLessThanOrEqual(3 * 51);
  expect(new Set(large.pairs.flatMap(({ table_a, table_b }) => [table_a, table_b])).size).toBe(51);

  expect(others).toEqual([]);
  expect(report.warnings).toMatchObject([{ code: 'name_too_common', count: 501 }]);
});

test.each([
  [0.8125, 3, 0.812],
  [0.6875, 3, 0.688],
  [0.0005, 3, 0.001],
  [6.25, 1, 6.2],
  [2 / 3, 3, 0.667],
])('%d rounds, at %d decimals, to %d', (value, decimals, rounded) => {
  expect(roundTo(value, decimals)).toBe(rounded);
});
