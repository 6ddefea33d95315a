import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readJsonFile } from '../../../src/sources/export/json-file.js';
import { saveFiles, wholeResult } from '../../support/saved-files.js';
import { scratchFolder } from '../../support/scratch.js';
import { readTables } from './read-export.js';

const MEGABYTE = 1024 * 1024;

const HEADER = 'table_catalog,table_schema,table_name,comment,created';
const TABLES = `${HEADER}\nc,s,a,"two\r\nlines",2026-03-04\n`;
const COLUMNS = 'table_catalog,table_schema,table_name,column_name\nc,s,a,x\n';

const record = (more = {}) => ({ table_catalog: 'c', table_schema: 's', table_name: 'a', ...more });
const line = (more) => `${JSON.stringify(record(more))}\n`;
const LIST = JSON.stringify([record({ comment: '"}' }), record({ created: 'soon' })], null, 2);

describe('a broken file is named, with the line and the cause', () => {
  test.each([
    ['tables.csv: it is empty', ''],
    ['tables.json: it is empty. If there are no rows, write [] in it.', ''],
    [
      'tables.csv: line 3: it has no column table_name. Its columns are: table_catalog, table_schema, name.',
      'Tables\n\ntable_catalog,table_schema,name\nc,s,a\n',
    ],
    ['tables.csv: line 1: it has two columns called comment.', `${HEADER},Comment\n`],
    ['tables.csv: line 4: it has 2 values, and the header has 5.', `${TABLES}c,s`],
    ['tables.csv: line 6: it has 2 values', `${TABLES}\r\n , \rc,s\nc,s,b,,\n`],
    ['tables.csv: line 4: it has too many values', `${TABLES}c,s,b,one, two,2026-03-04\n`],
    ['tables.csv: line 4: it has too many values', `${TABLES}c,s,b,,,,,x\n`],
    ['tables.csv: line 4: the file ends inside a quoted value.', `${TABLES}c,s,b,,"`],
    ['tables.csv: line 4: the file ends inside a quoted value.', `${TABLES}c,s,b,,"a""\nc,s,d,,\n`],
    ['tables.csv: line 4: a quote is out of place.', `${TABLES}c,s,b,"open,\nc,s,d,"a",\n`],
    ['tables.csv: line 4: the file ends inside a quoted value.', `${TABLES}c,s,d,"cut\nsh`],
    [
      'tables.csv: line 6: the column created holds "soon", which is not a time such as',
      `\ufeffTítulo\n${TABLES}\nc,s,b,soon, soon\n`,
    ],
    [
      'tables.csv: line 4: the column created holds "03/04/2026", and no date in the file shows whether the day or the month comes first.',
      `${TABLES}c,s,b,,03/04/2026\n`,
    ],
    [
      'tables.csv: line 4: the column created holds "13/04/2026", and some dates in the file put the day first, and some the month.',
      `${TABLES}c,s,b,,13/04/2026\nc,s,c,,04/13/2026\n`,
    ],
    [
      'tables.csv: line 5: the column created holds "31/04/2026", which is not a time',
      `${TABLES}c,s,b,,13/04/2026\nc,s,c,,31/04/2026\n`,
    ],
    ['tables.csv.gz: it is cut short or is not gzip', gzipSync(TABLES).subarray(0, 60)],
    ['tables.json: line 12: the column created holds "soon"', LIST],
    ['tables.json: line 11: it is not valid JSON, or is cut short', LIST.slice(0, -30)],
    ['tables.json: line 1: it is not valid JSON, or is cut short', `[${line().trim()}`],
    ['tables.json: it ends in a comma. It is cut short.', `[${line().trim()},`],
    ['tables.jsonl: line 3: the column created holds "7"', `${line()}\n${line({ created: 7 })}`],
    ['tables.jsonl: line 2: it is not valid JSON', line() + line().slice(0, 30)],
    ['tables.jsonl: line 2: it is not valid JSON', `${line()}{"a": oops}\n${line()}`],
    ['tables.jsonl: line 2: it is not valid JSON', `${line()}1 row selected\n`],
    ['tables.jsonl: line 1: it is not valid JSON', `# Tables\n${line()}`],
    ['tables.jsonl: line 2: expected a record', `${line()}7\n${line()}`],
    ['tables.jsonl: line 1: it has no column table_name.', line({ table_name: undefined })],
    ['tables.parquet: it is not valid PARQUET', TABLES],
    ['tables.xlsx holds nothing in a known format. Save it as CSV', 'PK'],
  ])('%s', async (message, content) => {
    const [name] = message.split(/:? /);

    expect(await readTables({ [name]: content })).toContain(message);
  });

  test('two files for one relation', async () => {
    expect(await readTables({ 'tables.csv': TABLES, 'tables.json': '[]' })).toContain(
      'Both tables.csv and tables.json could be tables.',
    );
  });
});

test('the last good run stays as it was, whichever file breaks', async () => {
  const files = {
    'tables.csv': TABLES,
    'columns.csv': COLUMNS,
    'table_privileges.csv':
      'table_catalog,table_schema,table_name,grantee,privilege_type\nc,s,a,g,SELECT',
    'table_lineage.csv': 'source_path,target_table_full_name,event_date\ns3://b/a,c.s.a,2026-01-31',
  };
  const project = saveFiles(files);

  await project.harvest();
  const good = await wholeResult(project);

  for (const [name, content, cause, status] of [
    ['tables.csv', `${TABLES}c,s,b,,soon\n`, 'line 4: the column created', 'failed'],
    ['columns.csv', `${COLUMNS}c,s`, 'line 3: it has 2 values', 'failed'],
    ['table_privileges.csv', 'table_name,grantee\n', 'line 1: it has no column', 'partial'],
    ['table_lineage.csv', 'source_path,target_path,event_date\na,b,1/2/26', 'line 2', 'partial'],
  ]) {
    const report = await saveFiles({ ...files, [name]: content }, project).harvest();

    expect(report.status).toBe(status);
    expect(JSON.stringify(report)).toContain(`${name}: ${cause}`);
    expect(await wholeResult(project)).toEqual(good);
  }
});

describe('limits', () => {
  const long = () => 'x'.repeat(70 * MEGABYTE);

  test.each([
    [
      'tables.csv: line 1: the header has more than 1,000 columns.',
      () => HEADER + ',x'.repeat(1000),
    ],
    ['tables.csv: line 4: the record is longer than 32 MB', () => `${TABLES}c,s,b,${long()},\n`],
    ['tables.jsonl: a record is longer than 32 MB', () => line() + line({ comment: long() })],
    ['tables.csv.gz: it unzips to more than 500 times its size.', () => gzipSync(long())],
  ])('%s', async (message, content) => {
    expect(await readTables({ [message.split(':')[0]]: content() })).toContain(message);
  });

  test('a value that is not read may be nested to any depth', async () => {
    const deep = line({ extra: 0 }).replace('0', '['.repeat(200_000) + ']'.repeat(200_000));

    expect(await readTables({ 'tables.jsonl': deep })).toHaveLength(1);
  });
});

describe("a file from a vendor's CLI", () => {
  const folderWith = (content) => ({
    path: saveFiles({ 'a.json': content }, { exportFolder: scratchFolder() }).exportFolder,
    encoding: 'utf-8',
  });
  const PADDING = '  "one of several long lines",\r\n'.repeat(3);

  test.each([
    [
      `[\n${PADDING}  {"password": "marker-secret`,
      'is not valid JSON, or is cut short, at line 5.',
    ],
    [`[\n${PADDING}  {"password":\n\n`, 'is not valid JSON, or is cut short, at line 5.'],
    [
      `[\n${PADDING}  marker-secret,\n${PADDING}1]`,
      'is not valid JSON, or is cut short, at line 5.',
    ],
    ['['.repeat(200_000) + ']'.repeat(200_000), 'is nested more than 100 levels deep.'],
    [' \n', 'is empty.'],
  ])('%# is refused', async (content, fault) => {
    await expect(readJsonFile(folderWith(content), 'a.json')).rejects.toMatchObject({
      message: `a.json ${fault} Save it again, with --output json.`,
    });
  });

  test('is refused unread when it is too large', async () => {
    const folder = folderWith('[]');
    truncateSync(join(folder.path, 'a.json'), 501 * MEGABYTE);

    await expect(readJsonFile(folder, 'a.json')).rejects.toThrow('a.json holds more than 500 MB.');
  });
});
