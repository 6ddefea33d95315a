import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { literal } from '../../../src/duckdb/quoting.js';
import { estateOf } from '../../support/estates.js';
import { Project } from '../../support/project.js';
import { saveFiles } from '../../support/saved-files.js';
import { openDuckDb } from '../../support/system-tables.js';
import { readTables } from './read-export.js';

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

const USUAL_ROWS = [
  { table_name: 'a', comment: 'Café – 5 €, "net"', last_altered: new Date('2026-03-04T05:06:07Z') },
  { table_name: 'b', comment: null, last_altered: null },
].map((row) => ({ table_catalog: 'c', table_schema: 's', ...row }));

const projectWith = (files) => saveFiles({ 'columns.csv': COLUMNS, ...files });

test('missing columns read as NULL, and columns with no position keep their order', async () => {
  const project = projectWith({ 'tables.csv': TABLES });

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
});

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
    ['returns alone, under a title', { 'tables.csv': `"Tables\n${TABLES.replaceAll('\n', '\r')}` }],
    [
      'a mark before a quoted heading',
      { 'tables.csv': `\ufeff${TABLES.replace(/^\w+/, '"$&"')}\n ` },
    ],
    ['blank cells past the header', { 'tables.csv': `${HEADER}\n${ROWS[0]},,\n${ROWS[1]},\n` }],
    ['blank headings past the rows', { 'tables.csv': TABLES.replace('\n', ',,\n') }],
    ['notes under no heading', { 'tables.csv': `${HEADER},\n${ROWS[0]},\n${ROWS[1]},note\n` }],
    ['cells lined up with spaces', { 'tables.csv': TABLES.replace(/,(?! )/g, ',   ') }],
    ["Spark's default CSV", { 'tables.csv': TABLES.replace('""net""', '\\"net\\"') }],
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
  ])('%s', async (_, files) => {
    expect(await readTables(files)).toMatchObject(USUAL_ROWS);
  });

  test('Parquet', async () => {
    const project = projectWith({ 'source.txt': TABLES });
    const path = (name) => join(project.exportFolder, name);

    await (await openDuckDb()).connection.run(
      `COPY (FROM read_csv(${literal(path('source.txt'))})) TO ${literal(path('saved.parquet'))}`,
    );
    const rows = await readTables({ 'tables.parquet': readFileSync(path('saved.parquet')) });

    expect(rows).toMatchObject(USUAL_ROWS);
  });

  test('a folder with pattern characters and a quote in its name', async () => {
    const rows = await readTables({ 'tables.csv': TABLES }, { folderName: "it's [2026] *" });

    expect(rows).toMatchObject(USUAL_ROWS);
  });
});

test('line ends and blank lines inside a value are kept, whatever the file has between rows', async () => {
  const comment = 'a\r\n\n,\n b\r';
  const rows = await readTables({
    'tables.csv': `${HEADER}\r\nc,s,a,5" disk,\nc,s,b,"${comment}",\r`,
  });

  expect(rows.map((row) => row.comment)).toEqual(['5" disk', comment]);
});

test('a backslash is an escape only in a file that cannot be read otherwise', async () => {
  const commentsIn = async (...cells) => {
    const rows = cells.map((cell, index) => `c,s,t${index},${cell},`);

    return (await readTables({ 'tables.csv': [HEADER, ...rows].join('\n') })).map(
      (row) => row.comment,
    );
  };

  expect(await commentsIn('"C:\\data\\"', '"a ""b"" c"')).toEqual(['C:\\data\\', 'a "b" c']);
  expect(await commentsIn('"C:\\\\data, \\"old\\""', 'a\\b')).toEqual(['C:\\data, "old"', 'a\\b']);
});

test('only the part files that Databricks committed are read, and the rest are counted', async () => {
  const part = (write, task) => `part-0000${task}-tid-${write}-5b1c-${task}-1-c000.csv`;
  const holding = (name) => `${HEADER}\nc,s,${name},,\n`;
  const commit = (added, removed = []) => JSON.stringify({ added, removed });

  const project = projectWith({
    'tables/_committed_1': commit([part(1, 0)]),
    [`tables/${part(1, 0)}`]: holding('overwritten'),
    'tables/_started_2': '',
    [`tables/${part(2, 0)}`]: holding('aborted'),
    'tables/_started_3': '',
    'tables/_committed_3': commit([part(3, 0)], [part(1, 0)]),
    [`tables/${part(3, 0)}`]: holding('a'),
    [`tables/${part(3, 1)}`]: holding('retried'),
    // Its markers were vacuumed.
    [`tables/${part(4, 0)}`]: holding('b'),
  });

  expect((await project.harvest()).warnings).toMatchObject([
    {
      code: 'file_ignored',
      message: expect.stringMatching(/^tables has 3 part files from a write/),
    },
  ]);
  expect(await project.tableNames()).toEqual(['c.s.a', 'c.s.b']);
});

test.each([
  [
    '{"added": ["part-0.csv", "part-1.csv"], "removed": []}',
    'its committed part part-1.csv is missing',
  ],
  ['{"added": ["part-0.csv"], "remo', 'its _committed_1 is damaged'],
])('a folder with the marker %s is refused', async (marker, fault) => {
  expect(await readTables({ 'tables/_committed_1': marker, 'tables/part-0.csv': TABLES })).toBe(
    `tables is not whole: ${fault}. Copy the folder again, with all its files.`,
  );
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
