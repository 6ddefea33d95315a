import { expect, test } from 'vitest';
import { commitRun } from '../../src/engine/close-run.js';
import { openRun } from '../../src/engine/open-run.js';
import { scoreDuplicates } from '../../src/features/duplicates/score-duplicates.js';
import { estateOf, numbered, twinEstate } from '../support/estates.js';
import { FakeReceiver } from '../support/fake-receiver.js';
import { Project } from '../support/project.js';
import { NOBODY_IS_LIVE, newHolder, stepOf } from '../support/steps.js';

async function detect(project, threshold) {
  const context = await project.context();
  const request = { holder: newHolder(), options: {}, detect: { threshold } };
  const { lease } = await openRun(context, NOBODY_IS_LIVE, request);

  await scoreDuplicates(stepOf(context, lease, 'scoreDuplicates'));
  await commitRun(context, lease);
}

const runsOf = async (project) => (await project.json('runs')).map(({ run }) => run);

test('detections push out older detections, and never a harvest', async () => {
  const project = new Project().useExport({}, { keep_runs: 2 });
  const columns = [
    'order_key bigint',
    'customer_name string',
    'net_amount double',
    'region string',
  ];
  const estate = () =>
    estateOf()
      .table('c.a.orders', columns)
      .table('c.b.orders_copy', [...columns, 'loaded_by string']);

  await project.seed(estate());
  await project.seed(estate().table('c.a.other', ['id int']));
  for (const threshold of [0.5, 1, 0.5, 1, 0.5]) await detect(project, threshold);

  const { db } = await project.store();
  const groups = await db.selectFrom('duplicate_group').select('opened_run').execute();

  expect(await runsOf(project)).toEqual([7, 6, 2, 1]);
  expect((await project.json('diff', '1', '2')).tables.added).toHaveLength(1);
  expect(groups.map(({ opened_run }) => opened_run).filter((run) => run > 2)).toEqual([7]);
});

test('forgetting a source pushes out no harvest', async () => {
  const project = new Project().useExport({}, { keep_runs: 2 });
  await project.seed(estateOf('c.s.a'));
  await project.seed();
  await project.seed(undefined, { forget: 'lake' });

  expect(await runsOf(project)).toEqual([3, 2, 1]);
});

/** Publishes two pages, and holds the first event back until `meanwhile` is done. */
async function publishDuring(estate, meanwhile) {
  const receiver = await FakeReceiver.start();
  const project = new Project().useExport({}, { sinks: [receiver.sink], keep_runs: 2 });
  for (const table of numbered('east.s0.u', 200)) estate.table(table, [`${table.slice(8)} int`]);

  await project.seed(estate);
  await detect(project, 0.9);

  let done;
  receiver.intercept = () => (done ??= meanwhile(project).then(() => {}));

  return { receiver, project, report: await project.publish() };
}

test('a publish reads its run whole, whatever is detected and forgotten meanwhile', async () => {
  const { report, receiver, project } = await publishDuring(twinEstate(1), async (project) => {
    await project.seed(undefined, { forget: 'lake' });
    for (const threshold of [0.6, 0.7, 0.8]) await detect(project, threshold);
  });

  expect(report).toMatchObject({ run: 2, status: 'complete', sent: 202 });
  expect(receiver.events.at(-1).job.facets.sql.query).toContain('INSERT INTO west.s0');
  expect(await runsOf(project)).toEqual([6, 5, 2, 1]);
});

test('a publish that two harvests overtake stops', async () => {
  const { report } = await publishDuring(estateOf('c.s.a'), async (project) => {
    await project.seed();
    await project.seed();
  });

  expect(report).toMatchObject({ status: 'failed', error: expect.stringContaining('overtaken') });
});
