import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { putRowCheck } from '../../../src/features/verify/row-checks.js';
import { isoTime } from '../../../src/model/time.js';
import { estateOf } from '../../support/estates.js';
import {
  ANN,
  ago,
  BO,
  CY,
  exposed,
  fill,
  peopleEstate,
  STAFF,
  STAFF_COLUMNS,
} from '../../support/people-estate.js';
import { Project, seeded } from '../../support/project.js';
import { serveWeb } from '../../support/web.js';

const pathOf = ({ path }) =>
  path.map(({ table, column, via }) => [via, `${table}.${column}`].join(' ').trim());

const mask = (table, column_name) => {
  const [table_catalog, table_schema, table_name] = table.split('.');

  return { table_catalog, table_schema, table_name, column_name };
};

describe('the walk', () => {
  test('follows writes, views, dropped tables and aliases, and lists the worst first', async () => {
    const estate = peopleEstate();

    fill(estate, STAFF, 'co.hr.mailing', ['email>Recipient', 'desk>desk']);
    fill(estate, 'co.lab.gone', 'co.lab.promo', ['to>addr']);
    estate.event('co.hr.mailing', 'co.lab.gone', { columns: [['recipient', 'to']] });
    estate.table('co.open.v', ['contact string'], {
      view: 'SELECT addr AS contact FROM co.lab.promo',
    });
    estate.table('co.hr.files', ['pay string'], { path: 's3://b/pay' });
    estate.table('co.audit.files', ['pay string'], { path: 's3://b/pay' });
    estate.event(STAFF, 'co.hr.files', { columns: [['salary', 'pay']] });
    estate.event('co.lab.promo', 'co.hr.mailing', { columns: [['addr', 'recipient']] });

    const { project } = await seeded(estate);
    const { columns, ...report } = await project.json('exposure');

    expect(report).toMatchObject({ sensitive_columns: 2, exposed: 3, untagged: 5 });
    expect(columns).toMatchObject([
      { table: 'co.open.v', extra_readers: ['account users'], extra_reader_count: null },
      {
        table: 'co.lab.promo',
        column: 'addr',
        tag: 'class.email_address',
        from_table: STAFF,
        from_column: 'email',
        extra_readers: [BO, CY],
        through: ['analysts'],
        is_access_complete: true,
      },
      { table: 'co.audit.files', tag: 'pii=pay', extra_readers: ['dee@example.com'] },
    ]);
    expect(pathOf(columns[0])).toEqual([
      `${STAFF}.email`,
      'write co.hr.mailing.Recipient',
      'write co.lab.gone.to',
      'write co.lab.promo.addr',
      'view co.open.v.contact',
    ]);
    expect(pathOf(columns[2]).at(-1)).toBe('alias co.audit.files.pay');
    expect((await exposed(project, '--all')).slice(3)).toEqual([
      'co.hr.files.pay',
      'co.hr.mailing.Recipient',
    ]);
  });

  test('takes other readers for exposure even if they are fewer, and the source that shuts most of them out', async () => {
    const estate = peopleEstate()
      .table('co.open.contacts', ['email string'])
      .tag('co.open.contacts.email', 'pii');

    fill(estate, STAFF, 'co.hr.far', ['email>email']);
    fill(estate, 'co.open.contacts', 'co.audit.all', ['email>address']);
    estate.event('co.hr.far', 'co.audit.all', { columns: [['email', 'address']] });
    fill(estate, 'co.audit.all', 'co.audit.next', ['address>address']);

    const { columns } = await (await seeded(estate)).project.json('exposure');

    expect(columns.map(({ table, from_table }) => [table, from_table])).toEqual([
      ['co.audit.all', STAFF],
      ['co.audit.next', STAFF],
    ]);
  });

  test('stops at a tagged stage of a pipeline, but still lists a stray copy that is tagged', async () => {
    const estate = peopleEstate();

    fill(estate, STAFF, 'co.lab.directory', ['email>email'], { days: [1, 2, 3, 4] });
    fill(estate, 'co.lab.directory', 'co.open.list', ['email>email']);
    estate.table('co.lab.staff_copy', STAFF_COLUMNS, { alteredAt: ago(30) });
    estate.event(STAFF, 'co.lab.staff_copy', {
      at: ago(30),
      sql: `CREATE TABLE co.lab.staff_copy DEEP CLONE ${STAFF}`,
    });
    estate.tag('co.lab.directory.email', 'pii').tag('co.lab.staff_copy.email', 'pii');

    const { project } = await seeded(estate);

    expect((await project.json('exposure')).columns).toMatchObject([
      { table: 'co.open.list', from_table: 'co.lab.directory' },
      { table: 'co.lab.staff_copy', column: 'email', is_tagged: true, certainty: 'sure' },
      { table: 'co.lab.staff_copy', column: 'salary', is_tagged: false },
    ]);
    expect(await exposed(project, '--all')).toEqual([
      'co.open.list.email',
      'co.lab.staff_copy.salary',
    ]);
  });

  test('drops what was only counted, and marks what was hashed or encrypted until it is decrypted', async () => {
    const estate = peopleEstate();
    const outputs = ['email>people', 'email>digest', 'salary>secret', 'email>both'];

    fill(estate, STAFF, 'co.lab.stats', outputs, {
      sql: `INSERT OVERWRITE co.lab.stats SELECT count(DISTINCT email), sha2(email, 256), aes_encrypt(salary, 'k'), concat(md5(email), email) FROM ${STAFF}`,
    });
    fill(estate, 'co.lab.stats', 'co.lab.later', ['people>n', 'digest>digest', 'secret>clear'], {
      sql: "INSERT INTO co.lab.later SELECT people, digest, aes_decrypt(secret, 'k') FROM co.lab.stats",
    });
    estate.table('co.open.v', ['n bigint', 'h string'], {
      view: `SELECT count(email), md5(email) FROM ${STAFF}`,
    });
    estate.table('co.open.kpis', ['Mail string', 'People bigint'], {
      type: 'METRIC_VIEW',
      view: `version: 0.1\nsource: ${STAFF}\ndimensions:\n  - name: Mail\n    expr: email\nmeasures:\n  - name: People\n    expr: COUNT(DISTINCT email)\n`,
    });

    expect(await exposed((await seeded(estate)).project)).toEqual([
      'co.open.kpis.Mail',
      'co.lab.later.clear',
      'co.lab.stats.both',
      'co.open.v.h hashed',
      'co.lab.later.digest hashed',
      'co.lab.stats.digest hashed',
      'co.lab.stats.secret encrypted',
    ]);
  });

  test('goes by the statement where there are no mappings, and by the name where there is neither', async () => {
    const estate = peopleEstate();

    fill(estate, STAFF, 'co.lab.parsed', [], {
      extra: ['contact', 'salary'],
      sql: `INSERT INTO co.lab.parsed SELECT email, desk FROM ${STAFF} WHERE salary > 5`,
    });
    fill(estate, STAFF, 'co.lab.unknown', [], { extra: ['email', 'other'] });

    const { project } = await seeded(estate);

    expect(await exposed(project)).toEqual([
      'co.lab.parsed.contact',
      'co.lab.unknown.email possible',
    ]);
    expect((await project.json('exposure')).blind_spots[0]).toBe(
      '1 table written from sensitive data, with no column lineage: co.lab.unknown.',
    );
  });

  test('follows every column of a table that is tagged as a whole, as possible', async () => {
    const estate = peopleEstate()
      .table('co.hr.cases', ['note string'])
      .tag('co.hr.cases', 'sensitivity', 'phi');

    fill(estate, 'co.hr.cases', 'co.lab.notes', ['note>text']);
    fill(estate.tag(STAFF, 'pii'), STAFF, 'co.lab.desks', ['desk>desk']);

    expect(await exposed((await seeded(estate)).project)).toEqual(['co.lab.notes.text possible']);
  });
});

describe('writes that have left the window', () => {
  test('are known from origins, with their renames and treatments', async () => {
    const tables = () =>
      peopleEstate()
        .table('co.hr.desks', ['desk string', 'floor int'], { alteredAt: ago(400) })
        .table('co.lab.extract', ['id bigint', 'wage double'], { alteredAt: ago(150) })
        .table('co.lab.joined', ['contact string', 'email string', 'salary bigint'], {
          alteredAt: ago(150),
        });

    const joined = `CREATE TABLE co.lab.joined AS SELECT email AS contact, md5(email) AS email, count(salary) AS salary FROM ${STAFF} JOIN co.hr.desks USING (desk) GROUP BY 1`;

    const { project } = await seeded(
      tables()
        .event(STAFF, 'co.lab.extract', {
          at: ago(150),
          sql: `CREATE TABLE co.lab.extract AS SELECT id, salary AS wage FROM ${STAFF}`,
        })
        .event(STAFF, 'co.lab.joined', { at: ago(150), sql: joined })
        .event('co.hr.desks', 'co.lab.joined', { at: ago(150), sql: joined }),
    );
    await project.seed(tables());

    expect(await project.flows()).toEqual([]);
    expect(await exposed(project)).toEqual([
      'co.lab.extract.wage',
      'co.lab.joined.contact',
      'co.lab.joined.email hashed',
    ]);
    expect((await project.json('exposure')).columns[0].path[1].via).toBe('origin');
  });

  test("are known from the plan's evidence, which looking alike is not until the rows are compared", async () => {
    const wide = [...STAFF_COLUMNS, 'badge string', 'hired date', 'grade int'];
    const estate = peopleEstate({ staff: wide })
      .table('co.lab.staff_backup', wide, { alteredAt: ago(200) })
      .table('co.audit.people', wide.slice(1), { alteredAt: ago(200) });

    for (const day of [2, 3, 4, 80])
      estate.event(null, STAFF, { at: ago(day), by: ['JOB', 'load'] });

    const { project } = await seeded(estate);
    const before = await project.json('exposure');

    expect(before.columns.map(pathOf)).toEqual([
      [`${STAFF}.email`, 'copy co.lab.staff_backup.email'],
      [`${STAFF}.salary`, 'copy co.lab.staff_backup.salary'],
    ]);
    expect(before.blind_spots[0]).toMatch(
      /^1 table alike to one with sensitive data.*: co\.audit\.people\.$/,
    );

    await putRowCheck((await project.store()).db, {
      table: 'co.audit.people',
      keeper: STAFF,
      result: 'contained',
      checked_at: isoTime(Date.now()),
    });

    expect(await exposed(project)).toContain('co.audit.people.salary');
  });
});

describe('masks and filters', () => {
  const copies = () => {
    const estate = peopleEstate().table('co.hr.v', ['email string'], {
      view: `SELECT email FROM ${STAFF}`,
    });

    fill(estate, STAFF, 'co.hr.plain', ['email>email', 'salary>salary']);

    return fill(estate, STAFF, 'co.hr.masked', ['email>email']);
  };

  const lacks = async (project) =>
    (await project.json('exposure')).columns.map(
      ({ table, column, lacks }) => `${table}.${column} ${lacks}`,
    );

  test('that a copy lacks expose it to the same readers, whereas a view keeps them', async () => {
    const { project } = await seeded(
      copies()
        .add('column_masks', mask(STAFF, 'Email'), mask('co.hr.masked', 'email'))
        .add('row_filters', mask(STAFF), mask('co.hr.masked')),
    );

    expect(await lacks(project)).toEqual([
      'co.hr.plain.email column_mask,row_filter',
      'co.hr.plain.salary row_filter',
    ]);
    expect((await project.cli('exposure')).stdout).toContain(
      'The source has a column mask and a row filter, and this has none.',
    );
  });

  test('are read from a file that has the documented names', async () => {
    const project = new Project().writeExport(copies());

    writeFileSync(
      join(project.exportFolder, 'column_masks.csv'),
      'catalog_name,schema_name,table_name,column_name,mask_name\nCo,HR,Staff,salary,hide\n',
    );

    expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
    expect(await lacks(project)).toEqual(['co.hr.plain.salary column_mask']);
  });
});

test('without grants, the spread is still listed, and access is said to be possibly incomplete', async () => {
  const estate = fill(
    estateOf().table(STAFF, STAFF_COLUMNS).tag(`${STAFF}.email`, 'pii'),
    STAFF,
    'co.lab.t',
    ['email>a'],
  );
  const { project } = await seeded(estate);
  const { columns, blind_spots } = await project.json('exposure');

  expect(columns).toMatchObject([
    { table: 'co.lab.t', extra_readers: [], is_access_complete: false },
  ]);
  expect(blind_spots[0]).toMatch(
    /^Access is possibly incomplete\. The source does not provide grants/,
  );
});

test('a write from before its table was dropped and made again is only possible', async () => {
  const estate = peopleEstate();

  for (const [name, madeDaysAgo] of [
    ['kept', 10],
    ['remade', 5],
    ['remade_too_lately_to_tell', 0],
  ]) {
    const columns = [['email', 'a']];

    estate
      .table(`co.lab.${name}`, ['a string'], { alteredAt: ago(madeDaysAgo) })
      .event(STAFF, `co.lab.${name}`, { at: ago(10), by: ['JOB', name], columns });
  }

  expect(await exposed((await seeded(estate)).project)).toEqual([
    'co.lab.kept.a',
    'co.lab.remade_too_lately_to_tell.a',
    'co.lab.remade.a possible',
  ]);
});

test('other tags in the config apply at once, and no tag at all is no all-clear', async () => {
  const estate = peopleEstate().tag(`${STAFF}.desk`, 'Schutz', 'hoch');
  const { project } = await seeded(fill(estate, STAFF, 'co.lab.t', ['email>a', 'desk>b']));

  expect(await exposed(project)).toEqual(['co.lab.t.a']);
  expect(await exposed(project.useExport({}, { sensitive_tags: ['schutz=h*'] }))).toEqual([
    'co.lab.t.b',
  ]);
  expect(
    (await project.useExport({}, { sensitive_tags: ['other'] }).cli('exposure')).stdout,
  ).toContain('No column has a sensitive tag');
  expect((await new Project().cli('exposure')).code).toBe(2);
});

test('the script tags only what is sure and plain, keeps names as text, and is the same from the API', async () => {
  const estate = peopleEstate()
    .tag(`${STAFF}.desk`, 'pii', "it's \\ odd")
    .tag(`${STAFF}.id`, 'pii', `\${x}`);

  fill(estate, STAFF, 'co.lab.t', ['desk>a`b', 'id>id', 'email>=cmd']);
  estate.table('co.lab.v', ['h string'], { view: `SELECT md5(email) AS h FROM ${STAFF}` });

  const { project } = await seeded(estate);
  const web = await serveWeb(project);
  const { stdout } = await project.cli('exposure', '--format', 'sql');

  expect(stdout.split('\n').filter((line) => line && !line.startsWith('--'))).toEqual([
    "ALTER TABLE `co`.`lab`.`t` ALTER COLUMN `=cmd` SET TAGS ('class.email_address' = '');",
    "ALTER TABLE `co`.`lab`.`t` ALTER COLUMN `a``b` SET TAGS ('pii' = 'it\\'s \\\\ odd');",
  ]);
  expect(stdout).toContain('-- It is hashed');

  for (const format of ['sql', 'csv']) {
    expect((await web.send('GET', `/api/exposure?format=${format}`)).text).toBe(
      (await project.cli('exposure', '--format', format)).stdout,
    );
  }

  expect((await project.cli('exposure', '--format', 'csv')).stdout).toContain("co.lab.t,'=cmd,");
  expect(await web.get('/exposure?all=true')).toEqual(await project.json('exposure', '--all'));
  expect(await web.get('/exposure/tables?q=LAB.V')).toMatchObject({
    total: 1,
    items: [
      {
        summary: `2 principals who cannot read ${STAFF} can read this, through analysts: ${BO}, ${CY}.`,
      },
    ],
  });
  expect(JSON.stringify(await web.get('/exposure'))).not.toContain(ANN);
});
