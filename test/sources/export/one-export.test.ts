import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configFor } from '../../../src/cli/configs.js';
import { committedView } from '../../../src/engine/runs.js';
import { listSources } from '../../../src/engine/source-records.js';
import { Sources } from '../../../src/sources/sources.js';
import { estateOf, RECENTLY } from '../../support/estates.js';
import { FakeGms } from '../../support/fake-gms.js';
import { Project } from '../../support/project.js';
import { saveFiles, wholeResult } from '../../support/saved-files.js';
import { publishSteps, runSteps } from '../../support/steps.js';

const glueList = (...tables) => ({
  TableList: tables.map((Name) => ({ Name, DatabaseName: 'd', CatalogId: '111122223333' })),
});

const week = (dropped = []) =>
  estateOf('c.s.a', 'c.s.b', ...dropped.map((name) => `c.s.${name}`))
    .event('c.s.a', 'c.s.b', { sql: 'INSERT INTO c.s.b TABLE c.s.a', columns: [['id', 'id']] })
    .grant('c.s.a', dropped.length > 0 ? 'leavers' : 'analysts', 'SELECT')
    .file('glue/eu-west-1/d.json', glueList('kept', ...dropped));

/** The context of a command that is given `--from`, with an estate saved in that folder. */
async function contextFrom(project, name, estate) {
  const from = join(project.folder, name);
  project.writeExport(estate, from);

  const config = configFor({ options: { config: project.configFile }, env: project.env }, { from });

  return {
    config,
    store: await project.store(),
    sources: new Sources(project.home, config.secrets),
  };
}

const harvestFrom = async (project, name, estate, options) =>
  runSteps(await contextFrom(project, name, estate), options);

/** Leaves the store as 0.1.0 did, which named an export by its path and kept no hash of its files. */
async function harvestByPath(project, name, estate, sinks = []) {
  const path = join(project.folder, name);

  project.configure({
    sources: [{ name: `export:${path}`, type: 'export', config: { path } }],
    sinks,
  });
  await project.writeExport(estate, path).harvest();
  await project.publish();

  const { db } = await project.store();

  for (const { id, body } of await db.selectFrom('source').selectAll().execute()) {
    const older = JSON.stringify({ ...JSON.parse(body), readsHash: undefined });

    await db.updateTable('source').set({ body: older }).where('id', '=', id).execute();
  }
}

async function sourcesOf(project) {
  return (await listSources(await committedView((await project.store()).db))).map(({ id }) => id);
}

async function freshResult(estate) {
  const fresh = new Project();
  await harvestFrom(fresh, 'only', estate);

  return wholeResult(fresh);
}

test('a second folder replaces the first', async () => {
  const project = new Project();
  await harvestFrom(project, 'week1', week(['old']));

  expect((await harvestFrom(project, 'week2', week())).status).toBe('complete');
  expect(await wholeResult(project)).toEqual(await freshResult(week()));
});

test('every export that was named by its path is taken over, with what it has published', async () => {
  const gms = await FakeGms.start();
  const project = new Project();
  await harvestByPath(project, 'week1', week(['oldest']), [gms.sink()]);
  await harvestByPath(project, 'week2', week(['old']), [gms.sink()]);

  const context = await contextFrom(project, 'week3', week());

  expect((await runSteps(context)).status).toBe('complete');
  expect(await sourcesOf(project)).toEqual(['export', 'export/glue']);
  expect(await wholeResult(project)).toEqual(await freshResult(week()));

  await publishSteps(context);

  const isRemoved = (dataset) =>
    gms.aspect(`urn:li:dataset:(urn:li:dataPlatform:${dataset},PROD)`, 'status').removed;
  const dropped = ['databricks,c.s.oldest', 'databricks,c.s.old', 'glue,d.oldest', 'glue,d.old'];

  expect(['databricks,c.s.a', 'glue,d.kept', ...dropped].filter(isRemoved)).toEqual(dropped);
});

test('what was taken over stands in for what the new folder lacks', async () => {
  const project = new Project();
  await harvestByPath(project, 'week1', week());
  const earlier = await project.map();

  const report = await harvestFrom(project, 'week2', estateOf('c.s.a', 'c.s.b'));

  expect(report.status).toBe('partial');
  expect(await project.map()).toEqual(earlier);
});

test('a run that fails after taking over loses nothing, and the next finishes the work', async () => {
  const project = new Project();
  await harvestByPath(project, 'week1', week(['oldest']));
  await harvestByPath(project, 'week2', week(['old']));
  const earlier = await project.map();

  const context = await contextFrom(project, 'week3', estateOf());
  saveFiles({ '../week3/tables.csv': 'cut' }, project);

  expect((await runSteps(context)).status).toBe('failed');
  expect(await project.map()).toEqual(earlier);

  await harvestFrom(project, 'week3', week());
  expect(await wholeResult(project)).toEqual(await freshResult(week()));
});

test('exports that a config lists still combine, and are not taken over', async () => {
  const project = new Project();
  const source = (path, name) => ({ name, type: 'export', config: { path } });

  for (const name of ['a', 'b', 'c'])
    project.writeExport(estateOf(`${name}.s.t`), join(project.folder, name));
  await project.configure({ sources: [source('a'), source('b'), source('c', 'named')] }).harvest();
  await harvestFrom(project, 'moved', estateOf('a.s.t'));

  expect(await project.tableNames()).toEqual(['a.s.t', 'b.s.t', 'c.s.t']);
  expect(await sourcesOf(project)).toEqual(['export', `export:${project.folder}/b`, 'named']);
});

test("another estate's folder removes nothing, until that is accepted", async () => {
  const estate = (catalog) =>
    estateOf(`${catalog}.s.a`, `${catalog}.s.b`)
      .event(`${catalog}.s.a`, `${catalog}.s.b`, { at: RECENTLY - 1000 })
      .statement(`SELECT * FROM ${catalog}.s.b`)
      .group(`${catalog} team`, 'ann@example.com');

  const project = new Project();
  await harvestFrom(project, 'ours', estate('ours'));
  const earlier = await wholeResult(project);

  const report = await harvestFrom(project, 'theirs', estate('theirs'));
  const result = await wholeResult(project);

  expect(report.status).toBe('partial');
  expect(report.unread.find(({ catalog }) => catalog === 'ours').reason).toContain('--home');
  for (const table of ['inventory', 'observation', 'usage'])
    expect(result[table]).toEqual(expect.arrayContaining(earlier[table]));

  await harvestFrom(project, 'theirs', estate('theirs'), { acceptRemovals: true });
  expect(await project.tableNames()).toEqual(['theirs.s.a', 'theirs.s.b']);
});

test.each([
  [
    'recipe',
    (sink) => ({ source: { type: 'unity-catalog', config: { token: `\${UNSET}` } }, sink }),
  ],
  [
    'config',
    (sink) => ({ sources: [{ type: 'glue', config: { aws_region: `\${UNSET}` } }], sinks: [sink] }),
  ],
])("--from replaces only a %s's sources, and so keeps its sinks", async (_, configWith) => {
  const project = new Project();
  project.configure({
    ...configWith({ type: 'file', config: { filename: 'out.json' } }),
    fail_safe_threshold: 10,
    webhook_url: 'http://127.0.0.1:9/hook',
  });

  const context = await contextFrom(project, 'saved', estateOf('c.s.t'));
  await runSteps(context);
  await publishSteps(context);

  expect(readFileSync(join(project.folder, 'out.json'), 'utf8')).toContain('c.s.t');
  expect(context.config.sources[0].failSafeThreshold).toBe(10);
  expect(context.config.secrets.redact('http://127.0.0.1:9/hook')).not.toContain('/hook');
});
