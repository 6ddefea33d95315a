import { describe, expect, it } from 'vitest';
import { dateInWords } from '../../../src/model/time.js';
import { estateOf } from '../../support/estates.js';
import { forFile } from '../../support/lifetime.js';
import { seeded } from '../../support/project.js';
import { ago } from '../impact/estate.js';
import { columnsAbout, company, planned } from './company.js';

const RENAMED = ['a bigint', 'b string'];
const BY_POSITION = [
  ['orderkey', 'a'],
  ['orderlabel', 'b'],
];

function withOrigins(estate) {
  return estate
    .live('p.core.orders', 'order')
    .copied('p.team.orders', 'p.core.orders')
    .copied('p.core.orders_jira12', 'p.core.orders', { how: 'DEEP CLONE' })
    .copied('p.team.board_deck', 'p.core.orders', {
      how: 'AS SELECT orderkey AS a, orderlabel AS b FROM',
      like: RENAMED,
      days: 300,
    })
    .copied('p.lab.frame', 'p.core.orders', { how: null, like: RENAMED, mappings: BY_POSITION })
    .copied('p.lab.whole_frame', 'p.core.orders', { how: null })
    .copied('p.lab.second_hand', 'p.team.orders', { days: 30 })
    .idle('p.core.v_orders', 'order', { view: 'SELECT * FROM p.core.orders' })
    .copied('p.lab.through_view', 'p.core.v_orders')
    .copied('p.lab.totals', 'p.core.orders', {
      how: null,
      like: ['a bigint', 'total double'],
      mappings: [BY_POSITION[0], ['orderweight', 'total']],
    })
    .copied('p.clean.orders', 'p.core.orders', { how: 'AS SELECT DISTINCT * FROM' })
    .copied('p.mart.orders', 'p.core.orders', { by: ['JOB', 'p.mart.orders'] })
    .loaded('p.mart.orders', 'p.core.orders')
    .copied('p.fresh.orders', 'p.core.orders', { by: ['JOB', 'monthly'], days: 20 })
    .copied('p.dbt.orders', 'p.core.orders', { days: 20 })
    .event('p.core.orders', 'p.dbt.orders', { at: ago(50), by: ['NOTEBOOK', 'n'] })
    .event('p.core.orders', 'p.dbt.orders', { at: ago(80), by: ['NOTEBOOK', 'n'] })
    .idle('p.new.orders', 'order', { days: 1 })
    .event('p.core.orders', 'p.new.orders', {
      at: ago(1),
      sql: 'CREATE OR REPLACE TABLE p.new.orders AS SELECT * FROM p.core.orders',
    })
    .idle('p.lab.orphan', 'orphan', { days: 50 })
    .event('p.core.dropped', 'p.lab.orphan', { at: ago(50) })
    .idle('p.core.older_than_lineage', 'order', { days: 500 })
    .sized('p.core.orders', 100)
    .sized('p.core.older_than_lineage', 10, { clone_details: { parent_id: 'p.core.orders' } });
}

function withSuccessors(estate) {
  return estate
    .idle('p.ml.scores', 'score', { days: 500, comment: 'How likely each customer is to stay.' })
    .copied('p.ml.scores_v2', 'p.ml.scores', { days: 70 })
    .loaded('p.ml.scores_v2')
    .read('p.ml.scores_v2')
    .idle('p.geo.shops', 'shop', { days: 500 })
    .copied('p.geo.shops_eu', 'p.geo.shops', { how: null })
    .loaded('p.geo.shops_eu')
    .idle('t.master.seats', 'seat', { days: 500 })
    .copied('t.one.seats', 't.master.seats')
    .copied('t.two.seats', 't.master.seats')
    .loaded('t.one.seats')
    .loaded('t.two.seats');
}

function withNoOrigin(estate) {
  return estate
    .live('p.crm.kunden', 'kunde')
    .idle('p.crm.kunden_sicherung', 'kunde')
    .idle('p.crm.kunden_reserva', 'kunde')
    .idle('p.crm.kunden_sicherung2', 'kunde', { days: 100 })
    .idle('p.crm.kunden_kim', 'kunde')
    .idle('p.crm.kunden_alt', 'kunde', { days: 900 })
    .idle('p.crm.kunden_bak', 'kunde', { createdAt: ago(400) })
    .idle('p.crm.kunden_copy', 'kunde', { createdAt: ago(400), days: 30 })
    .idle('p.crm.kunden_tmp', 'kunde', { days: 380 })
    .event(null, 'p.crm.kunden_tmp', { at: ago(150) })
    .idle('p.jo_kim.kunden', 'kunde', { owner: 'jo.kim@example.com' })
    .idle('sandbox.a.untitled', 'kunde')
    .idle('sandbox.a.kunden_synthetisch', 'kunde')
    .live('p.fin.ledger', 'ledger')
    .idle('p.audit_team.ledger_2024', 'ledger')
    .idle('p.east.ledger', 'ledger')
    .idle('p.west.ledger', 'ledger')
    .idle('p.fin.ledger_old', 'ledger')
    .sized('p.fin.ledger_old', 5)
    .idle('p.crm.kunden_temp', 'kunde')
    .idle('p.ref.countries', 'country', { days: 900 })
    .idle('p.office.countries', 'country')
    .sized('p.fin.ledger', 100)
    .sized('p.east.ledger', 98)
    .sized('p.west.ledger', 300);
}

function withLookAlikes(estate) {
  for (const [index, tenant] of ['ahorn', 'birke', 'eiche'].entries()) {
    for (const subject of ['login', 'project'])
      estate.idle(`saas.${tenant}.${subject}`, subject, { days: 300 - 50 * index });
  }

  return estate
    .live('e.acme.buyers', 'buyer')
    .idle('e.globex.buyers', 'buyer')
    .loaded('e.globex.buyers')
    .live('h.lab.blood_test', 'blood')
    .idle('h.ward.blood_test', 'blood')
    .live('h.iot.humidity_reading', 'sensor')
    .idle('h.iot.temp_reading', 'sensor')
    .idle('saas.birke.gone_bak', 'gone')
    .idle('saas.ahorn.gone', 'gone', { days: 600 });
}

function withKeepers(estate) {
  return estate
    .idle('k.logistics.shipments', 'shipment', { days: 1.3, createdAt: ago(900) })
    .read('k.logistics.shipments')
    .idle('k.someone.shipments', 'shipment', { days: 1 })
    .idle('k.science.ab_test_results', 'trial', { days: 300 })
    .read('k.science.ab_test_results')
    .idle('k.someone.ab_results', 'trial')
    .idle('k.old.products', 'product')
    .idle('k.bi.products', 'product', { view: 'SELECT * FROM k.old.products', days: 1 })
    .tag('k.bi.products', 'certified')
    .read('k.bi.products')
    .idle('k.fleet.trips', 'trip')
    .idle('k.bi.trips', [...columnsAbout('trip')], { type: 'MANAGED_SHALLOW_CLONE', days: 20 })
    .read('k.bi.trips');
}

const shared = forFile(async () => {
  const parts = [withOrigins, withSuccessors, withNoOrigin, withLookAlikes, withKeepers];
  const estate = parts.reduce((built, add) => add(built), company());
  const result = await planned(estate, { duplicates: { words: { copy: ['reserva'] } } });
  const groups = await result.project.json('duplicates', '--all');

  return { ...result, groupOf: (name) => groups.find(({ tables }) => tables.includes(name)) };
});

describe('a table that was made from another', () => {
  it.each([
    ['a one-off SELECT *', 'p.team.orders'],
    ['a deep clone', 'p.core.orders_jira12'],
    ['a few renamed columns, taken before the window', 'p.team.board_deck'],
    ['renamed columns from a notebook with no SQL', 'p.lab.frame'],
    ['the same columns, with neither SQL nor column lineage', 'p.lab.whole_frame'],
    ['a copy of a copy', 'p.lab.second_hand'],
    ['a copy of a plain view', 'p.lab.through_view'],
    ['a clone that only the table metrics know of', 'p.core.older_than_lineage'],
  ])('is offered if it is %s', (_, name) => {
    expect(shared.entry(name)).toMatchObject({ verdict: 'no use seen', keeper: 'p.core.orders' });
    expect(shared.groupOf(name).gold_standard).toBe('p.core.orders');
  });

  it.each([
    ['aggregates', 'p.lab.totals'],
    ['transforms', 'p.clean.orders'],
    ['is written again and again', 'p.mart.orders'],
    ['may be the first run of a monthly job', 'p.fresh.orders'],
    ['is dropped and made again each month', 'p.dbt.orders'],
    ['was made yesterday by a statement that can run again', 'p.new.orders'],
    ['has lost its source', 'p.lab.orphan'],
  ])('is not in the plan if it %s', (_, name) => {
    expect(shared.entry(name)).toBeUndefined();
  });

  it('says why in one sentence', () => {
    expect(shared.entry('p.team.board_deck').why).toBe(
      `Copied from p.core.orders by a notebook on ${dateInWords(ago(300))}, never written since, and not read in 89 days.`,
    );
  });

  it('is no use of that table, in any report', async () => {
    const { tables } = await shared.project.json('unused');

    expect(shared.entry('p.team.orders')).toMatchObject({ consumers: 0, downstream: [] });
    expect(tables.find(({ full_name }) => full_name === 'p.team.orders')).toMatchObject({
      usage: 'no use seen',
      why: expect.stringContaining('only to be copied'),
    });
  });
});

describe('a successor', () => {
  it('is kept, and the table that it replaced is offered', () => {
    expect(shared.entry('p.ml.scores_v2')).toBeUndefined();
    expect(shared.groupOf('p.ml.scores').gold_standard).toBe('p.ml.scores_v2');
    expect(shared.entry('p.ml.scores')).toMatchObject({
      verdict: 'no use seen',
      keeper: 'p.ml.scores_v2',
      evidence: [{ kind: 'replaced' }, { kind: 'unwritten' }, { kind: 'unread' }],
    });
  });

  it('has not replaced a table of which it may have taken only a part', () => {
    expect(shared.verdict('p.geo.shops')).not.toBe('no use seen');
  });

  it('has not replaced a template that others started from too', () => {
    expect(shared.verdict('t.master.seats')).not.toBe('no use seen');
  });
});

describe('a table with no known origin', () => {
  it.each([
    ['its name says backup in another language', 'p.crm.kunden_sicherung', 'p.crm.kunden'],
    ['it is the second backup', 'p.crm.kunden_sicherung2', 'p.crm.kunden'],
    ['its name has a word from the config', 'p.crm.kunden_reserva', 'p.crm.kunden'],
    ['it was altered lately, but not written', 'p.crm.kunden_copy', 'p.crm.kunden'],
    ["it is in its owner's own schema", 'p.jo_kim.kunden', 'p.crm.kunden'],
    ['it is in a sandbox under any name', 'sandbox.a.untitled', 'p.crm.kunden'],
    ['its size agrees', 'p.east.ledger', 'p.fin.ledger'],
  ])('is offered if %s', (_, name, keeper) => {
    expect(shared.entry(name)).toMatchObject({ verdict: 'no use seen', keeper });
  });

  it.each([
    ['nothing says that it is a copy', 'p.crm.kunden_kim'],
    ['it is older than its keeper', 'p.crm.kunden_alt'],
    ['it has a fraction of the size', 'p.fin.ledger_old'],
    ['its only mark is `temp`', 'p.crm.kunden_temp'],
    ['it was altered before the window', 'p.crm.kunden_bak'],
    ['it was written before the window', 'p.crm.kunden_tmp'],
    ['a word may say how its rows differ', 'sandbox.a.kunden_synthetisch'],
    ['both names have the same word for a trial', 'h.ward.blood_test'],
    ["it is one tenant's backup, and the original is another's", 'saas.birke.gone_bak'],
  ])('only looks alike if %s', (_, name) => {
    expect(shared.entry(name)).toMatchObject({ verdict: 'unknown' });
    expect(shared.entry(name).evidence[0].kind).toBe('alike');
  });

  it.each([
    ['a feed of its own', 'e.globex.buyers', 'own_rows'],
    ['more bytes than the other', 'p.west.ledger', 'own_rows'],
    ['a place in a family with unknown names', 'saas.eiche.login', 'family'],
    ['a sibling, and `temp` for a temperature', 'h.iot.temp_reading', 'family'],
  ])('is not in the plan if it has %s', (_, name, tag) => {
    expect(shared.entry(name)).toBeUndefined();
    expect(shared.groupOf(name).by_design[name]).toBe(tag);
  });
});

describe('the gold standard', () => {
  it.each([
    ['the table in use, though another is hours newer', 'k.logistics.shipments'],
    ['not marked down for `test` inside its name', 'k.science.ab_test_results'],
    ['never a view, even a certified one over a table marked old', 'k.old.products'],
    ['never a shallow clone', 'k.fleet.trips'],
    ['the older of two that nothing writes', 'p.ref.countries'],
  ])('is %s', (_, name) => {
    expect(shared.groupOf(name).gold_standard).toBe(name);
  });

  it('loses next to nothing for being hours older', () => {
    const name = 'k.logistics.shipments';

    expect(shared.groupOf(name).gold_parts[name].freshness).toBe(10);
  });

  it('gets no consumer for being copied', () => {
    expect(shared.groupOf('p.team.orders').gold_parts['p.team.orders'].consumers).toBe(0);
  });
});

it('no keeper is itself offered, and each copy has the same role in `duplicates`', () => {
  for (const { table, keeper } of shared.plan.copies) {
    expect(shared.verdict(keeper)).not.toBe('no use seen');
    expect(shared.groupOf(table).copies).toContainEqual(expect.objectContaining({ table, keeper }));
  }
});

it('a look-alike of a look-alike is compared with the keeper that it ends up with', async () => {
  const columns = columnsAbout('crew');
  const estate = estateOf()
    .table('p.hr.crew', columns, { alteredAt: ago(400) })
    .table('p.lab.crew', columns.slice(1), { alteredAt: ago(200) })
    .table('p.lab.crew_backup', columns, { alteredAt: ago(200) });

  for (const day of [2, 3, 4, 80])
    estate.event(null, 'p.hr.crew', { at: ago(day), by: ['JOB', 'load'] });

  const { copies } = await (await seeded(estate)).project.json('cleanup');

  expect(copies.find(({ table }) => table === 'p.lab.crew_backup')).toMatchObject({
    keeper: 'p.hr.crew',
    holds: [],
  });
});
