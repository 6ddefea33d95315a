import { expect, test } from 'vitest';
import { estateOf } from '../support/estates.js';
import { FakeWarehouse } from '../support/fake-warehouse.js';
import { start } from '../support/processes.js';
import { Project } from '../support/project.js';
import { stagedFiles } from '../support/saved-files.js';
import { until } from '../support/scratch.js';
import { serve, useTemporal } from '../support/temporal.js';

const temporal = useTemporal();

/** An export beside a warehouse that holds the run up until `open` is called. */
async function heldUp() {
  const warehouse = await FakeWarehouse.start(estateOf('live.s.t'));
  const { promise, resolve: open } = withResolvers();
  warehouse.intercept = ({ statement }) => (statement?.kind === 'tables' ? promise : undefined);

  const project = new Project(temporal.env).writeExport(estateOf('saved.s.t'));
  project.configure({
    sources: [
      { type: 'export', config: { path: project.exportFolder } },
      { type: 'unity-catalog', config: warehouse.keys },
    ],
  });

  return { project, open };
}

function withResolvers() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = settle;
  });

  return { promise, resolve };
}

const untilStaged = (project) => until('files are staged', () => stagedFiles(project).length > 0);
const untilGone = (project) => until('staged files go', () => stagedFiles(project).length === 0);

test('a worker removes its staged files when the run ends on another', async () => {
  const { project, open } = await heldUp();
  const store = await project.store();

  // It has the same store and a home of its own, and is handed no more work once it has staged.
  const other = new Project(temporal.env).copyConfig(project);
  const context = { ...(await other.context()), store };
  await serve(temporal, { context: async () => context });

  const handle = await (await serve(temporal, project)).start();
  await untilStaged(project);

  const { epoch } = await store.db.selectFrom('lease').selectAll().executeTakeFirst();
  const watcher = { signal: new AbortController().signal, alive() {}, requested() {} };
  await context.sources.with(context.config.sources[0], watcher, (reader) => reader.probe(), epoch);
  expect(stagedFiles(other)).not.toEqual([]);

  open();
  await handle.result();
  await untilGone(other);
});

test('a worker removes its staged files when the workflow is terminated', async () => {
  const { project, open } = await heldUp();
  const handle = await (await serve(temporal, project)).start();

  // A reader that is still open would remove them itself, when it is cancelled.
  await untilStaged(project);
  await temporal.client.workflow.getHandle(`${handle.workflowId}.1.source-1`).result();
  expect(stagedFiles(project)).not.toEqual([]);

  await handle.terminate();
  await untilGone(project);
  open();
});

test('Ctrl-C leaves no staged file, and those of a kill go with the next command', async () => {
  const { project } = await heldUp();

  for (const signal of ['SIGINT', 'SIGKILL']) {
    const harvest = start(project, 'harvest');
    await untilStaged(project);
    await harvest.kill(signal);

    expect(stagedFiles(project).length > 0).toBe(signal === 'SIGKILL');
  }

  await project.cli('tables');
  expect(stagedFiles(project)).toEqual([]);
});
