import { describe, expect, test } from 'vitest';
import { readConsumerNames, searchConsumerNames } from '../../../src/features/consumers/names.js';
import { ORDERS, ROBOT, SECRET, withConsumers } from '../../support/consumer-estate.js';
import { estateOf, numbered } from '../../support/estates.js';
import { forFile } from '../../support/lifetime.js';
import { seeded } from '../../support/project.js';
import { wholeResult } from '../../support/saved-files.js';
import { withTableExtras } from '../../support/table-extras.js';

const NOTHING = { name: null, owner: null, url: null, isDeleted: false };

function namedEstate() {
  return withTableExtras(withConsumers())
    .add(
      'jobs',
      { workspace_id: '2', job_id: '8', name: 'Totals by day' },
      { workspace_id: '1', job_id: '9', name: 'Restored', change_time: '2020-01-02T00:00:00Z' },
      {
        workspace_id: '1',
        job_id: '9',
        change_time: '2020-01-01T00:00:00Z',
        delete_time: '2020-01-01T00:00:00Z',
      },
      ...numbered('bulk', 5000).map((job_id) => ({ workspace_id: '1', job_id, name: job_id })),
    )
    .add(
      'workspaces_latest',
      { workspace_id: '3', workspace_url: 'javascript://example.com/%0Aalert(1)' },
      { workspace_id: '4', workspace_url: 'https://me:pw@four.example.com/path?x=1' },
    )
    .file('rest/dashboards.json', [
      { dashboard_id: 'd1', display_name: 'Revenue 100%' },
      { dashboard_id: 'd2', display_name: 'Old revenue', lifecycle_state: 'TRASHED' },
    ])
    .file('rest/queries.json', {
      results: [
        { id: 'q1', display_name: 'Late', owner_user_name: 'qi@example.com', query_text: SECRET },
      ],
    })
    .file('rest/genie_spaces.json', { spaces: [{ space_id: 'g1', title: 'Ask sales' }] });
}

describe('with every list', () => {
  const shared = forFile(async () => {
    const { project, report } = await seeded(namedEstate());

    return { project, report, view: { db: (await project.store()).db, run: report.run } };
  });

  async function detailsOf(kind, id, workspace) {
    const consumer = { kind, id, workspace };

    return (await readConsumerNames(shared.view, [consumer])).detailsOf(consumer);
  }

  /** Gives the number of queries that `read` sends to the store. */
  async function queriesOf(read) {
    let count = 0;

    const db = shared.view.db.withPlugin({
      transformQuery({ node }) {
        count += 1;

        return node;
      },
      transformResult: async ({ result }) => result,
    });

    await read({ ...shared.view, db });

    return count;
  }

  test('`show` gives the newest name, the owner and the link of each job that has an id', async () => {
    const { read_by } = await shared.project.json('show', ORDERS);

    expect(shared.report).toMatchObject({ status: 'complete', extras_unread: [] });
    expect(read_by.filter(({ kind }) => kind === 'job')).toMatchObject([
      { name: 'Export', owner: null, url: 'https://two.example.com/jobs/7?o=2', is_deleted: true },
      {
        name: 'Totals',
        owner: 'jo@example.com',
        url: 'https://one.example.com/jobs/7?o=1',
        is_deleted: false,
        last_user: 'robot',
      },
    ]);
  });

  test.each([
    ['pipeline', 'p1', 'Überblick', 'pat@example.com', '/pipelines/p1'],
    ['alert', 'a1', 'No orders', 'robot', '/sql/alerts-v2/a1'],
    ['alert', 'a2', null, null, '/sql/alerts/a2'],
    ['dashboard', 'd1', 'Revenue 100%', null, '/sql/dashboardsv3/d1'],
    ['query', 'q1', 'Late', 'qi@example.com', '/sql/editor/q1'],
    ['genie_space', 'g1', 'Ask sales', null, '/genie/rooms/g1'],
    ['notebook', '7', null, null, '/editor/notebooks/7'],
    ['job', '9', 'Restored', null, '/jobs/9'],
    ['job', '8', null, null, '/jobs/8'],
    ['job', '../a?b#"\uD800', null, null, '/jobs/..%2Fa%3Fb%23%22%EF%BF%BD'],
  ])('the %s %j of one workspace is called %s', async (kind, id, name, owner, path) => {
    expect(await detailsOf(kind, id, '1')).toEqual({
      name,
      owner,
      url: `https://one.example.com${path}?o=1`,
      isDeleted: false,
    });
  });

  test('a dashboard in the trash is deleted', async () => {
    expect(await detailsOf('dashboard', 'd2', '1')).toMatchObject({ isDeleted: true });
  });

  test('a job with no workspace is named only if one workspace has its id', async () => {
    expect(await detailsOf('job', '7', null)).toEqual(NOTHING);
    expect(await detailsOf('job', '8', null)).toMatchObject({
      name: 'Totals by day',
      url: 'https://two.example.com/jobs/8?o=2',
    });
  });

  test('a link needs a web address for its workspace, and keeps only the origin', async () => {
    expect(await detailsOf('job', '7', '3')).toEqual(NOTHING);
    expect(await detailsOf('job', '7', '5')).toEqual(NOTHING);
    expect((await detailsOf('job', '7', '4')).url).toBe('https://four.example.com/jobs/7?o=4');
  });

  test('a service principal is called by its name, and a kind with no page has no link', async () => {
    expect(await detailsOf('engine', ROBOT, null)).toMatchObject({ name: 'robot', owner: 'robot' });
    expect(await detailsOf('constructor', '7', '1')).toEqual(NOTHING);
  });

  test('a search finds names in any case, the closest first', async () => {
    const search = (text) => searchConsumerNames(shared.view, text);

    expect(await search('TOTALS')).toEqual(['7', '8']);
    expect(await search('überB')).toEqual(['p1']);
    expect(await search('%')).toEqual(['d1']);
    expect(await search('Old name')).toEqual([]);
  });

  test('looking up takes a query for 500 consumers, and none for an empty list', async () => {
    const jobs = numbered('bulk', 5000).map((id) => ({ kind: 'job', id, workspace: '1' }));
    const names = await readConsumerNames(shared.view, jobs);

    expect(jobs.filter((job) => names.detailsOf(job).name !== job.id)).toEqual([]);
    expect(await queriesOf((view) => readConsumerNames(view, jobs))).toBe(12);
    expect(await queriesOf((view) => readConsumerNames(view, []))).toBe(0);
  });

  test("a saved query's text is not stored", async () => {
    expect(JSON.stringify(await wholeResult(shared.project))).not.toContain(SECRET);
  });
});

test('without the lists the run is complete, says so in one line, and shows kinds and ids', async () => {
  const estate = estateOf(ORDERS).event(ORDERS, null, { by: ['JOB', '7'] });
  const { project, report } = await seeded(estate);

  expect(report).toMatchObject({ status: 'complete', warnings: [] });
  expect((await project.cli('runs', '1')).stdout).toContain(
    '\n  column masks, job costs, job triggers, row filters, shares, sizes, some names of consumers and the audit log (optional: see `lakemap doctor`)\n',
  );
  expect((await project.json('show', ORDERS)).read_by).toMatchObject([
    { kind: 'job', id: '7', name: null, url: null },
  ]);
});

test('names outlive a lost list, lose their owners when asked, and go when switched off', async () => {
  const estate = estateOf(ORDERS)
    .event(ORDERS, null, { by: ['JOB', '7'] })
    .add('jobs', { job_id: '7', name: 'Totals', creator_user_name: 'jo@example.com' });
  const { project } = await seeded(estate, { include_ownership: false, catalogs: ['shop'] });
  const readers = async () => (await project.json('show', ORDERS)).read_by;

  estate.rows.delete('jobs');

  expect((await project.seed(estate)).unread).toMatchObject([{ feature: 'job_names' }]);
  expect(await readers()).toMatchObject([{ name: 'Totals', owner: null }]);

  expect((await project.useExport({ include_consumer_names: false }).seed()).status).toBe(
    'complete',
  );
  expect(await readers()).toMatchObject([{ id: '7', name: null }]);
});
