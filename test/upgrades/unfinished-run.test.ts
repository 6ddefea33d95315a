import { expect, test } from 'vitest';
import { hashConfig } from '../../src/config/config.js';
import { refuseForeignRun } from '../../src/engine/expectation.js';
import { writeUnder } from '../../src/engine/lease.js';
import { openRun } from '../../src/engine/open-run.js';
import { getPublication, updatePublication } from '../../src/publish/ledger/publications.js';
import { beginPublication } from '../../src/publish/publication.js';
import { stopWriters } from '../../src/store/migrations/002/stop-writers.js';
import { estateOf } from '../support/estates.js';
import { Project } from '../support/project.js';
import { crashAfter, NOBODY_IS_LIVE, newHolder } from '../support/steps.js';

test.each([
  [undefined, 'lakemap 0.1.0 began it'],
  ['0.1.5', 'lakemap 0.1.5 began it'],
])('a run of the release %s is rolled back, and not resumed', async (release, why) => {
  const project = new Project();
  await project.seed(estateOf('c.s.t'), { onCommit: crashAfter(2) });

  const { db } = await project.store();
  const holder = JSON.stringify({ ...newHolder(), release });
  await db.updateTable('run').set({ holder }).execute();

  expect(await project.seed()).toMatchObject({
    run: 2,
    status: 'complete',
    resumed: false,
    warnings: [{ code: 'run_rolled_back', message: expect.stringContaining(why) }],
  });
});

test("a worker refuses the steps of another release's run, though the config is the same", async () => {
  const context = await new Project().context();
  const leaseOfOld = { storeId: context.store.id, configHash: hashConfig(context.config) };

  expect(() => refuseForeignRun(context, leaseOfOld)).toThrow(/or its release does/);
});

test('migrating stops a run and a publication that are still at work', async () => {
  const sinks = [{ type: 'file', config: { filename: 'out.json' } }];
  const project = new Project().useExport({}, { sinks });
  await project.seed(estateOf('c.s.t'));

  const context = await project.context();
  const { db } = context.store;

  const holder = newHolder();
  const { lease } = await openRun(context, NOBODY_IS_LIVE, { holder, options: {} });
  const id = await beginPublication(context, NOBODY_IS_LIVE, {
    sink: 'file',
    holder,
    isFull: false,
  });

  await stopWriters(db);

  const superseded = { kind: 'superseded' };
  await expect(writeUnder(db, lease, async () => {})).rejects.toMatchObject(superseded);
  await expect(updatePublication(db, await getPublication(db, id), {})).rejects.toMatchObject(
    superseded,
  );
});
