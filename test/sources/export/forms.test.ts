import { gzipSync } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';
import { expect, test } from 'vitest';
import { ExportBuilder } from '../../../src/demo/export-builder.js';
import { ALL_RELATIONS, relation } from '../../../src/sources/databricks/relations.js';
import { forFile } from '../../support/lifetime.js';
import { saveFiles, wholeResult } from '../../support/saved-files.js';
import { SYSTEM_COLUMNS } from '../../support/system-tables.js';
import { readExport } from './read-export.js';

const NOW = Date.parse('2026-01-31T21:30:00Z');
const AWKWARD = 'Café – 5 €; "net",\tall\nof it';
const COLUMNS = ['id bigint!', 'région string', 'price decimal(10,2)'];
const STRUCT = { job_info: { job_id: '7', job_run_id: null }, note: 'a "b"; c, d' };

/** Between them, these relations have every type of column. */
const EVERY_TYPE = ['tables', 'columns', 'table_lineage', 'query_history'];

/** Has rows in every relation. */
const ESTATE = new ExportBuilder(NOW)
  .add('catalogs', { catalog_name: 'c', comment: AWKWARD, created: new Date(NOW).toISOString() })
  .add('schemata', { catalog_name: 'c', schema_name: 's', schema_owner: 'zoë@acme.test' })
  .table('c.s.orders', COLUMNS, { comment: AWKWARD, partitionedBy: ['région'], owner: 'sales' })
  .table('c.t.orders', COLUMNS, { path: 's3://lake/orders', columnComments: { id: AWKWARD } })
  .table('c.s.été', ['id bigint'], { view: 'SELECT id -- "all", né\nFROM c.s.orders' })
  .grant('c', 'account users', 'USE_CATALOG')
  .grant('c.s', 'équipe', 'USE_SCHEMA')
  .grant('c.s.orders', 'équipe', 'SELECT', 'MODIFY')
  .group('équipe', 'zoë@acme.test', 'sales')
  .tag('c', 'tier', 'gold')
  .tag('c.s', 'reviewed')
  .tag('c.s.orders', 'note', AWKWARD)
  .tag('c.s.orders.région', 'pii', 'no')
  .primaryKey('c.s.orders', 'région', 'id')
  .foreignKey('c.t.orders', ['id', 'région'], 'c.s.orders', [2, 1])
  .event('c.s.orders', 'c.t.orders', {
    sql: 'INSERT INTO c.t.orders\nSELECT * FROM c.s.orders WHERE `région` <> "é;"',
    user: 'zoë@acme.test',
    by: ['JOB', '7'],
    columns: [['région', 'région']],
  })
  .add('jobs', {
    workspace_id: '1000000000000001',
    job_id: '7',
    name: AWKWARD,
    run_as: '9',
    trigger: '{"table_update": {"table_names": ["c.s.orders"]}}',
  })
  .add('pipelines', { pipeline_id: 'p', name: 'été' })
  .add('alerts', { alert_id: 'a', display_name: 'été' })
  .add('workspaces_latest', {
    workspace_id: '1000000000000001',
    workspace_url: 'https://acme.test',
  })
  .add('principals_latest', { principal_id: '9', email: 'zoë@acme.test' })
  .add('audit', {
    event_time: new Date(NOW).toISOString(),
    service_name: 'unityCatalog',
    action_name: 'deltaSharingQueryTable',
    request_params: '{"share": "all", "schema": "s", "name": "sales", "recipient_name": "acme"}',
  })
  .add('table_share_usage', {
    catalog_name: 'c',
    schema_name: 's',
    table_name: 'orders',
    share_name: 'all',
    shared_as_schema: 's',
    shared_as_table: 'sales',
  })
  .add('usage', {
    record_id: 'r',
    sku_name: 'JOBS',
    usage_date: new Date(NOW - 86_400_000).toISOString().slice(0, 10),
    usage_quantity: 1.5,
    usage_metadata: '{"job_id": "7"}',
  })
  .add('list_prices', { sku_name: 'JOBS', pricing: '{"default": 0.15}' })
  .add('column_masks', {
    table_catalog: 'c',
    table_schema: 's',
    table_name: 'orders',
    column_name: 'id',
  })
  .add('row_filters', { table_catalog: 'c', table_schema: 's', table_name: 'orders' })
  .add('schema_share_usage', { catalog_name: 'c', schema_name: 't', share_name: 'all' })
  .add('table_metrics_history', {
    snapshot_date: new Date(NOW).toISOString().slice(0, 10),
    catalog_name: 'c',
    schema_name: 's',
    table_name: 'orders',
    active_bytes: 5_000_000_000,
  })
  .event('c.s.été', null, { sql: 'SELECT * FROM c.s.`été`', user: 'al@acme.test' })
  .event('c.t.orders', 'c.s.été', { more: { direct_access: false } });

/** Each relation as a header and rows. */
const SHEETS = ALL_RELATIONS.map((name) => {
  const header = Object.keys(relation(name).columns);
  const rows = ESTATE.rows.get(name).map((row) => header.map((column) => row[column] ?? null));

  return { name, header, rows };
});

function csv({ header, rows }, options = {}) {
  return stringify([header, ...rows], {
    quoted_match: /\n/,
    cast: { boolean: String },
    ...options,
  });
}

function records({ header, rows }) {
  return rows.map((row) => Object.fromEntries(header.map((column, at) => [column, row[at]])));
}

function jsonLines(sheet) {
  return records(sheet)
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('');
}

/** Spells the values of some types another way. */
function respelt(sheet, types, spell) {
  const { columns } = relation(sheet.name);
  const cell = (value, at) =>
    value !== null && types.includes(columns[sheet.header[at]]) ? spell(value) : value;

  return { ...sheet, rows: sheet.rows.map((row) => row.map(cell)) };
}

const timesAs = (spell) => (sheet) =>
  csv(respelt(sheet, ['timestamp', 'date'], (time) => spell(new Date(time))));

const booleansAs = (yes, no) => (sheet) =>
  csv(respelt(sheet, ['boolean', 'flag'], (value) => ([true, 'YES'].includes(value) ? yes : no)));

const inLocale = (locale) => (time) =>
  time.toLocaleString(locale, { timeZone: 'UTC' }).replace(',', '');

/** As `SELECT *` gives it. */
function withEveryColumn(sheet, struct) {
  const real = Object.entries(SYSTEM_COLUMNS[relation(sheet.name).systemName] ?? {});
  const extra = real.filter(([column]) => !sheet.header.includes(column));
  const values = extra.map(([, type]) => (/^(struct|map)/.test(type) ? struct : 'other'));

  return {
    header: [...extra.map(([column]) => column), ...sheet.header],
    rows: sheet.rows.map((row) => [...values, ...row]),
  };
}

const quotedWhereNeeded = (cell) =>
  /[\t\n]/.test(cell ?? '') ? `"${cell.replaceAll('"', '""')}"` : (cell ?? '');

function filesOf(content, fileName = (name) => `${name}.csv`) {
  return Object.fromEntries(SHEETS.map((sheet) => [fileName(sheet.name), content(sheet)]));
}

async function resultOf(content, fileName) {
  const project = saveFiles(filesOf(content, fileName));
  const { status, error, warnings, counts } = await project.harvest();

  return { status, error, warnings, counts, ...(await wholeResult(project)) };
}

const plain = forFile(async () => ({
  result: await resultOf(csv),
  rows: await readExport(filesOf(csv), EVERY_TYPE),
}));

test('the plain export gives some of everything', () => {
  const { inventory, usage, ...rest } = plain.result;

  expect(rest).toMatchObject({
    status: 'complete',
    counts: { tables: 3, columns: 7, duplicate_groups: 1 },
    edge: expect.arrayContaining([expect.stringContaining('région')]),
  });
  expect(usage.join()).toContain('al@acme.test');

  for (const fact of ['MODIFY', 'USE_SCHEMA', 'pii', 'orders_pk', 'zoë', '"nullable":false'])
    expect(inventory.join()).toContain(fact);
});

test.for([
  ['a byte-order mark and CRLF', (sheet) => csv(sheet, { bom: true, record_delimiter: '\r\n' })],
  [
    'UTF-16 with tabs',
    (sheet) => Buffer.from(csv(sheet, { delimiter: '\t', bom: true }), 'utf16le'),
    (name) => `${name}.txt`,
  ],
  ["semicolons, under Excel's sep line", (sheet) => `sep=;\r\n${csv(sheet, { delimiter: ';' })}`],
  ['a space after each comma', (sheet) => csv(sheet, { delimiter: ', ', quoted_match: /[,\n]/ })],
  [
    'upper-case and padded headers',
    (sheet) => csv({ ...sheet, header: sheet.header.map((name) => ` ${name.toUpperCase()}  `) }),
    (name) => `${name[0].toUpperCase()}${name.slice(1)} (1).csv`,
  ],
  [
    'every column, with structs as JSON text',
    (sheet) => csv(withEveryColumn(sheet, JSON.stringify(STRUCT))),
    (name) => `${relation(name).systemName ?? name}.csv`,
  ],
  [
    'structs as bare JSON text between tabs, and a line of spaces',
    (sheet) => {
      const { header, rows } = withEveryColumn(sheet, JSON.stringify(STRUCT));

      return [header, ['  '], ...rows]
        .map((row) => row.map(quotedWhereNeeded).join('\t'))
        .join('\n');
    },
    (name) => `${name}.tsv`,
  ],
  [
    'blank rows and a title',
    ({ name, header, rows }) =>
      `The "${name}, 5" wide\n\n${csv({ header, rows: rows.flatMap((row) => [[], row, header.map(() => '')]) })}`,
  ],
  [
    "the SQL editor's null",
    (sheet) => csv({ ...sheet, rows: sheet.rows.map((row) => row.map((cell) => cell ?? 'null')) }),
  ],
  [
    'times with a spaced offset',
    timesAs((time) => time.toISOString().replace('T', ' ').replace('Z', ' +0000')),
  ],
  ["times from America's Excel", timesAs(inLocale('en-US'))],
  ["times from Britain's Excel", timesAs(inLocale('en-GB'))],
  ['booleans as t and f', booleansAs('t', 'f')],
  ['booleans as YES and NO', booleansAs('YES', 'NO')],
  [
    'JSON, with structs as objects',
    (sheet) => JSON.stringify(records(withEveryColumn(sheet, STRUCT)), null, 2),
    (name) => `${name}.json`,
  ],
  [
    'gzipped JSON Lines, with structs as JSON text',
    (sheet) => gzipSync(jsonLines(withEveryColumn(sheet, JSON.stringify(STRUCT)))),
    (name) => `${name}.jsonl.gz`,
  ],
])('the rows are the same with %s', async ([, content, fileName]) => {
  expect(await readExport(filesOf(content, fileName), EVERY_TYPE)).toEqual(plain.rows);
});

test.for([
  [
    'columns and rows reversed, and two downloads end to end',
    ({ header, rows }) =>
      csv({
        header: header.toReversed(),
        rows: rows.map((row) => row.toReversed()).reverse(),
      }).repeat(2),
    (name) => `${relation(name).systemName ?? name}.csv`,
  ],
  [
    "a workspace's id that Excel rounded in one file",
    (sheet) =>
      sheet.name === 'query_history'
        ? csv(sheet).replaceAll('1000000000000001', '1E+15')
        : csv(sheet),
  ],
])('the whole result is the same with %s', async ([, content, fileName]) => {
  expect(await resultOf(content, fileName)).toEqual(plain.result);
});
