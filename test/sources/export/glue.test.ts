import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { estateOf } from '../../support/estates.js';
import { glueTable, linkTable, OTHER, OWN, REGION } from '../../support/fake-aws.js';
import { HERE, role, withGlue } from '../../support/glue.js';
import { Project } from '../../support/project.js';

function save(project, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(project.exportFolder, 'glue', name);

    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, Buffer.isBuffer(content) ? content : JSON.stringify(content));
  }

  return project;
}

const tablesOf = (DatabaseName, tables, CatalogId = OWN) => ({
  TableList: tables.map((table) => ({ ...table, DatabaseName, CatalogId })),
});

const databases = (...names) => ({ DatabaseList: names.map((Name) => ({ Name, CatalogId: OWN })) });

test('saved output, alone in a folder, gives the map that AWS gives', async () => {
  const TargetDatabase = { CatalogId: OTHER, DatabaseName: 'crm' };
  const orders = (CreateTime) =>
    glueTable('orders', ['prénom string'], { Location: 's3://lake/o', CreateTime });
  const rest = [glueTable('copy'), linkTable('link', OWN, 'sales', 'orders')];

  const job = {
    Name: 'copy',
    Role: role(OWN, 'Jobs'),
    CodeGenConfigurationNodes: {
      in: { CatalogSource: { Database: 'sales', Table: 'orders' } },
      out: { CatalogTarget: { Inputs: ['in'], Database: 'sales', Table: 'copy' } },
    },
  };

  const { aws, project: live } = await withGlue();
  aws
    .database('sales', [orders(1_700_000_000), ...rest])
    .database('empty')
    .database('shared', [], { TargetDatabase });
  aws.database('crm', [glueTable('leads')], { account: OTHER }).jobs = [job];
  await live.harvest();

  const saved = save(new Project(), {
    [`${REGION}/databases.json`]: {
      DatabaseList: [
        ...databases('sales', 'empty').DatabaseList,
        { Name: 'shared', TargetDatabase },
      ],
    },
    // As PowerShell redirects it, with the times of the CLI's second version.
    [`${REGION}/sales 1.JSON`]: Buffer.from(
      `\ufeff${JSON.stringify({ ...tablesOf('sales', [orders('2023-11-14T23:13:20+01:00')]), NextToken: 'more' })}\r\n`,
      'utf16le',
    ),
    [`${REGION}/tables/sales-2.json.gz`]: gzipSync(JSON.stringify(tablesOf('sales', rest))),
    [`${REGION}/empty.json`]: { TableList: [] },
    [`${REGION}/shared.json`]: tablesOf('crm', [glueTable('leads')], OTHER),
    [`${REGION}/jobs.json`]: { Jobs: [job] },
  });

  const contentsOf = async (project) => ({
    ...(await project.map()),
    tables: (await project.everyTable()).map(({ sources, ...table }) => table),
  });

  expect(await saved.harvest()).toMatchObject({
    status: 'complete',
    sources: ['lake/glue'],
    counts: { tables: 4, edges: 3 },
  });
  expect(await contentsOf(saved)).toEqual(await contentsOf(live));
  expect((await saved.cli('doctor')).code).toBe(0);
});

test('a file that has gone holds its database back, until removals are accepted', async () => {
  const project = save(new Project(), {
    [`${REGION}/databases.json`]: databases('a', 'b'),
    [`${REGION}/a.json`]: tablesOf('a', [glueTable('t')]),
    [`${REGION}/b.json`]: tablesOf('b', [glueTable('t')]),
  });

  await project.harvest();
  rmSync(join(project.exportFolder, 'glue', REGION, 'b.json'));

  expect(await project.harvest()).toMatchObject({
    status: 'partial',
    unread: [{ schema: 'b' }],
    counts: { tables: 2 },
  });
  expect((await project.harvest(undefined, { acceptRemovals: true })).status).toBe('complete');
  expect(await project.tableNames()).toEqual([`${HERE}.a.t`]);
});

const BROKEN_FILES = [
  [
    'cut short',
    `${REGION}/a.json`,
    Buffer.from('{"TableList": [\n{"Name": "marker'),
    /a\.json is not valid JSON, or is cut short/,
  ],
  ['empty, where no databases are listed', 'us-east-1/a.json', Buffer.alloc(0), /a\.json is empty/],
  [
    'a first page',
    `${REGION}/a.json`,
    { ...tablesOf('a', [glueTable('t')]), NextToken: 'x' },
    /holds only some of the tables.*--max-items/,
  ],
  ['a bare list', `${REGION}/a.json`, [glueTable('t')], /no --query/],
  ['in no region', 'a.json', databases('a'), /glue\/a\.json does not say its region/],
  ['from no account', 'us-east-1/a.json', { DatabaseList: [{ Name: 'a' }] }, /Set catalog_id/],
];

test('a broken file costs the Glue source, which stays as it was until both are forgotten', async () => {
  const project = save(new Project().writeExport(estateOf('c.s.t')), {
    [`${REGION}/databases.json`]: databases('b'),
    [`${REGION}/b.json`]: tablesOf('b', [glueTable('t')]),
  });

  await project.harvest();
  const before = await project.map();

  for (const [fault, name, content, message] of BROKEN_FILES) {
    expect(await save(project, { [name]: content }).harvest(), fault).toMatchObject({
      status: 'partial',
      unread: [{ source: 'lake/glue', reason: expect.stringMatching(message) }],
    });
    rmSync(join(project.exportFolder, 'glue', name));
  }

  expect(await project.map()).toEqual(before);
  expect(before.tables).toHaveLength(2);

  await project.harvest(undefined, { forget: 'lake' });
  expect(await project.map()).toEqual({ tables: [], edges: [], groups: [] });
});

test("one region's jobs are unread when their file has gone, and removed when it lists none", async () => {
  const CodeGenConfigurationNodes = {
    in: { CatalogSource: { Database: 'db', Table: 'a' } },
    out: { CatalogTarget: { Inputs: ['in'], Database: 'db', Table: 'b' } },
  };
  const project = save(new Project(), { 'us-west-2/databases.json': databases('no_jobs') });

  for (const region of [REGION, 'us-east-1', 'us-east-2']) {
    save(project, {
      [`${region}/db.json`]: tablesOf('db', [glueTable('a'), glueTable('b')]),
      [`${region}/jobs.json`]: {
        Jobs: [{ Name: 'copy', Role: role(OWN, 'Jobs'), CodeGenConfigurationNodes }],
      },
    });
  }

  expect(await project.harvest()).toMatchObject({ status: 'complete', counts: { edges: 3 } });

  rmSync(join(project.exportFolder, 'glue', REGION, 'jobs.json'));
  save(project, { 'us-east-2/jobs.json': { Jobs: [] } });

  expect(await project.harvest()).toMatchObject({
    status: 'partial',
    unread: [{ catalog: HERE, feature: 'jobs' }],
    counts: { edges: 2 },
  });
  expect(await project.harvest(undefined, { acceptRemovals: true })).toMatchObject({
    status: 'complete',
    counts: { edges: 1 },
  });
});

test.each([
  ['an empty file', Buffer.alloc(0), /b\.json is empty/],
  [
    'an empty first page',
    { TableList: [], NextToken: 'x' },
    /b\.json holds nothing but a NextToken/,
  ],
])('%s leaves its database unread, and the others are read', async (_, content, message) => {
  const project = save(new Project(), {
    [`${REGION}/databases.json`]: databases('a', 'b'),
    [`${REGION}/a.json`]: tablesOf('a', [glueTable('t')]),
    [`${REGION}/b.json`]: content,
  });

  expect(await project.harvest()).toMatchObject({
    status: 'partial',
    unread: [{ schema: 'b', reason: expect.stringMatching(message) }, { feature: 'jobs' }],
  });
  expect(await project.tableNames()).toEqual([`${HERE}.a.t`]);
});
