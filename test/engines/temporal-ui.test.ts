import { expect, test } from 'vitest';
import { openPage } from '../support/browser.js';
import { start } from '../support/processes.js';
import { Scenario, untilRunIs } from '../support/scenario.js';

test('a person starts runs in the Temporal UI, follows them, and tells how each ended', async () => {
  const scenario = await Scenario.create({}, { name: 'acme' });
  const { project, warehouse } = scenario;

  const up = start(project, 'up', '--port', '0');
  const [, ui, taskQueue, type] = await up.says(
    /Temporal UI +(\S+).*Task queue +(\S+).*Workflow type +(\w+)/s,
  );

  const page = await openPage();
  const sees = (text) => page.getByText(text).first().waitFor();

  const startWorkflow = async (id, input) => {
    await page.goto(ui);
    await page.getByText('Start Workflow').first().click();

    // The editor hands on its text only when it loses the focus.
    if (input) await page.locator('main [contenteditable]').fill(input);
    await page.getByLabel('Workflow ID').fill(id);
    await page.getByLabel('Task Queue').fill(taskQueue);
    await page.getByLabel('Workflow Type').fill(type);

    await page.getByRole('button', { name: 'Start Workflow' }).click();
    await page.getByText('Workflow started successfully').click();
  };

  const gate = scenario.gate('edges', 6);
  await startWorkflow('by-hand');
  await gate.reached();

  await sees('Inventory of lake');
  await sees('Lineage of lake');

  gate.open({});
  await untilRunIs(project, 'complete');
  await sees('"complete"');
  await scenario.expectUndisturbed();

  await startWorkflow('mistyped', '{"source": "lake"}');
  await sees('Bad input: There is no field source.');

  warehouse.deny('information_schema.tables', 'west');
  await startWorkflow('denied', '{}');
  await sees('Run 2 is partial');

  await page.goto(ui);

  const statusOf = (id) =>
    page
      .getByRole('row')
      .filter({ has: page.getByRole('link', { name: id, exact: true }) })
      .innerText();

  expect(await statusOf('by-hand')).toContain('Completed');
  expect(await statusOf('denied')).toContain('Failed');
});
