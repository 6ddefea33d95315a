import { describe, expect, test } from 'vitest';
import { ALERT_KINDS } from '../../../src/model/alerts.js';
import { alertMessage } from '../../../src/monitoring/alert-message.js';
import { sendUnsentAlerts } from '../../../src/monitoring/send-alerts.js';
import { numbered } from '../../support/estates.js';
import {
  ANN,
  ago,
  BO,
  CY,
  fill,
  peopleEstate,
  STAFF,
  STAFF_COLUMNS,
  startWebhook,
} from '../../support/people-estate.js';
import { Project } from '../../support/project.js';
import { crashAfter } from '../../support/steps.js';

const RATES = 'co.lab.rates';

/** By the later week, a copy has appeared, a grant is wider, a column is retyped and a feed has stalled. */
function week(isLater) {
  const estate = peopleEstate().table(RATES, [`rate ${isLater ? 'int' : 'double'}`]);

  // The estate's own read of `STAFF` is of today, which the earlier week must not know of.
  estate.rows.set('table_lineage', []);

  for (let day = isLater ? 0 : 7; day <= 20; day += 1) {
    estate.event(RATES, null, { at: ago(day), by: ['DASHBOARD_V3', 'fx'], columns: [['rate']] });
    if (day >= 6) estate.event(null, RATES, { at: ago(day), by: ['JOB', 'load'] });
  }

  fill(estate, STAFF, 'co.lab.known', ['email>email'], { days: [10] });
  if (!isLater) return estate;

  return fill(estate, STAFF, 'co.open.pay', ['salary>pay']).grant(
    'co.hr',
    'auditors',
    'USE_SCHEMA',
    'SELECT',
  );
}

function without(relation, estate) {
  estate.rows.delete(relation);

  return estate;
}

async function watched(topLevel = {}) {
  const webhook = await startWebhook();
  const settings = { webhook_url: webhook.url, alerts: [{ on: ALERT_KINDS }], ...topLevel };
  const project = new Project().useExport({}, settings);

  /** Gives the alerts that the webhook was sent. */
  const harvest = async (estate, options) => {
    await project.seed(estate, options);
    await sendUnsentAlerts(await project.context()).catch(() => {});

    return webhook.bodies.splice(0).flatMap(({ alerts }) => alerts);
  };

  return { webhook, project, harvest, settings };
}

const kindsOf = (alerts) => alerts.map(({ on }) => on);

test('a first run sends nothing, the next sends what is new, and a repeat nothing again', async () => {
  const { harvest } = await watched({ app: { url: 'https://lakemap.example.com/' } });

  expect(await harvest(week(false))).toEqual([]);
  expect(await harvest(week(true))).toMatchObject([
    {
      on: 'exposure',
      table: 'co.open.pay',
      columns: [{ column: 'pay', from_table: STAFF, from_column: 'salary' }],
      message: `New exposure: co.open.pay holds pay. Everyone can read this, though not everyone can read ${STAFF}.`,
      url: 'https://lakemap.example.com/exposure?q=co.open.pay',
    },
    { on: 'wider_access', through: 'auditors', principals: ['dee@example.com'], tables: [STAFF] },
    {
      on: 'breaking_change',
      message: `Breaking change: ${RATES}.rate changed from double to int, and is still used by dashboard fx.`,
    },
    { on: 'stalled', table: RATES, silent_days: 6 },
  ]);
  expect(await harvest(week(true))).toEqual([]);
});

describe.each([
  'column_tags',
  'schema_privileges',
  'group_membership',
  'table_lineage',
  'column_lineage',
])('without %s', (relation) => {
  test('in one run, each alert still comes once, and no other', async () => {
    const { harvest } = await watched();

    await harvest(week(false));
    expect(await harvest(without(relation, week(false)))).toEqual([]);

    const alerts = [
      ...(await harvest(without(relation, week(true)))),
      ...(await harvest(week(true))),
    ];

    expect(kindsOf(alerts).sort()).toEqual([...ALERT_KINDS].sort());
  });

  test('in the first run, what the second sees for the first time is not new', async () => {
    const { harvest } = await watched();

    await harvest(without(relation, week(true)));

    expect(await harvest(week(true))).toEqual([]);
  });
});

test('a table that is new is news, even if lineage is read for the first time', async () => {
  const { harvest } = await watched();

  await harvest(without('table_lineage', without('column_lineage', week(false))));

  expect((await harvest(week(true))).filter(({ on }) => on === 'exposure')).toMatchObject([
    { table: 'co.open.pay' },
  ]);
});

test('a change of the filters or of the sensitive tags is no news', async () => {
  const { project, harvest, settings } = await watched();

  project.useExport(
    { schema_pattern: { deny: ['co.open'] } },
    { ...settings, sensitive_tags: ['pii'] },
  );
  await harvest(week(true));

  project.useExport({}, { ...settings, sensitive_tags: ['pii'] });
  expect(await harvest()).toEqual([]);

  project.useExport({}, settings);
  expect(await harvest()).toEqual([]);

  project.useExport({ table_pattern: { deny: [RATES] } }, settings);
  expect(await harvest()).toEqual([]);
});

test('an export whose lineage ends before its history has not stalled', async () => {
  const { harvest } = await watched();

  await harvest(week(false));

  expect(await harvest(week(false).statement(`SELECT rate FROM ${RATES}`, { user: ANN }))).toEqual(
    [],
  );
});

test('a drop is a breaking change only for what still uses it', async () => {
  const { harvest } = await watched();
  const staff = [
    ...STAFF_COLUMNS,
    'viewed string',
    'given_up string',
    'glanced string',
    'grown int',
  ];

  const day = (isLater) => {
    const estate = peopleEstate({
      staff: isLater ? ['ID bigint', ...STAFF_COLUMNS.slice(1, 3), 'grown bigint'] : staff,
    }).table('co.hr.v', ['id bigint'], { view: `SELECT id FROM ${STAFF} WHERE viewed > ''` });

    for (const days of [1, 2, 3, 4, 5]) {
      const columns = [['id'], ['grown'], [days > 2 ? 'given_up' : 'desk']];

      estate.event(STAFF, null, { at: ago(days), by: ['JOB', 'report'], columns });
      estate.event('co.lab.used', null, { at: ago(days), by: ['JOB', 'report'] });
      estate.event('co.lab.retired', null, { at: ago(days + 8), by: ['JOB', 'report'] });
    }

    for (const days of [1, 3])
      estate.event(STAFF, null, { at: ago(days), user: BO, columns: [['glanced']] });

    return isLater
      ? estate
      : estate.table('co.lab.used', ['a int']).table('co.lab.retired', ['a int']);
  };

  await harvest(day(false));

  expect(
    (await harvest(day(true), { acceptRemovals: true })).map(({ message }) => message),
  ).toEqual([
    'Breaking change: co.lab.used was dropped, and is still used by job report.',
    `Breaking change: ${STAFF}.desk was dropped, and is still used by job report.`,
    `Breaking change: ${STAFF}.viewed was dropped, and is still used by view co.hr.v.`,
  ]);
});

describe('delivery', () => {
  test('waits for the commit, and then for a webhook that is down, and sends no other a second copy', async () => {
    const other = await startWebhook();
    const alerts = [
      { on: ALERT_KINDS },
      { on: ['exposure', 'stalled'], tables: 'co\\.hr\\.', webhook_url: other.url },
    ];
    const { webhook, project, harvest } = await watched({ alerts });

    await harvest(week(false));

    // The last commit of the step is the one that stores the alerts.
    let commits = 0;
    await (await watched()).project.seed(week(true), {
      onCommit: (step) => step === 'scoreDuplicates' && commits++,
    });
    expect(
      await harvest(week(true), { onCommit: crashAfter(commits + 1, 'scoreDuplicates') }),
    ).toEqual([]);
    expect((await project.json('runs', '2')).status).toBe('failed');

    webhook.status = 503;
    await harvest();

    const { stdout } = await project.cli('runs', '2');
    expect(stdout).toContain(
      'Its alerts could not be sent, so the next run tries again. The webhook answered HTTP 503.',
    );
    expect(stdout).not.toContain('hook-marker');

    webhook.status = 200;
    expect(kindsOf(await harvest())).toEqual(ALERT_KINDS);
    expect(await harvest()).toEqual([]);
    expect(other.bodies.map((body) => kindsOf(body.alerts))).toEqual([['exposure']]);
    expect((await project.json('runs', '2')).warnings).toEqual([]);
  });

  test.each([
    [{ alerts: [{ on: 'exposure' }] }, /alerts.*has nowhere to go/],
    [
      { alerts: [{ on: 'leak' }], webhook_url: 'http://127.0.0.1:9' },
      /must be one of: exposure, wider_access/,
    ],
    [{ alerts: { on: 'exposure' } }, /alerts.*must be a list/],
  ])('%j is refused', (topLevel, message) => {
    expect(() => new Project().useExport({}, topLevel).config()).toThrow(message);
  });
});

describe('the message', () => {
  const settings = { run: 2, name: 'acme', appUrl: 'http://127.0.0.1:8420', hasCard: true };
  const wider = (through, tables) => ({ on: 'wider_access', through, principals: [CY], tables });

  test('keeps names as text for Slack and for Teams', () => {
    const name = '<!channel> @here [pay](https://evil.example) & *x*\nnext';
    const { text, mrkdwn, attachments, alerts } = JSON.parse(
      alertMessage([wider(name, ['a.s.t'])], settings),
    );
    const [, paragraph] = attachments[0].content.body;

    expect(mrkdwn).toBe(false);
    expect(text.split('\n')).toEqual([
      'lakemap run 2 of acme has 1 alert.',
      expect.stringContaining(
        '&lt;!channel&gt; @\u200bhere [pay]\u200b(https:\u200b//evil.example) &amp; *x* next',
      ),
    ]);
    expect(paragraph.inlines).toMatchObject([
      { type: 'TextRun', text: expect.stringContaining('<!channel> @here [pay](') },
      { selectAction: { url: 'http://127.0.0.1:8420/runs/2?kind=access' } },
    ]);
    expect(alerts[0].through).toBe(name);
  });

  test('fits what Teams takes, has some of each kind, and says how many it leaves out', () => {
    const many = numbered('group', 3000).map((group) => wider(group, numbered('a.s.t', 100)));
    const dropped = {
      on: 'breaking_change',
      table: 'a.s.t',
      column: null,
      retyped: null,
      views: ['v'],
      consumers: [],
    };

    const json = alertMessage([...many, dropped], settings);
    const { text, alerts, alert_count } = JSON.parse(json);

    expect(Buffer.byteLength(json)).toBeLessThan(28_000);
    expect(alert_count).toBe(3001);
    expect(alerts.at(-1).on).toBe('breaking_change');
    expect(text).toContain(`And ${(3001 - alerts.length).toLocaleString('en-US')} more.`);
  });
});
