import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, test } from 'vitest';
import { DAY, RECENTLY } from '../support/estates.js';
import { forFile } from '../support/lifetime.js';
import { seeded } from '../support/project.js';
import { expectAccessible, openApp, press, sees } from '../support/web-app.js';
import { CALENDAR, CHAIN, FORMULA_ID, IN_HIVE, ORDERS, shopEstate } from '../support/web-estate.js';

const app = forFile(async () => openApp((await seeded(shopEstate())).project, 'serve'));

afterEach(() => expect(app.problems.splice(0)).toEqual([]));

async function open(path, width = 1280) {
  await app.page.setViewportSize({ width, height: 800 });
  await app.page.goto(app.url + path);

  return app.page;
}

const dayOf = (time) =>
  new Date(time).toLocaleDateString('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });

const counts = (locator, count) =>
  expect.poll(() => locator.count(), { timeout: 60_000 }).toBe(count);

const box = (page, name) =>
  page.locator('.graph-node', { has: page.getByTitle(name, { exact: true }) });

describe("a table's page", () => {
  test('names its readers and writers, with dates that have their year', async () => {
    const page = await open(`/explorer?table=${ORDERS}&tab=readers-and-writers`);
    const readers = page.getByRole('table', { name: 'Read by' });
    await readers.waitFor();

    const cells = await readers
      .getByRole('row', { name: FORMULA_ID })
      .getByRole('cell')
      .allInnerTexts();

    expect(cells.map((text) => text.replace(/\s+/g, ' ').trim())).toEqual([
      `Dashboard ${FORMULA_ID} uses status`,
      'Unknown',
      '3',
      dayOf(RECENTLY - 2 * DAY),
      dayOf(RECENTLY),
    ]);
    await sees(readers.getByRole('row', { name: 'backlog' }), 'shop.gold.open_orders');
    await sees(page.getByRole('table', { name: 'Written by' }), 'Job load');
    await expectAccessible(page);

    await open('/explorer?table=shop.scratch.orders_copy');
    await sees(page, `Projection on ${dayOf(RECENTLY)}`);
  });

  test('links into a workspace only by http or https', async () => {
    const urls = ['https://workspace.example.com/jobs/1', 'javascript:alert(1)'];

    await app.page.route(
      '**/api/table?*',
      async (route) => {
        const table = await (await route.fetch()).json();
        const read_by = urls.map((url, id) => ({
          ...table.read_by[0],
          id,
          name: `Sales ${id}`,
          url,
        }));

        await route.fulfill({ json: { ...table, read_by } });
      },
      { times: 1 },
    );

    const page = await open(`/explorer?table=${ORDERS}&tab=readers-and-writers`);
    await sees(page, 'Sales 1');

    expect(await page.getByRole('link', { name: 'in its workspace' }).getAttribute('href')).toBe(
      urls[0],
    );
  });

  test('has one last read, also when only the query history saw it', async () => {
    const page = await open(`/explorer?table=${CHAIN.at(-1)}&tab=usage`);
    await sees(page, '1 read by 1 user');

    expect(await page.getByText('Last read').locator('+ dd').allInnerTexts()).toEqual([
      dayOf(RECENTLY),
    ]);
  });

  test('works for a table that is known only from its use', async () => {
    const page = await open('/explorer');

    await page.getByRole('combobox', { name: 'Search tables' }).fill(IN_HIVE);
    await page.keyboard.press('Enter');
    await sees(page, 'known only from its reads and writes');
    await sees(page.getByRole('table', { name: 'Read by' }), 'User hal@example.com');

    await press(page, 'link', 'Impact');
    await page.getByRole('searchbox', { name: 'What breaks' }).fill('page');
    await sees(page, `Reads ${IN_HIVE}.page.`);
  });

  test('lets every long list be searched and opened whole', async () => {
    const page = await open(`/explorer?table=${CALENDAR}&tab=readers-and-writers`);
    const rows = page.getByRole('table', { name: 'Read by' }).locator('tbody tr');

    await counts(rows, 10);
    await page.getByRole('button', { name: 'Show all 42 readers' }).press('Enter');
    await counts(rows, 42);
    await page.getByRole('searchbox', { name: 'Search 42 readers' }).fill('dashboard 00029');
    await counts(rows, 1);

    await press(page, 'link', 'Usage');
    await press(page, 'button', 'Show all 12 users');
    await sees(page, 'user00011@example.com');

    await page.getByRole('link', { name: /^Access/ }).click();
    await page.getByText('45 members').press('Enter');
    await press(page, 'button', 'Show all 45 members');
    await sees(page, 'member00044@example.com');
  });
});

describe('the Impact tab', () => {
  test('says whom to tell about the column in its address, and downloads the same', async () => {
    const page = await open(`/explorer?table=${ORDERS}&tab=impact`);

    await page.getByLabel('What breaks if I drop').selectOption('status');
    await page.reload();

    await sees(
      page.getByRole('list', { name: 'bob@example.com' }),
      /^SureView shop.gold.open_orders/,
    );
    await sees(
      page.getByRole('list', { name: 'cat@example.com' }),
      /^PossibleTable shop.gold.forecast/,
    );
    await sees(page.getByRole('table', { name: 'One-off copies' }), 'orders_copy');
    await expectAccessible(page);

    const download = page.waitForEvent('download');
    await press(page, 'link', 'Download CSV');

    expect(readFileSync(await (await download).path(), 'utf8')).toContain(
      `Reads ${ORDERS}.status.`,
    );
  });

  test('says what could not be seen when it finds nothing', async () => {
    const page = await open('/explorer?table=shop.core.unread&tab=impact');

    await sees(page, 'Nothing that was seen depends on it.');
    await sees(page, /Only what ran from .* was seen/);
  });
});

describe('the graph', () => {
  test('shows readers, writers and last writes, and starts from a job', async () => {
    const page = await open(`/lineage?name=${ORDERS}`);

    await box(page, `Dashboard ${FORMULA_ID}`).waitFor();
    await sees(box(page, ORDERS), `Written ${dayOf(RECENTLY)}`);
    await sees(page.locator('.react-flow'), 'Job load');

    await page.getByRole('combobox', { name: 'Find a table, job or dashboard' }).fill('load');
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { level: 1, name: 'load' }).waitFor();
    await page.getByTitle(`Job load to ${ORDERS}`).waitFor();

    await page.getByRole('button', { name: `+4 more downstream of ${ORDERS}` }).press('Enter');
    await sees(page, '6 edges drawn');
    await expectAccessible(page);

    await open(`/explorer?table=${ORDERS}&tab=readers-and-writers`);
    await press(page, 'link', 'train');
    await page.getByTitle('Job train to shop.gold.forecast').waitFor();
  });

  test('traces a column to its aliases, filters, possible uses and readers', async () => {
    const page = await open(`/lineage?name=${ORDERS}&column=status`);
    const edgeTo = (name) =>
      page.getByRole('list', { name: 'Edges' }).getByTitle(`${ORDERS} to ${name}`);

    await sees(edgeTo('shop.gold.open_orders'), 'Filter only');
    await sees(edgeTo('shop.gold.forecast'), 'Possible');
    await sees(edgeTo(`Dashboard ${FORMULA_ID}`), 'Read');
    await box(page, 'shop.ext.orders').waitFor();

    await edgeTo('shop.gold.open_orders').press('Enter');
    await sees(page.getByRole('region', { name: 'Selected edge' }), 'as in a filter or a join');
    await expectAccessible(page);
  });

  test.each([
    ['a column', '&column=day_key'],
    ['a table', ''],
  ])('draws a few of the hundreds that use %s, and lists them all', async (_, column) => {
    const page = await open(`/lineage?name=${CALENDAR}${column}`);

    await sees(page, '16 edges drawn');
    await page.getByRole('button', { name: `+326 more downstream of ${CALENDAR}` }).waitFor();
    await press(page, 'button', 'Show all 342 edges');
    await counts(page.getByRole('list', { name: 'Edges' }).getByRole('listitem'), 342);

    await page.getByRole('searchbox', { name: 'Search 342 edges' }).fill('t00299');
    await sees(page, '1 of 342 edges');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await box(page, 'shop.marts.t00299').waitFor();
    await sees(page, '17 edges drawn');
  });
});

test('compare calls a column renamed only if lineage proves it', async () => {
  const page = await open('/compare?a=shop.aa.contracts&b=shop.bb.contracts');

  await page.getByRole('row', { name: /A guess .* order_start_date.*order_end_date/ }).waitFor();
  expect(await page.getByRole('row', { name: /renamed/i }).count()).toBe(0);

  await open(`/compare?a=shop.bronze.orders&b=${ORDERS}`);
  await page.getByRole('row', { name: /Renamed state.*status/ }).waitFor();
});

test('compare finds that one table feeds another six hops away', async () => {
  const page = await open(`/compare?a=${CHAIN[0]}&b=${CHAIN[6]}`);

  await sees(page, `A feeds B by way of others: ${CHAIN.join(' → ')}`);
});

test('search leads from table.column to that column, and what is not there is not found', async () => {
  const page = await open('/explorer?q=silver.orders.amount');

  await press(page, 'link', 'amount');
  await page.waitForURL(/table=shop.silver.orders&find=amount/);

  await open('/explorer?catalog=nosuch');
  await sees(page, 'There is no catalog nosuch');

  await open('/runs/abc');
  await sees(page, 'There is nothing at this address');
});

test('on a phone the top bar is short, and no list is wider than the screen', async () => {
  const page = await open('/', 390);

  expect((await page.getByRole('banner').first().boundingBox()).height).toBeLessThan(120);

  for (const path of [
    '/explorer',
    '/explorer?q=orders',
    '/runs',
    `/compare?a=${CALENDAR}&b=${ORDERS}`,
  ])
    await expectAccessible(await open(path, 390));
});

test('the readers, the impact and the graph fit on a phone', async () => {
  for (const [path, text] of [
    [`/explorer?table=${ORDERS}&tab=readers-and-writers`, 'backlog'],
    [`/explorer?table=${ORDERS}&tab=impact`, 'Whom to tell'],
    [`/lineage?name=${ORDERS}`, 'edges drawn'],
  ]) {
    const page = await open(path, 390);
    await sees(page, text);

    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(390);
  }
});
