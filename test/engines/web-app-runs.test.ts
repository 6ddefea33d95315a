import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { estateOf, numbered } from '../support/estates.js';
import { LAKEMAP } from '../support/processes.js';
import { execute } from '../support/programs.js';
import { harvested, Project } from '../support/project.js';
import { Scenario } from '../support/scenario.js';
import { expectAccessible, goTo, openApp, press, sees } from '../support/web-app.js';

const loses = (page, text) => page.getByText(text).first().waitFor({ state: 'detached' });

test('Resume leads to the new run, and neither run then asks for what has been mended', async () => {
  const estate = estateOf('lake.s.orders').grant('lake.s.orders', 'analysts', 'SELECT');
  const project = new Project().writeExport(estate);

  writeFileSync(join(project.exportFolder, 'table_privileges.csv'), 'not,the\nexpected,columns\n');
  await project.harvest();

  const { page, url, problems } = await openApp(project);

  await page.goto(`${url}/runs/1`);
  await sees(page, 'table_privileges.csv');

  project.writeExport(estate);
  await press(page, 'button', 'Resume');
  await page.waitForURL(`${url}/runs/2`);
  await sees(page, '1 added');

  expect(await page.locator('main').innerText()).not.toContain('table_privileges.csv');

  await page.goto(`${url}/runs/1`);
  await sees(page, 'A later scan has taken its place');
  await loses(page, 'so the map may be incomplete');
  await expectAccessible(page);
  expect(problems).toEqual([]);
});

test('a cure can be pasted anywhere, and its success clears an earlier refusal', async () => {
  const { project } = await harvested(estateOf('lake.s.orders', ...numbered('old.s.t', 30)));
  await project.harvest(estateOf('lake.s.orders'));

  const { page } = await openApp(project, 'serve');

  await press(page, 'button', 'Scan now');
  await sees(page, 'The scan could not start');

  const cure = await page.locator('code', { hasText: '--accept-removals' }).innerText();
  const lakemap = `lakemap() { "${process.execPath}" "${LAKEMAP}" "$@"; }`;

  await execute('sh', ['-c', `${lakemap}; ${cure}`], { env: project.env, cwd: '/' });

  await sees(page, '−30 since run 2');
  await loses(page, 'The scan could not start');
});

test('once lakemap has died, nothing on the page says that a scan is under way', async () => {
  const scenario = await Scenario.create();
  const gate = scenario.gate('edges', 6);
  const { page, server } = await openApp(scenario.project);

  await press(page, 'button', 'Scan now');
  await gate.reached();
  await goTo(page, 'Runs');
  await page.getByRole('row', { name: /Run 1 Scan Running/ }).waitFor();

  await server.kill();
  await sees(page, 'Not connected');

  expect(await page.locator('.spinner').count()).toBe(0);
  expect(await page.locator('main').innerText()).not.toMatch(/Running|in progress/);
  await sees(page, 'lakemap is not answering');
  await expectAccessible(page);
});
