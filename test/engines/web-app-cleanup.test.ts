import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sampleLakehouse } from '../../src/demo/sample-estate.js';
import { RECENTLY } from '../support/estates.js';
import { seeded } from '../support/project.js';
import { expectAccessible, goTo, openApp, press, sees } from '../support/web-app.js';

const APPROVED = ['school.team_reporting.attendance_register', 'sandbox.census.pupils'];

function demoWithout(tables) {
  const estate = sampleLakehouse(RECENTLY);
  const isLeft = ({ table_catalog, table_schema, table_name }) =>
    !tables.includes(`${table_catalog}.${table_schema}.${table_name}`);

  for (const relation of ['tables', 'columns'])
    estate.rows.set(relation, estate.rows.get(relation).filter(isLeft));

  return estate;
}

test("from the overview to an owner's note, two approvals, and the bytes that they saved", async () => {
  const { project } = await seeded(demoWithout([]));
  const { page, problems } = await openApp(project, 'serve');

  await press(page, 'link', 'See the plan');
  await page.getByRole('link', { name: 'reporting_team' }).first().click();
  await press(page, 'button', 'Note to the owner');

  const note = page.getByRole('dialog').locator('pre');
  await note.waitFor();
  for (const table of APPROVED) expect(await note.textContent()).toContain(`| ${table} |`);
  await expectAccessible(page);
  await press(page, 'button', 'Close');

  for (const table of APPROVED)
    await page.getByRole('checkbox', { name: `Select ${table}` }).check();
  await press(page, 'button', 'Approve');
  await page.getByRole('textbox', { name: 'Reason' }).fill('The team <i>agreed</i>');
  await expectAccessible(page);
  await press(page, 'button', 'Confirm');
  await sees(page, 'The team <i>agreed</i>');
  await expectAccessible(page);

  const download = page.waitForEvent('download');
  await press(page, 'link', 'Download the clean-up plan as SQL');
  const script = readFileSync(await (await download).path(), 'utf8');

  expect(script.match(/^DROP TABLE/gm)).toHaveLength(2);
  expect(script).not.toContain('team_analytics');

  await press(page, 'button', 'Verify the whole plan');
  await sees(page.getByRole('dialog'), 'Rows cannot be compared');
  await press(page, 'button', 'Cancel');

  await project.seed(demoWithout(APPROVED));
  await goTo(page, 'Overview');
  await sees(page, 'Saved so far: 576.9 GiB');

  await goTo(page, 'Clean-up');
  await page.getByRole('img', { name: /^Storage freed so far.*576\.9 GiB/ }).waitFor();
  await sees(page, /^Last to go: .*sandbox\.census\.pupils/);
  expect(await page.getByRole('checkbox', { name: `Select ${APPROVED[0]}` }).count()).toBe(0);

  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(
    0,
  );
  expect(problems).toEqual([]);
});
