import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sampleLakehouse } from '../../src/demo/sample-estate.js';
import { estateOf, numbered, RECENTLY } from '../support/estates.js';
import { FakeReceiver } from '../support/fake-receiver.js';
import { harvested, Project } from '../support/project.js';
import { expectAccessible, goTo, openApp, press, sees } from '../support/web-app.js';

const STUDENTS = 'school.gold.dim_students';
const PUPILS = 'school.team_reporting.pupils';

const ROOMS = ['room string', 'floor int', 'seats int'];

const MARKUP_NAME = '<img src=x onerror=alert(1)> 100%25 & #1';
const MARKUP_TABLE = `sandbox.census.${MARKUP_NAME}`;
const MARKUP_COMMENT = '<script>alert("comment")</script><b>bold</b>';
const DOTTED = 'address.town';
const QUOTED = `pupil's"name"`;
const MARKUP_SQL = `INSERT INTO copy SELECT first_name AS \`<img src=x>\` FROM ${STUDENTS}`;

function awkwardEstate() {
  return sampleLakehouse(RECENTLY)
    .table('school.bronze.rooms', ROOMS)
    .table('school.silver.rooms', ROOMS)
    .table(MARKUP_TABLE, [`${DOTTED} string`, `${QUOTED} string`], { comment: MARKUP_COMMENT })
    .event(STUDENTS, MARKUP_TABLE, {
      at: RECENTLY - 86_400_000,
      sql: MARKUP_SQL,
      columns: [
        ['first_name', QUOTED],
        ['school_id', DOTTED],
      ],
    });
}

test('a person scans, explores, traces, dismisses and compares', async () => {
  const project = new Project().writeExport(awkwardEstate());
  const { page, problems } = await openApp(project);

  await scan(page);
  await searchAndOpenTable(page);
  await traceColumn(page);
  await filterAndDismiss(page);
  await detectAgain(page);
  await compare(page);
  await readRuns(page);

  expect(problems).toEqual([]);
});

async function scan(page) {
  await sees(page, 'Nothing has been mapped yet');
  await expectAccessible(page);
  expect(await page.getByText('lakemap init').count(), 'It has its sources').toBe(0);

  await press(page, 'button', 'Scan now');
  await sees(page, 'Scan in progress');
  await sees(page, 'Most copied tables');
  await page.getByRole('link', { name: 'school', exact: true }).waitFor();
  await expectAccessible(page);
}

async function searchAndOpenTable(page) {
  await page.keyboard.press('/');
  await page.keyboard.type('onerror');
  await page.getByRole('option', { name: MARKUP_NAME }).waitFor();
  await expectAccessible(page);
  await page.keyboard.press('Enter');

  await sees(page, MARKUP_COMMENT);
  await page.reload();
  await sees(page, MARKUP_COMMENT);
  await sees(page, DOTTED);
  await page.getByRole('treeitem', { name: MARKUP_NAME, selected: true }).waitFor();

  expect(await page.title()).toBe(`${MARKUP_TABLE} · lakemap`);
  expect(await page.locator('main img, main script').count()).toBe(0);
  await expectAccessible(page);

  for (const [tab, text] of [
    ['Readers and writers', 'Written by'],
    ['Impact', 'What could not be seen'],
    ['Access', 'account users'],
    ['Usage', 'Reads by day'],
    ['Details', 'Full name'],
  ]) {
    await press(page, 'link', tab);
    await sees(page, text);
    await expectAccessible(page);
  }

  await page.getByRole('link', { name: /^Columns/ }).click();
}

async function traceColumn(page) {
  await press(page, 'link', `Trace ${QUOTED}`);
  await page.getByTitle(`school.silver.students to ${STUDENTS}`).waitFor();
  await page.getByTitle(`${STUDENTS} to ${MARKUP_TABLE}`).press('Enter');

  // The address alone brings back the column and the edge.
  await page.reload();

  const panel = page.getByRole('region', { name: 'Selected edge' });
  await sees(panel, `first_name → ${QUOTED}`);

  expect(await panel.locator('pre').textContent()).toBe(MARKUP_SQL);
  expect(await panel.textContent()).not.toContain(DOTTED);
  expect(await page.locator('main img').count()).toBe(0);
  await expectAccessible(page);
}

async function filterAndDismiss(page) {
  const labels = () =>
    page.getByRole('article').getByRole('heading', { level: 2 }).allTextContents();

  await goTo(page, 'Duplicates');
  await press(page, 'button', `Details of ${STUDENTS}`);
  await sees(page, 'points towards the gold standard');
  await expectAccessible(page);

  expect(await labels()).not.toContain('Rooms');
  await page.getByRole('checkbox', { name: 'Pipeline stage' }).uncheck();
  await page.getByRole('article', { name: 'Rooms', exact: true }).waitFor();

  await page.getByRole('searchbox', { name: 'Name' }).fill('attendance');
  await expect.poll(labels, { timeout: 60_000 }).toEqual(['Attendance']);

  await press(page, 'button', 'Dismiss Attendance');
  await page.getByRole('textbox', { name: 'Reason' }).fill('Kept for the <i>audit</i>');
  await expectAccessible(page);
  await press(page, 'button', 'Dismiss group');
  await sees(page, 'No group matches these filters');

  await page.getByRole('checkbox', { name: 'Dismissed' }).uncheck();
  await press(page, 'link', 'Attendance');
  await page.getByRole('heading', { level: 1, name: 'Attendance' }).waitFor();
  await sees(page, 'Kept for the <i>audit</i>');
  await expectAccessible(page);

  await goTo(page, 'Clean-up');
  const download = page.waitForEvent('download');
  await press(page, 'link', 'Download the clean-up plan as CSV');
  const plan = readFileSync(await (await download).path(), 'utf8');

  expect(plan).toMatch(/^school\.team_analytics\.student_attendance,[^,]+,held,/m);

  await goTo(page, 'Duplicates');
  await press(page, 'link', 'Schemas');
  await page.getByRole('checkbox', { name: /^Include/ }).check();
  await page.getByRole('button', { name: /^Dismiss Bronze/ }).click();
  await page.getByRole('textbox', { name: 'Reason' }).fill('Layers');
  await press(page, 'button', 'Dismiss group');
  await sees(page.getByRole('article'), /^Dismissed$/);
  await expectAccessible(page);
  await press(page, 'button', 'Restore');
  await page.getByRole('button', { name: /^Dismiss Bronze/ }).waitFor();
}

async function detectAgain(page) {
  await goTo(page, 'Duplicates');
  await page.getByRole('slider', { name: 'Match threshold' }).fill('0.8');
  await page.getByRole('button', { name: 'Detect again' }).dblclick();
  expect(await page.getByText('Could not detect').count()).toBe(0);
  await sees(page, 'These groups were found at 80%');
}

async function compare(page) {
  await goTo(page, 'Compare');

  for (const [label, name] of [
    ['Table A', STUDENTS],
    ['Table B', PUPILS],
  ]) {
    await page.getByRole('combobox', { name: label }).fill(name);
    await page.keyboard.press('Enter');
    await page.waitForURL((url) => url.search.includes(name));
  }

  await page.getByRole('row', { name: /Renamed student_id.*pupil_id/ }).waitFor();
  await page.getByRole('row', { name: /analytics_team Differs/ }).waitFor();
  await sees(page, 'A feeds B directly');
  await expectAccessible(page);
}

async function readRuns(page) {
  await goTo(page, 'Runs');
  await page.getByRole('row', { name: /Run 2 Detection Complete/ }).waitFor();
  await expectAccessible(page);

  await press(page, 'link', 'Run 1');
  await sees(page, 'There is no earlier run to compare it with');
  await page.getByRole('link', { name: 'Open in Temporal' }).waitFor();
  await expectAccessible(page);
}

test('the tree and the graph load a little at a time, and work by keyboard', async () => {
  const feeders = numbered('lake.raw.t', 120);
  const estate = estateOf('lake.mart.hub', ...feeders);

  for (const feeder of feeders) estate.event(feeder, 'lake.mart.hub');
  estate.event('lake.mart.hub', feeders[0]);

  const { project } = await harvested(estate);
  const { page, url, problems } = await openApp(project, 'serve');

  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };

  await sees(page, 'Most copied tables');
  await keys('Tab', 'Enter');
  expect(await page.evaluate(() => document.activeElement.id)).toBe('main');

  await goTo(page, 'Explorer');
  await page.getByRole('treeitem', { name: 'lake' }).waitFor();
  await keys('Tab', 'ArrowRight');
  await page.getByRole('treeitem', { name: 'raw' }).waitFor();
  await keys('r', 'ArrowRight');
  await sees(page, 'Show more (20 left)');
  await keys('End', 'Enter');
  await sees(page, 't00119');
  await keys('ArrowDown', 'Enter');
  await page.getByRole('heading', { name: 't00100' }).waitFor();
  await keys('ArrowLeft', 'ArrowLeft');
  await page.getByRole('treeitem', { name: 'raw', expanded: false }).waitFor();

  await page.goto(`${url}/lineage?name=lake.mart.hub`);
  await sees(page, '9 edges drawn');
  await page.getByRole('button', { name: '+112 more upstream of lake.mart.hub' }).press('Enter');
  await sees(page, '17 edges drawn');
  await expectAccessible(page);

  await press(page, 'button', 'Dark theme');
  await page.reload();
  await page.getByRole('button', { name: 'Dark theme', pressed: true }).waitFor();

  expect(problems).toEqual([]);
});

test('what could not be read does not look like nothing', async () => {
  const estate = estateOf('lake.s.orders')
    .tag('lake.s.orders', 'pii')
    .grant('lake.s.orders', 'analysts', 'SELECT');
  const project = new Project().writeExport(estate);

  for (const file of ['table_tags.csv', 'table_privileges.csv'])
    writeFileSync(join(project.exportFolder, file), 'not,the\nexpected,columns\n');

  await project.harvest();
  const { page, url, problems } = await openApp(project, 'serve');

  await sees(page, 'could not be read, so the map may be incomplete');
  await expectAccessible(page);

  await page.goto(`${url}/explorer?table=lake.s.orders&tab=access`);
  await sees(page, /^Could not read$/);
  await sees(page, 'Access is possibly incomplete');
  await expectAccessible(page);
  expect(problems).toEqual([]);

  await page.goto(`${url}/runs/1`);
  await press(page, 'button', 'Resume');
  await sees(page, 'The scan could not start');
  await expectAccessible(page);

  await page.goto(`${url}/explorer?table=lake.s.gone`);
  await sees(page, 'Not found');
});

test('a read-only app offers no way to change anything', async () => {
  const { project } = await harvested(sampleLakehouse(RECENTLY), {}, { app: { read_only: true } });
  const { page, problems, server } = await openApp(project, 'serve');
  const writes = page.getByRole('button', { name: /Scan now|Dismiss|Detect/ });

  await sees(page, 'Read-only');
  expect(await writes.count()).toBe(0);

  await goTo(page, 'Duplicates');
  await page.getByRole('article', { name: 'Students' }).first().waitFor();
  expect(await writes.count()).toBe(0);
  expect(problems).toEqual([]);

  await server.kill();
  await goTo(page, 'Runs');
  await sees(page, 'lakemap is not answering');
});

test('an app that is set to scan when stale does so unasked, and once', async () => {
  const app = { scan_when_stale: true, stale_after_days: 0 };
  const { project } = await harvested(estateOf('lake.s.orders'), {}, { app });

  project.writeExport(estateOf('lake.s.orders', 'lake.s.refunds'));
  const { page, problems } = await openApp(project);

  await sees(page, '+1 since run 1');
  await sees(page, 'The map is out of date');
  await goTo(page, 'Runs');
  await page.getByRole('row', { name: /Run 2 Scan Complete/ }).waitFor();

  expect(await project.json('runs')).toHaveLength(2);
  expect(problems).toEqual([]);
});

test("a run's page follows its publishing, to a sink that takes it and one that fails", async () => {
  const receiver = await FakeReceiver.start();
  receiver.intercept = () => 502;

  const archive = { name: 'archive', type: 'openlineage', config: { filename: 'events.jsonl' } };
  const { project } = await harvested(
    estateOf('c.s.a', 'c.s.b'),
    {},
    { sinks: [archive, receiver.sink] },
  );
  const { page, url, problems } = await openApp(project, 'serve');

  await page.goto(`${url}/runs/1`);
  await sees(page, 'There is no earlier run to compare it with');
  await project.publish();

  const card = page.locator('.card', { has: page.getByRole('heading', { name: 'Publishing' }) });

  await sees(card, '2 records sent');
  await sees(card, 'Publishing to openlineage failed');
  await sees(card, 'HTTP 502');
  expect(await card.locator('.badge').allTextContents()).toEqual(['Complete', 'Failed']);

  await expectAccessible(page);
  expect(problems).toEqual([]);
});
