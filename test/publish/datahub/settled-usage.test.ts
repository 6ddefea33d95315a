import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { estateOf } from '../../support/estates.js';
import { FakeGms } from '../../support/fake-gms.js';
import { Project } from '../../support/project.js';
import { ledgerOf } from '../../support/sinks.js';

const dataset = (table) => `urn:li:dataset:(urn:li:dataPlatform:databricks,c.s.${table},PROD)`;

/** `c.s.a` is read once on each of these days of March. */
function readOn(days, tables = ['c.s.a']) {
  return days.reduce(
    (estate, day, index) =>
      estate.statement('SELECT id FROM c.s.a', {
        at: Date.parse(`2026-03-0${day}T15:00:00Z`) + index,
        user: 'robot',
      }),
    estateOf(...tables),
  );
}

async function publishedForThreeDays() {
  const gms = await FakeGms.start();
  const project = new Project();

  const configure = (keys) =>
    project.configure({
      source: {
        type: 'export',
        config: { path: 'export', start_time: '2026-03-01T00:00:00Z', ...keys },
      },
      sink: gms.sink(),
    });

  const replaceInLedger = async (found, put) =>
    sql`update ledger set body = replace(body, ${found}, ${put})`.execute(
      (await project.store()).db,
    );

  /** Gives the publication's report, and the days of March whose records were made. */
  const publish = async (estate, options) => {
    await project.seed(estate);

    // A record that is made differs from a spoiled hash, and so mends it.
    await replaceInLedger('"hash":"', '"hash":"spoiled ');
    const report = await project.publish(options);

    const days = (await ledgerOf(project))
      .filter(({ body }) => !body.includes('spoiled'))
      .flatMap(({ body }) => / on 2026-03-(\d\d)/.exec(body)?.[1] ?? []);

    await replaceInLedger('spoiled ', '');
    expect(await project.json('publish', '--dry-run')).toEqual([]);

    return { ...report, days: [...new Set(days.sort().map(Number))] };
  };

  configure({});

  return { gms, project, configure, publish, first: await publish(readOn([1, 2, 3])) };
}

test('a day that has not changed is not made again, and counts as unchanged', async () => {
  const { publish, first } = await publishedForThreeDays();

  expect(first.days).toEqual([1, 2, 3]);

  const again = await publish();

  expect(again.days).toEqual([3]);
  expect(again.sent + again.unchanged).toBe(first.sent);
  expect(await publish(readOn([1, 2, 3, 4]))).toMatchObject({ days: [3, 4] });
  expect(await publish(undefined, { full: true })).toMatchObject({ days: [1, 2, 3, 4] });
});

test('a past day that gains a statement is sent again', async () => {
  const { gms, publish } = await publishedForThreeDays();

  expect(await publish(readOn([1, 2, 3, 1]))).toMatchObject({ days: [1, 3] });
  expect(gms.rows(dataset('a'), 'datasetUsageStatistics')).toContainEqual(
    expect.objectContaining({ timestampMillis: Date.parse('2026-03-01'), totalSqlQueries: 2 }),
  );
});

test('a new table gets its idle days, though they are settled for the others', async () => {
  const { gms, publish } = await publishedForThreeDays();

  await publish(readOn([1, 2, 3], ['c.s.a', 'c.s.b']));

  expect(gms.rows(dataset('b'), 'datasetUsageStatistics')).toHaveLength(
    gms.rows(dataset('a'), 'datasetUsageStatistics').length,
  );
});

test('no day is settled after a change of settings, a failure, or a harvest that was not published', async () => {
  const { project, configure, publish } = await publishedForThreeDays();
  const everyDay = { days: [1, 2, 3] };

  configure({ env: 'DEV' });
  expect(await publish()).toMatchObject(everyDay);

  await project.publish({
    onCommit() {
      throw new Error('Simulated crash');
    },
  });
  expect(await publish()).toMatchObject(everyDay);

  await project.seed();
  expect(await publish()).toMatchObject(everyDay);
});
