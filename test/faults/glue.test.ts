import { expect, test } from 'vitest';
import { numbered } from '../support/estates.js';
import { glueTable } from '../support/fake-aws.js';
import { withGlue } from '../support/glue.js';
import { run, startWorker } from '../support/processes.js';
import { Project } from '../support/project.js';
import { expectSameOutcome, untilRunIs } from '../support/scenario.js';
import { until } from '../support/scratch.js';
import { useTemporal } from '../support/temporal.js';

const temporal = useTemporal();

const SHARDS = 3;

test('kill -9 of the worker amid 10,000 Glue tables: no stored page is read again', async () => {
  const { aws, project } = await withGlue({}, temporal.env, { name: 'glue' });

  for (const database of numbered('db', 50)) {
    aws.database(
      database,
      numbered(`${database}_t`, 200).map((name) => glueTable(name)),
    );
  }

  // Each shard is held up on the second page of its sixth database.
  const held = [];

  aws.intercept = ({ input }) =>
    /^db000[024]5$/.test(input.DatabaseName) && input.NextToken
      ? new Promise((resolve) => held.push(resolve))
      : undefined;

  const worker = await startWorker(project);
  await run(project, 'harvest', '--detach');
  await until('every shard is held up', () => held.length === SHARDS);

  await worker.kill();
  aws.intercept = () => undefined;
  for (const resolve of held) resolve({ cut: true });

  expect(aws.inputsOf('GetTables')).toHaveLength(SHARDS * 12);

  await startWorker(project);
  await untilRunIs(project, 'complete');

  expect(aws.inputsOf('GetTables')).toHaveLength(100 + SHARDS);

  const undisturbed = new Project().useGlue(aws);

  expect((await undisturbed.harvest()).counts.tables).toBe(10_000);
  await expectSameOutcome(project, undisturbed);
});
