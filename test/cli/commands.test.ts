import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { SYSTEM_RELATIONS } from '../../src/sources/databricks/relations.js';
import { COLUMNS, DAY, estateOf, RECENTLY } from '../support/estates.js';
import { forFile } from '../support/lifetime.js';
import { harvested, Project, runInProcess, seeded } from '../support/project.js';

const HOSTILE = '=HYPERLINK("x")\u001b[2J';

const shared = forFile(() => {
  const estate = estateOf('c.s.notes', 'c.s.a_b', 'c.s.axb', 'c.s.orders', 'c.a.t')
    .table('c.s.other', ['Größe int'])
    .table('c.b.t', COLUMNS, { comment: HOSTILE, columnComments: { id: HOSTILE } })
    .event('c.a.t', 'c.b.t', { sql: `-- ${HOSTILE}` });

  return harvested(estate, { mask_sql_literals: false });
});

describe('usage', () => {
  test.each([
    [['frobnicate'], /unknown command/],
    [['tables', '--format', 'xml'], /Allowed choices are table, json, csv/],
    [['harvest', '--resume', '--fresh'], /cannot be used with/],
    [['harvest', '--from', 'no-such-folder'], /--from: no-such-folder is not a folder/],
    [['harvest', '--source', 'lak'], /no source named lak.*Did you mean lake\?/],
    [['duplicates', '--threshold', '50'], /Give a number from 0.1 to 1/],
    [['lineage', '--depth', '0'], /Give a whole number of 1 or more/],
    [['runs', '7'], /There is no run 7/],
    [['forget', 'lake'], /The store has no source named lake/],
    [['schedule', 'set', '0 3 * * *', '--timezone', 'Mars/Olympus'], /no time zone Mars\/Olympus/],
    [['sql', 'snapshot', 'one_part'], /Write it as catalog.schema/],
  ])('%j exits with 2, and creates nothing', async (args, message) => {
    const project = new Project();

    expect(await project.cli(...args)).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(existsSync(project.home)).toBe(false);
  });

  test('--help exits with 0', async () => {
    expect(await runInProcess(['--help'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('harvest [options]'),
    });
  });
});

test('reading needs no config, and an empty home says what to do', async () => {
  const project = new Project();
  const read = ({ env, home }) =>
    runInProcess(['tables', 'notes', '--format', 'json'], { ...env, LAKEMAP_HOME: home });

  expect(await read(project)).toEqual({
    code: 0,
    stdout: '[]\n',
    stderr: expect.stringContaining('Run `lakemap harvest`'),
  });

  expect(JSON.parse((await read(shared.project)).stdout)).toEqual([
    { full_name: 'c.s.notes', table_type: 'MANAGED', column_count: 3, bytes: null },
  ]);
});

test('tables searches names, and columns when asked or when no name matches', async () => {
  const { project } = shared;
  const found = async (...args) =>
    (await project.json('tables', ...args)).map(({ full_name }) => full_name);

  expect(await found('NOTE')).toEqual(['c.s.notes']);
  expect(await found('a_b')).toEqual(['c.s.a_b']);
  expect(await found('größe')).toEqual(['c.s.other']);
  expect(await found('s.a', '--column', 'note')).toEqual(['c.s.a_b', 'c.s.axb']);
  expect(await found('bigint')).toEqual([]);
});

test('an unknown table gets a suggestion', async () => {
  const { project } = shared;

  for (const args of [
    ['show', 'orders'],
    ['show', 'c.s.ordres'],
    ['lineage', 'c.x.orders'],
  ]) {
    expect(await project.cli(...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean c.s.orders?'),
    });
  }
});

test("other people's text stays text, in a terminal and in a spreadsheet", async () => {
  const { project } = shared;

  for (const args of [['show', 'c.b.t'], ['lineage'], ['lineage', '--details']]) {
    const { stdout } = await project.cli(...args);

    expect(stdout).toContain('\\u001b[2J');
    expect(stdout).not.toContain('\u001b');
  }

  const csvOf = async (...args) =>
    parse((await project.cli(...args, '--format', 'csv')).stdout, { columns: true });

  expect((await csvOf('show', 'c.b.t'))[0].comment).toBe(`'${HOSTILE}`);
  expect((await csvOf('lineage'))[0].sql).toBe(`'-- ${HOSTILE}`);
  expect((await project.json('show', 'c.b.t')).comment).toBe(HOSTILE);
});

test('every command that reports has all three formats', async () => {
  const { project } = shared;

  for (const args of [
    ['tables'],
    ['show', 'c.a.t'],
    ['lineage'],
    ['duplicates', '--all'],
    ['runs'],
    ['runs', '1'],
    ['diff'],
    ['doctor'],
  ]) {
    expect(await project.json(...args)).not.toEqual([]);
    expect(parse((await project.cli(...args, '--format', 'csv')).stdout).length).toBeGreaterThan(1);
    expect((await project.cli(...args)).stdout).toMatch(/c\.a\.t|complete|ok/);
  }
});

test("runs RUN shows each step's work, and every scope that was not read", async () => {
  const { project } = await harvested(estateOf('a.s.t', 'b.s.t'));
  await project.harvest(estateOf('a.s.t'));

  expect((await project.json('runs', '2')).steps).toContainEqual({
    name: 'readInventory',
    seconds: expect.any(Number),
    rows: 3,
    requests: 3,
    warnings: 1,
  });
  expect((await project.cli('runs', '2')).stdout).toMatch(
    /Not read\n.*LAST GOOD READ\n +lake +b +tables +\d{4}-/,
  );
  expect((await project.json('runs', '1')).unread).toEqual([]);
});

test('diff shows tables, columns, grants and edges', async () => {
  const before = estateOf('c.s.same', 'c.s.gone', 'c.s.changed')
    .grant('c.s', 'analysts', 'SELECT', 'MODIFY')
    .event('c.s.gone', 'c.s.same', { at: RECENTLY - 100 * DAY })
    .event('c.s.same', 'c.s.changed', { at: RECENTLY - 50 * DAY, columns: [['id', 'id']] });

  const after = estateOf('c.s.same', 'c.s.new')
    .table('c.s.changed', ['id string', 'amount double', 'added int'], { owner: 'ops' })
    .grant('c.s', 'analysts', 'SELECT')
    .grant('c.s.new', 'ops', 'SELECT')
    .event('c.s.same', 'c.s.new')
    .event('c.s.same', 'c.s.changed', { columns: [['id', 'added']] });

  const { project } = await seeded(before);
  await project.seed(after);

  expect(await project.json('diff')).toMatchObject({
    from: 1,
    to: 2,
    tables: {
      added: [{ full_name: 'c.s.new' }],
      removed: [{ full_name: 'c.s.gone' }],
      changed: [
        {
          full_name: 'c.s.changed',
          fields: [{ field: 'owner', from: null, to: 'ops' }],
          columns: {
            added: [{ name: 'added' }],
            removed: [{ name: 'note' }],
            changed: [{ name: 'id', from: 'bigint', to: 'string' }],
          },
        },
      ],
    },
    grants: {
      added: [{ securable: 'c.s.new', principal: 'ops', privilege: 'SELECT' }],
      removed: [{ securable: 'c.s', principal: 'analysts', privilege: 'MODIFY' }],
    },
    edges: {
      added: [{ target: 'c.s.new' }],
      removed: [{ source: 'c.s.gone' }],
      changed: [{ columns: { added: [{ target: 'added' }], removed: [] } }],
    },
  });
  expect((await project.json('diff', '2', '1')).tables.added).toMatchObject([
    { full_name: 'c.s.gone' },
  ]);

  await project.harvest();
  expect((await project.cli('diff')).stdout).toBe('Nothing changed from run 2 to run 3.\n');
});

describe('init', () => {
  test('writes a config that runs, and never over one that exists', async () => {
    const project = new Project();
    const folder = join(project.folder, 'my: "export"');
    project.writeExport(estateOf('c.s.t'), folder);

    const existing = readFileSync(project.configFile, 'utf8');
    expect((await project.cli('init')).code).toBe(2);
    expect(readFileSync(project.configFile, 'utf8')).toBe(existing);

    await project.cli('init', '--force', '--from', folder);
    expect(await project.harvest()).toMatchObject({
      status: 'complete',
      warnings: [],
      counts: { tables: 1 },
    });
  });

  test('leaves credentials to the environment', async () => {
    const project = new Project({
      DATABRICKS_HOST: '127.0.0.1',
      DATABRICKS_TOKEN: 'marker-secret',
    });
    await project.cli('init', '--force', '--warehouse-id', '0123');

    expect(readFileSync(project.configFile, 'utf8')).not.toContain('marker-secret');
    expect(project.config().sources[0].workspace).toMatchObject({
      warehouseId: '0123',
      credential: { token: 'marker-secret' },
    });
  });
});

test('sql snapshot copies every relation, into a quoted schema', async () => {
  const { stdout } = await runInProcess(['sql', 'snapshot', 'eu-prod.`a.b`', '--days', '30']);

  expect(
    [...stdout.matchAll(/TABLE `eu-prod`\.`a\.b`\.(\w+) AS/g)].map(([, name]) => name),
  ).toEqual(SYSTEM_RELATIONS);
  expect(stdout).toMatch(
    /system\.query\.history\nWHERE start_time >= current_date\(\) - INTERVAL 31 DAYS;/,
  );
});
