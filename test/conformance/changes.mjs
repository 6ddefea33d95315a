// Harvests two weeks of an invented company, and compares exposure, diff and alerts with its known answers.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { ALERT_KINDS } from '../../dist/src/model/alerts.js';
import { withLakemap } from './lakemap.mjs';
import { exactly } from './scores.mjs';

/** The truth gives its causes in prose, so each is restated here as a test of the diff. */
const REVENUE_CAUSES = [
  ({ stalled }) =>
    stalled.some(({ table, silent_days }) => table === 'prod.bronze.fx_rates' && silent_days === 6),
  ({ tables }) =>
    tables.changed.some(
      ({ full_name, columns }) =>
        full_name === 'prod.silver.fx_rates' && columns.changed[0]?.to === 'int',
    ),
  ({ statements }) =>
    statements.some(
      ({ by, from, to }) =>
        by.id === '910' && from.includes('discount') && !to.includes('discount'),
    ),
  ({ views }) =>
    views.some(
      ({ full_name, to }) => full_name === 'prod.finance.v_exec_kpis' && to.includes('WHERE'),
    ),
];

/** The truth has no lineage for this view, and counts a column that lost its tag as a source. */
const SPREAD_BEYOND_TRUTH = [
  'prod.gold.v_customers_hashed.email_hash',
  'prod.silver.employees.ssn',
];

export async function checkChanges(corpora) {
  const sent = [];
  const webhook = createServer(async (request, response) => {
    sent.push(await json(request));
    response.end();
  });

  await once(webhook.listen(0, '127.0.0.1'), 'listening');

  return withLakemap({}, async (lakemap) => {
    const folder = dirname(lakemap.home);
    const config = {
      webhook_url: `http://127.0.0.1:${webhook.address().port}`,
      alerts: [{ on: ALERT_KINDS }],
    };

    writeFileSync(join(folder, 'lakemap.yml'), JSON.stringify(config));

    const harvest = async (week) => {
      const exported = join(folder, `week${week}`);

      execFileSync('python3', [
        join(corpora, '../estates/make-retailer.py'),
        exported,
        '--week',
        week,
      ]);
      await lakemap('harvest', '--from', exported);

      return {
        truth: JSON.parse(readFileSync(`${exported}.truth.json`)),
        messages: sent.splice(0),
      };
    };

    const scoreSpread = async (week, { pii_spread }) => {
      const found = (await lakemap('exposure', '--all')).columns.map(
        ({ table, column }) => `${table}.${column}`,
      );
      const count = (names, among) => names.filter((name) => among.includes(name)).length;

      return [
        exactly(
          `retailer, week ${week}: spread that exposure lists`,
          count(pii_spread, found),
          pii_spread.length,
        ),
        exactly(
          `retailer, week ${week}: other columns that it lists`,
          found.length - count(found, [...pii_spread, ...SPREAD_BEYOND_TRUTH]),
          0,
        ),
      ];
    };

    const first = await harvest('1');
    const ofFirst = await scoreSpread(1, first.truth);

    const second = await harvest('2');
    const ofSecond = await scoreSpread(2, second.truth);
    const diff = await lakemap('diff', '--upstream-of', 'prod.finance.v_exec_kpis');
    const repeat = await harvest('2');

    const alerts = second.messages.flatMap((message) => message.alerts);
    const count = (on, field, value) =>
      alerts.filter((each) => each.on === on && each[field] === value).length;

    return [
      ...ofFirst,
      ...ofSecond,
      exactly(
        'retailer: causes of the wrong revenue that diff gives',
        REVENUE_CAUSES.filter((isGiven) => isGiven(diff)).length,
        second.truth.week2_revenue_causes.length,
      ),
      exactly('retailer: messages in week 2', second.messages.length, 1),
      exactly(
        'retailer: alerts on the new copy of employees',
        count('exposure', 'table', 'sandbox.birch.staff'),
        1,
      ),
      exactly(
        "retailer: alerts on the contractors' grant",
        count('wider_access', 'through', 'contractors'),
        1,
      ),
      exactly('retailer: alerts on dropped copies', count('breaking_change', 'column', null), 0),
      exactly(
        'retailer: messages in week 1, and on a repeat',
        first.messages.length + repeat.messages.length,
        0,
      ),
    ];
  }).finally(() => webhook.close());
}
