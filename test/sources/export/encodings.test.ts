import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { decodeText } from '../../../src/text/encodings.js';
import { Project } from '../../support/project.js';
import { saveFiles } from '../../support/saved-files.js';
import { readTables } from './read-export.js';

const TABLES = 'table_catalog,table_schema,table_name,comment,unread\nc,s,größe,5 € – net,\n';
const ROW = { table_name: 'größe', comment: '5 € – net' };

const windows1252 = (text) => Buffer.from(text.replace('€', '\x80').replace('–', '\x96'), 'latin1');
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

test.each([
  ['Windows-1252', windows1252(TABLES)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TABLES}`)],
  ['UTF-16 with a mark', utf16(TABLES)],
  ['big-endian UTF-16 with a mark', utf16(TABLES).swap16()],
])('with encoding windows-1252, a file in %s is read exactly', async (_, content) => {
  const options = { encoding: 'windows-1252' };

  expect(await readTables({ 'tables.csv': content }, options)).toMatchObject([ROW]);
  expect(await readTables({ 'tables.csv.gz': gzipSync(content) }, options)).toMatchObject([ROW]);
  expect(decodeText(content, 'a.json', 'windows-1252')).toBe(TABLES);
});

test.each([
  ['tables.csv: line 2: it is not valid UTF-8.', windows1252(TABLES)],
  ['tables.csv: line 3: it is not valid UTF-8.', bytes(TABLES, 'c,s,b,,', [0xe9], '\n')],
  ['tables.csv: it is not valid UTF-8.', bytes(TABLES, 'c,s,b,,', [0xc3])],
  ['tables.json: line 2: it is not valid UTF-8.', bytes('[\n{"comment": "', [0xe9], '"}]')],
  ['tables.csv: it is not valid UTF-16LE.', utf16(TABLES).subarray(0, -1)],
  ['tables.csv: line 1: it has no column', Buffer.from('table_name\na\n', 'utf16le')],
])('bytes that do not fit are refused, with the setting: %s', async (message, content) => {
  const refusal = await readTables({ [message.split(':')[0]]: content });

  expect(refusal).toContain(message);
  expect(refusal).toMatch(/`encoding`.* or --encoding/);
});

test('a character is whole where the reading of a file breaks off', async () => {
  const comment = 'é'.repeat(2 ** 20);
  const rows = await readTables({
    'tables.csv': `Title\n${TABLES}c,s,a,${comment},\r\nc,s,b,x${comment},`,
  });

  expect(rows.map((row) => row.comment.replaceAll('é', ''))).toEqual(['', 'x', ROW.comment]);
});

test("an export's encoding holds for its Glue and REST files too", async () => {
  const table = { Name: 'größe', DatabaseName: 'db', CatalogId: '111111111111' };
  const project = saveFiles({
    'tables.csv': windows1252(TABLES),
    'columns.csv': windows1252('table_catalog,table_schema,table_name,column_name\nc,s,größe,x'),
    'rest/catalogs.json': windows1252('[{"name": "c", "comment": "größe"}]'),
    'glue/eu-west-1/db.json': windows1252(JSON.stringify({ TableList: [table] })),
  });

  const refused = await project.cli('doctor', '--from', project.exportFolder);
  expect(refused.stdout).toContain('db.json is not valid UTF-8.');

  const flags = ['--from', project.exportFolder, '--encoding', 'cp1252'];
  expect((await project.cli('doctor', ...flags)).code).toBe(0);

  project.useExport({ encoding: 'cp1252' });
  expect((await project.harvest()).status).toBe('complete');
  expect((await project.tableNames()).map((name) => name.split('.').at(-1))).toEqual([
    'größe',
    'größe',
  ]);
});

test.each([
  [['--encoding', 'utf-8'], '--encoding needs --from.'],
  [['--from', '.', '--encoding', 'ansi'], 'Give an encoding such as'],
])('harvest %j is bad usage', async (flags, message) => {
  expect(await new Project().cli('harvest', ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
