import { describe, expect, test } from 'vitest';
import {
  alwaysFailing,
  cyclingPages,
  emptyOk,
  htmlPage,
  only,
  withoutLists,
} from '../support/awkward-front.js';
import { glueTable, OWN, REGION } from '../support/fake-aws.js';
import { HERE } from '../support/glue.js';
import { richGlue } from '../support/live-sources.js';
import { unreadOf } from '../support/rest.js';
import { saveFiles } from '../support/saved-files.js';
import { storedInventory } from '../support/stored-inventory.js';

/** After a good harvest, with the fail-safe off, since it would hide some losses. */
async function harvestedOnce() {
  const { aws, project, front } = await richGlue({ fail_safe_threshold: 100 });

  expect((await project.harvest()).status).toBe('complete');

  return { aws, project, front, before: await storedInventory(project) };
}

test.each([
  ['GetDatabases', withoutLists, 'failed'],
  ['GetTables', withoutLists, 'partial'],
  ['GetJobs', withoutLists, 'partial'],
  ['GetPartitions', withoutLists, 'partial'],
  ['GetResourceLFTags', withoutLists, 'partial'],
  ['"Table":{', withoutLists, 'partial'],
  ['GetDataflowGraph', withoutLists, 'partial'],
  ['?tagging', emptyOk, 'partial'],
  ['load.py', emptyOk, 'partial'],
  ['load.py', htmlPage, 'partial'],
])('a reply to %s that lacks what was asked for removes nothing', async (call, reply, status) => {
  const { project, front, before } = await harvestedOnce();

  front.behaviour = only(call, reply);

  const report = await project.harvest();

  expect(await storedInventory(project)).toEqual(before);
  expect(report.status).toBe(status);
});

test('a reply to GetConnection without the connection leaves a job its edges', async () => {
  const { project, front } = await harvestedOnce();
  const edges = await project.flows();

  front.behaviour = only('GetConnection', emptyOk);

  const { status } = await project.harvest();

  expect(await project.flows()).toEqual(edges);
  expect(status).toBe('partial');
});

test('a database that was emptied is cleaned up', async () => {
  const { aws, project } = await harvestedOnce();

  aws.database('spare', []);

  expect((await project.harvest()).status).toBe('complete');
  expect(await project.tableNames()).not.toContain(`${HERE}.spare.left`);
});

test("a table's last tag goes once its database's tags show that it has no other", async () => {
  const { aws, project } = await harvestedOnce();
  const tagsOf = async () => (await project.json('show', `${HERE}.sales.orders`)).tags;

  aws.tags.delete('sales.orders');

  expect((await project.harvest()).status).toBe('complete');
  expect(await tagsOf()).toEqual([]);

  aws.tags.delete('sales');

  expect((await project.harvest()).unread).toMatchObject([
    { feature: 'table_tags', reason: expect.stringContaining('--accept-removals') },
  ]);
  expect((await project.harvest(undefined, { acceptRemovals: true })).status).toBe('complete');
});

test('page tokens that go round in a circle leave the database unread', async () => {
  const { project, front, before } = await harvestedOnce();
  const cycling = cyclingPages((page, NextToken) => ({ ...page, NextToken }));
  let pages = 0;

  front.behaviour = only(/GetTables.*"spare"/, (request, forward) =>
    ++pages > 20 ? htmlPage() : cycling(request, forward),
  );

  expect((await project.harvest()).unread).toMatchObject([
    { feature: 'tables', reason: expect.stringContaining('same page again') },
  ]);
  expect(await storedInventory(project)).toEqual(before);
});

test('a database on which Glue always fails costs only itself, and an outage fails the run', async () => {
  const { project, front, before } = await harvestedOnce();

  front.behaviour = alwaysFailing(/GetTables.*"spare"/);

  expect(unreadOf(await project.harvest())).toEqual(['tables']);
  expect(await storedInventory(project)).toEqual(before);

  let isDown = false;

  front.behaviour = (request, forward) => {
    isDown ||= request.text.includes('GetTables');

    return isDown ? alwaysFailing('')(request, forward) : forward();
  };

  expect((await project.harvest()).status).toBe('failed');
});

describe('in saved output', () => {
  const page = (name, NextToken) =>
    JSON.stringify({
      TableList: [{ ...glueTable(name), DatabaseName: 'db', CatalogId: OWN }],
      NextToken,
    });

  test.each(['{}', '{"NextToken": "more"}', ''])(
    'a page saved as %j removes none of its tables',
    async (lost) => {
      const project = saveFiles({
        [`glue/${REGION}/databases.json`]: JSON.stringify({
          DatabaseList: [{ Name: 'db', CatalogId: OWN }],
        }),
        [`glue/${REGION}/db-1.json`]: page('first', 'more'),
        [`glue/${REGION}/db-2.json`]: page('second'),
      });

      await project.harvest();
      saveFiles({ [`glue/${REGION}/db-1.json`]: lost }, project);

      const { status } = await project.harvest();

      expect(await project.tableNames()).toHaveLength(2);
      expect(status).toBe('partial');
    },
  );
});
