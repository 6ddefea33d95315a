import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { literal } from '../../../src/sources/export/unity/duckdb.js';
import { estateOf } from '../../support/estates.js';
import { Project } from '../../support/project.js';
import { openDuckDb } from '../../support/system-tables.js';

const HEADER = 'table_catalog,table_schema,table_name,comment,last_altered';
const ROWS = ['c,s,a,"Café – 5 €, ""net""",2026-03-04T05:06:07Z', 'c,s,b,,'];
const TABLES = [HEADER, ...ROWS, ''].join('\n');
const COLUMNS = 'table_catalog,table_schema,table_name,column_name\nc,s,a,z\nc,s,a,null\nc,s,b,x\n';

const RECORDS = [
  { table_catalog: 'c', table_schema: 's', table_name: 'b' },
  {
    table_catalog: 'c',
    table_schema: 's',
    table_name: 'a',
    comment: 'Café – 5 €, "net"',
    last_altered: '2026-03-04T05:06:07Z',
    extra: { a: 1 },
  },
];

function projectWith(files, folderName = 'export') {
  const project = new Project().useExport({ path: folderName });

  for (const [name, content] of Object.entries({ 'columns.csv': COLUMNS, ...files })) {
    const path = join(project.folder, folderName, name);

    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }

  return project;
}

async function expectTheUsualTables(project) {
  expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
  expect(await project.everyTable()).toMatchObject([
    {
      full_name: 'c.s.a',
      comment: 'Café – 5 €, "net"',
      updated_at: '2026-03-04T05:06:07.000Z',
      columns: [{ name: 'z' }, { name: 'null' }],
    },
    {
      full_name: 'c.s.b',
      comment: null,
      updated_at: null,
      table_type: 'UNKNOWN',
      columns: [{ name: 'x', type_name: null }],
    },
  ]);
}

test.each(['utf8', 'latin1'])(
  'a file is taken for %s by a character far into it',
  async (encoding) => {
    const start = `${HEADER}\nc,s,a,`;
    // In UTF-8 its two bytes fall either side of the first megabyte.
    const comment = `${'x'.repeat(2 ** 20 - start.length - 1)}é${'x'.repeat(2 ** 21)}`;
    const project = projectWith({
      'tables.csv': Buffer.from(`${start}${comment},\nc,s,b,,\n`, encoding),
    });

    await project.harvest();

    expect((await project.json('show', 'c.s.a')).comment.replaceAll('x', '')).toBe('é');
  },
);

describe('the same tables come from', () => {
  test.each([
    [
      'mixed line ends and blank rows',
      { 'tables.csv': `${HEADER}\r\n${ROWS[0]}\n  \n,,\r${ROWS[1]}` },
    ],
    [
      'a table listed twice, by its newer row',
      { 'tables.csv': `${TABLES}c,s,a,older,2020-01-01\n` },
    ],
    ['names in upper case', { 'tables.csv': TABLES.replace('c,s,a', 'C,S,A') }],
    ['JSON', { 'tables.json': `\ufeff${JSON.stringify(RECORDS, null, 2)}` }],
    [
      'gzipped JSON Lines',
      { 'tables.jsonl.gz': gzipSync(RECORDS.map((record) => JSON.stringify(record)).join('\n')) },
    ],
    [
      "Spark's partitioned part files",
      {
        'tables/_SUCCESS': '',
        'tables/table_name=a/part-0.json': JSON.stringify({ ...RECORDS[1], table_name: undefined }),
        'tables/table_name=a/part-1.json': '',
        'tables/table_name=b/part-0.csv': 'table_catalog,table_schema\nc,s\n',
      },
    ],
  ])('%s', (_, files) => expectTheUsualTables(projectWith(files)));

  test('Parquet', async () => {
    const project = projectWith({ 'source.txt': TABLES });
    const path = (name) => literal(join(project.exportFolder, name));

    await (await openDuckDb()).connection.run(
      `COPY (FROM read_csv(${path('source.txt')})) TO ${path('tables.parquet')}`,
    );
    await expectTheUsualTables(project);
  });

  test('a folder with pattern characters and a quote in its name', () =>
    expectTheUsualTables(projectWith({ 'tables.csv': TABLES }, "it's [2026] *")));
});

test('a name outside ASCII is found as it was written, and stays apart from its plain twin', async () => {
  const names = ['İx', 'ix', 'ΟΔΟΣ', 'ÉTÉ'];
  const project = new Project();

  await project.harvest(
    estateOf(...names.map((name) => `c.s.${name}`)).event('c.s.İx', 'c.s.ΟΔΟΣ'),
  );

  for (const name of names)
    expect((await project.json('show', `c.s.${name}`)).full_name).toBe(`c.s.${name.toLowerCase()}`);

  expect(await project.flows('c.s.İx')).toEqual(['c.s.İx -> c.s.ΟΔΟΣ'.toLowerCase()]);
});

test('what is skipped is said', async () => {
  const project = projectWith({
    'tables.csv': `${HEADER}\n${ROWS[0]}\n,s,nameless,,\n`,
    'table_linage.csv': 'x',
  });

  expect((await project.harvest()).warnings.map(({ message }) => message)).toEqual([
    'table_linage.csv is not named after a relation, and was not read. Did you mean table_lineage?',
    '1 row of tables skipped: each needs table_catalog, table_schema, table_name.',
    '1 table skipped: named in columns but not in tables. Check that the tables file is whole.',
  ]);
});

test.each([
  [
    'full names and a date',
    'source_table_full_name,target_table_full_name,event_date\nC.s.a,c.s.b,2024-05-06',
    '2024-05-06T00:00:00.000Z',
  ],
  [
    'parts and a time',
    'source_table_catalog,source_table_schema,source_table_name,target_table_catalog,target_table_schema,target_table_name,event_time\nc,s,a,c,s,b,2024-05-06 07:08:09.123456',
    '2024-05-06T07:08:09.123Z',
  ],
  ['names alone', 'source_table_full_name,target_table_full_name\nc.s.a,c.s.b', expect.any(String)],
])('lineage needs only %s', async (_, lineage, last_seen) => {
  const project = projectWith({ 'tables.csv': TABLES, 'table_lineage.csv': lineage });
  await project.harvest();

  expect(await project.json('lineage')).toMatchObject([
    { source: 'c.s.a', target: 'c.s.b', last_seen },
  ]);
});
