import { describe, expect, it } from 'vitest';
import { isoTime } from '../../../src/model/time.js';
import { forFile } from '../../support/lifetime.js';
import { ago } from '../impact/estate.js';
import { columnsAbout, company, planned } from './company.js';

const SOURCE = 'p.crm.customers';

/** Each makes a copy of the given name, that must stay for the given reason. */
const HELD = {
  tag: {
    'a legal hold': (e, name) => e.copied(name, SOURCE).tag(name, 'legal_hold', 'true'),
    'a certification': (e, name) =>
      e.copied(name, SOURCE).tag(name, 'system.certification_status', 'certified'),
    'a retention tag on its schema': (e, name) =>
      e.copied(name, SOURCE).tag(name.slice(0, name.lastIndexOf('.')), 'Aufbewahrung', '10y'),
    'a tag from the config': (e, name) =>
      e.copied(name, SOURCE).tag(name.slice(0, name.lastIndexOf('.')), 'tier', 'vault'),
    'a tag that forbids deletion': (e, name) =>
      e.copied(name, SOURCE).tag(name, 'can_delete', 'false'),
    'a tag with a term': (e, name) => e.copied(name, SOURCE).tag(name, 'backup_policy', '7 years'),
    'a legal hold on a column': (e, name) =>
      e.copied(name, SOURCE).tag(`${name}.customerkey`, 'legal_hold'),
    'a tag of its own that is not understood': (e, name) => e.copied(name, SOURCE).tag(name, 'gxp'),
  },
  comment: {
    'a comment in French': (e, name) => e.copied(name, SOURCE, { comment: 'Ne pas supprimer' }),
    'a comment with a date for deletion': (e, name) =>
      e.copied(name, SOURCE, { comment: 'Backup. Delete after 2031' }),
    'a long comment that is not understood': (e, name) =>
      e.copied(name, SOURCE, { comment: 'Cited in the technical file of release 1' }),
  },
  recent: {
    'being made this week': (e, name) => e.copied(name, SOURCE, { days: 3 }),
    'being renamed this week': (e, name) =>
      e.copied(name, SOURCE, { alteredAt: ago(1), createdAt: ago(50) }),
  },
  keeper: {
    'a source that is less fit to stay': (e, name) =>
      e.idle('sandbox.kim.rates', 'rate').copied(name, 'sandbox.kim.rates'),
  },
  refreshed: {
    'a job that still clones it': (e, name) =>
      e.copied(name, SOURCE, { how: 'DEEP CLONE', by: ['JOB', name] }).loaded(name, SOURCE),
  },
  edited: {
    'a write by hand': (e, name) => e.copied(name, SOURCE).event(null, name, { at: ago(40) }),
    'a write that has left the window': (e, name) =>
      e.copied(name, SOURCE, { days: 300 }).event(null, name, { at: ago(200) }),
  },
  columns: {
    'a column that its keeper has lost': (e, name) =>
      e.copied(name, SOURCE, { like: [...columnsAbout('customer'), 'iban string'] }),
  },
  rows: {
    'more bytes than its keeper': (e, name) => e.copied(name, SOURCE).sized(name, 500),
    'a source that was written by hand': (e, name) =>
      e
        .copied(`${name}_first`, SOURCE)
        .event(null, `${name}_first`, { at: ago(45) })
        .copied(name, `${name}_first`, { days: 40 }),
    'being a part that was taken before the history begins': (e, name) =>
      e.copied(name, SOURCE, { where: 'WHERE customerkey < 9', days: 200 }),
    'a TRUNCATE of its keeper long after it was made': (e, name) =>
      e
        .live('p.web.visits', 'visit')
        .copied(name, 'p.web.visits')
        .statement('TRUNCATE TABLE p.web.visits', { at: ago(20) }),
    'a DELETE from its keeper just after it was made': (e, name) =>
      e
        .copied(name, SOURCE, { where: 'WHERE customerkey < 9', days: 80 })
        .statement(`DELETE FROM ${SOURCE} WHERE customerkey < 9`, { at: ago(79) }),
  },
  view: {
    'a view that nobody reads': (e, name) =>
      e.copied(name, SOURCE).table(`${name}_v`, ['n bigint'], {
        view: `SELECT count(*) AS n FROM ${name}`,
      }),
  },
  foreign_key: {
    'a foreign key': (e, name) =>
      e
        .copied(name, SOURCE)
        .primaryKey(name, 'customerkey')
        .foreignKey('zz.zz.clock', ['id'], name),
  },
  shallow_clone: {
    'a shallow clone': (e, name) =>
      e.copied(name, SOURCE).copied(`${name}_thin`, name, { how: 'SHALLOW CLONE', days: 30 }),
  },
  share: {
    'a share': (e, name) => {
      const [catalog_name, schema_name, table_name] = name.split('.');
      const row = { catalog_name, schema_name, table_name, share_name: 'partners' };

      return e.copied(name, SOURCE).add('table_share_usage', row);
    },
  },
  job_trigger: {
    'a job that it starts': (e, name) =>
      e.copied(name, SOURCE).add('jobs', {
        workspace_id: '1',
        job_id: '7',
        change_time: isoTime(ago(9)),
        trigger: { table_update: { table_names: [name] } },
      }),
  },
  files: {
    'a table inside its folder': (e, name) =>
      e
        .copied(name, SOURCE, { path: 's3://l/old' })
        .live('p.iot.devices', 'device', { path: 's3://l/old/devices' }),
  },
};

const CASES = Object.entries(HELD)
  .flatMap(([kind, cases]) => Object.entries(cases).map(([title, add]) => ({ kind, title, add })))
  .map((each, index) => ({ ...each, name: `p.case${index}.extract` }));

const shared = forFile(() => {
  const estate = company().live(SOURCE, 'customer', { comment: 'Keep one row for each customer.' });

  for (const { add, name } of CASES) add(estate, name);

  estate
    .sized(SOURCE, 100)
    .copied('p.crm.customers_archive', SOURCE)
    .copied('p.archiwum.customers', SOURCE)
    .copied('p.crm.customers_2024', SOURCE, { where: 'WHERE year(customeropened) = 2024' })
    .copied('p.crm.customers_bak', SOURCE)
    .copied('p.crm.plain', SOURCE, { comment: 'Keep one row for each customer.' })
    .copied('p.crm.labelled', SOURCE, { comment: 'A copy that we made to try the new loader on' })
    .tag('p.crm.labelled', 'legal_hold', 'false')
    .tag('p.crm.labelled', 'system.certification_status', 'deprecated')
    .live('p.sea.ships', 'ship')
    .idle('p.sea.ships_bak', 'ship')
    .idle('p.bi.audience', 'ship', { type: 'MANAGED_SHALLOW_CLONE', days: 120 })
    .idle('p.sea.ships_copy', 'ship', { days: 100 })
    .copied('p.crm.customers_20260930', SOURCE, { by: ['JOB', 'month-end'] })
    .idle('p.fin.trades', 'trade', { comment: 'LEGAL HOLD' })
    .copied('p.fin.trades_v2', 'p.fin.trades', { how: 'DEEP CLONE', comment: 'LEGAL HOLD' })
    .loaded('p.fin.trades_v2')
    .live('p.hr.staff', 'staff')
    .idle('p.payroll.staff', [...columnsAbout('staff'), 'salary double']);

  for (const subject of ['crane', 'berth'])
    estate
      .live(`prod.port.${subject}`, subject)
      .copied(`uat.port.${subject}`, `prod.port.${subject}`);

  return planned(estate, { cleanup: { keep: ['p\\.crm\\..*_bak$'], hold_tags: ['tier=vault'] } });
});

describe('a copy is held', () => {
  it.each(CASES)('by $title', ({ name, kind }) => {
    expect([shared.verdict(name), shared.holds(name)]).toEqual(['held', [kind]]);
  });

  it.each([
    ['a name that says archive', 'p.crm.customers_archive', 'archive'],
    ['a place that says archive in Polish', 'p.archiwum.customers', 'archive'],
    ['being the rows of one year', 'p.crm.customers_2024', 'archive'],
    ['being a dated snapshot that a job made', 'p.crm.customers_20260930', 'archive'],
    ['a comment that its successor took along', 'p.fin.trades', 'comment'],
    ['a pattern in the config', 'p.crm.customers_bak', 'config'],
    ['a later shallow clone of unknown source', 'p.sea.ships_bak', 'shallow_clone'],
    ['a column that the table which it looks like lacks', 'p.payroll.staff', 'columns'],
    ['being part of an environment', 'uat.port.crane', 'family'],
  ])('by %s', (_, name, kind) => {
    expect([shared.verdict(name), shared.holds(name)]).toEqual(['held', [kind]]);
  });
});

describe('a copy is not held', () => {
  it.each([
    ['the comment that it took from its source', 'p.crm.plain'],
    ['a lifted hold, the tag deprecated or a comment that says copy', 'p.crm.labelled'],
    ['a shallow clone that is older than itself', 'p.sea.ships_copy'],
  ])('by %s', (_, name) => {
    expect(shared.entry(name)).toMatchObject({ verdict: 'no use seen', holds: [] });
  });
});

it('the script has a statement only for what is free to go', async () => {
  const { stdout } = await shared.project.cli('cleanup', '--format', 'sql');
  const tagged = [...stdout.matchAll(/^ALTER TABLE (\S+)/gm)].map(([, name]) =>
    name.replaceAll('`', ''),
  );

  expect(tagged).toEqual(
    shared.plan.copies.flatMap(({ table, verdict }) => (verdict === 'no use seen' ? table : [])),
  );
  expect(stdout).toContain('-- p.crm.customers_bak: held.');
});
