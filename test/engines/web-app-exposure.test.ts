import { afterEach, expect, test } from 'vitest';
import { numbered } from '../support/estates.js';
import { forFile } from '../support/lifetime.js';
import { BO, fill, peopleEstate, STAFF } from '../support/people-estate.js';
import { seeded } from '../support/project.js';
import { expectAccessible, goTo, openApp, press, sees } from '../support/web-app.js';

const app = forFile(async () => {
  const { project } = await seeded(peopleEstate());
  const later = peopleEstate().grant('co.hr', 'auditors', 'USE_SCHEMA', 'SELECT');

  fill(later, STAFF, 'co.lab.pay', ['salary>wage']);
  fill(later, STAFF, 'co.hr.mailing', ['email>recipient']);
  for (const name of numbered('co.audit.t', 60)) later.table(name, [`${name.slice(-5)} int`]);

  await project.seed(later);

  return openApp(project, 'serve');
});

afterEach(() => expect(app.problems.splice(0)).toEqual([]));

test('the overview leads to what is exposed, and that to what a reader can read', async () => {
  const { page } = app;

  await goTo(page, 'Overview');
  await sees(page, /^1 column$/);
  await expectAccessible(page);
  await press(page, 'link', 'See where');

  await sees(page, `2 principals who cannot read ${STAFF} can read this, through analysts`);
  await expectAccessible(page);
  expect(await page.getByText('recipient').count()).toBe(0);

  await page.getByRole('link', { name: 'Not tagged' }).click();
  await sees(page, 'recipient');

  await press(page, 'link', 'analysts');
  await page.getByRole('row', { name: /co\.lab\. ?pay READ .*from the schema co\.lab/ }).waitFor();

  await page.getByLabel('Email address, group or application id').fill(BO);
  await press(page, 'button', 'Look up');
  await sees(page, 'from the schema co.lab, through analysts');
  await expectAccessible(page);
});

test("a run's changes are listed by kind, a page at a time", async () => {
  const { page } = app;

  await goTo(page, 'Overview');
  await press(page, 'link', 'See all changes');
  await sees(page, '62 added since run 1');
  await press(page, 'button', 'Next');
  await sees(page, '51–62 of 62');

  await page.getByRole('link', { name: 'Effective access' }).click();
  await sees(page, `read, through auditors: ${STAFF}`);
  await expectAccessible(page);
});
