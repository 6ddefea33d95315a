import { expect, test } from 'vitest';
import { WORKSPACE_ID } from '../../../src/demo/export-builder.js';
import { DeadEnds, reportDeadEnds } from '../../../src/features/costs/dead-ends-report.js';
import { isoTime } from '../../../src/model/time.js';
import { billed, price } from '../../support/billing.js';
import { forFile } from '../../support/lifetime.js';
import { seeded } from '../../support/project.js';
import { viewOf } from '../../support/table-extras.js';
import { company } from '../cleanup/company.js';
import { ago } from '../impact/estate.js';

const full = (name) => (name === null || /[./]/.test(name) ? name : `c.s.${name}`);

function estateOfJobs() {
  const estate = company();
  const made = new Set();

  const table = (name, details) => {
    if (name !== null && full(name) !== name && !made.has(name))
      estate.idle(full(name), name, details);
    made.add(name);
  };
  const flow = (id, from, to, { days = [0, 1, 2], kind = 'JOB', ...details } = {}) => {
    table(from);
    table(to);
    for (const each of days)
      estate.event(full(from), full(to), { at: ago(each), by: [kind, id], ...details });
  };
  const loads = (name, details) => flow(name, 'source', name, details);
  const inSchema = { catalog_name: 'c', schema_name: 's' };

  loads('unread', { kind: 'PIPELINE' });
  loads('monthly', { days: [25, 55, 85] });
  flow('first', 'source', 'raw');
  flow('second', 'raw', 'clean');
  table('cleanview', { view: 'SELECT * FROM c.s.clean' });
  flow('third', 'cleanview', 'final');
  flow('staged', 'source', 'staging');
  flow('staged', 'staging', 'staged');
  flow('ping', 'ping', 'pong');
  flow('pong', 'pong', 'ping');
  table('external', { path: 's3://lake/external' });
  loads('external');
  loads('copied');
  estate.copied('c.s.copy', 'c.s.copied');

  loads('half read');
  flow('half read', 'source', 'read');
  flow('far upstream', 'source', 'fara');
  flow('upstream', 'fara', 'farb');
  flow('downstream', 'farb', 'read');
  estate.read('c.s.read', 80);
  loads('viewed');
  table('view', { view: 'SELECT * FROM c.s.viewed' });
  estate.read('c.s.view');
  flow('ring', 'ringa', 'ringb');
  flow('ring back', 'ringb', 'ringa');
  estate.read('c.s.ringa');
  loads('exported');
  flow('exporter', 'exported', 's3://partner/drop');
  loads('elsewhere');
  flow('elsewhere', 'source', 'other.s.unlisted');
  loads('mailer');
  flow('mailer', 'read', null);
  loads('checked');
  flow('checked', 'checked', null);
  loads('byhand');
  flow('n', 'byhand', 'byhandout', { kind: 'NOTEBOOK' });
  table('bypath', { path: 's3://lake/bypath' });
  loads('bypath');
  estate.read('s3://lake/bypath/day=1');
  table('foreign', { type: 'FOREIGN' });
  loads('foreign');
  table('new', { days: 5 });
  loads('new');
  loads('once', { days: [1] });
  loads('stopped', { days: [20, 21, 22] });
  loads('deleted');
  loads('named');
  estate.statement('SELECT * FROM named', { user: 'al' });
  loads('shared');
  loads('behindshare');
  table('sharedview', { view: 'SELECT * FROM c.s.behindshare' });
  loads('trigger');
  loads('unplaced');
  flow('unplaced', 'source', 'read', { more: { workspace_id: null } });
  flow('unread', 'source', 'read', { kind: 'PIPELINE', more: { workspace_id: '2' } });

  const listed = { workspace_id: WORKSPACE_ID, change_time: isoTime(ago(3)) };

  return estate
    .add(
      'table_share_usage',
      { ...inSchema, table_name: 'shared', share_name: 'x' },
      { ...inSchema, table_name: 'sharedview', share_name: 'x' },
    )
    .add(
      'jobs',
      { ...listed, job_id: 'second', name: 'Cleaning', creator_user_name: 'al' },
      { ...listed, job_id: 'deleted', delete_time: isoTime(ago(0)) },
      { ...listed, job_id: 't', trigger: { table_update: { table_names: ['c.s.trigger'] } } },
    )
    .add('list_prices', price(2))
    .add(
      'usage',
      billed({ job_id: 'second' }, 3, 50, { workspace_id: WORKSPACE_ID }),
      billed({ dlt_pipeline_id: 'unread' }, 3, 5, { workspace_id: WORKSPACE_ID }),
    );
}

const report = forFile(async () =>
  reportDeadEnds(await viewOf((await seeded(estateOfJobs())).project)),
);
const entry = (name) => report.jobs.find(({ id }) => id === name);

test.each([
  ['writes an unread table, whatever its namesake in another workspace does', 'unread'],
  ['runs monthly', 'monthly'],
  ['feeds only dead ends, two steps on and through a view', 'first'],
  ['reads its own staging table', 'staged'],
  ['is in a ring that nothing else reads', 'ping'],
  ['writes what was only copied once', 'copied'],
])('a job is a dead end if it %s', (_, id) => expect(entry(id)).toBeDefined());

test.each([
  ['also writes a table that is read', 'half read'],
  ['feeds a table that is read, two steps on', 'far upstream'],
  ['writes what is read through a view', 'viewed'],
  ['is in a ring that something reads', 'ring'],
  ['writes to a path', 'exporter'],
  ['feeds a job that writes to a path', 'exported'],
  ['also writes a table outside the map', 'elsewhere'],
  ['reads a table from which it writes nothing', 'mailer'],
  ['reads its own output and writes nothing from it', 'checked'],
  ['feeds a notebook', 'byhand'],
  ['writes files that are read by their path', 'bypath'],
  ['writes a foreign table', 'foreign'],
  ['writes a new table', 'new'],
  ['ran once', 'once'],
  ['has stopped', 'stopped'],
  ['was deleted', 'deleted'],
  ['writes what a partial name may have meant', 'named'],
  ['writes a shared table', 'shared'],
  ['writes what is behind a shared view', 'behindshare'],
  ['writes a table that starts a job', 'trigger'],
  ['writes a read table in events that lack the workspace', 'unplaced'],
])('a job is no dead end if it %s', (_, id) => expect(entry(id)).toBeUndefined());

test('the dearest come first, and an unknown cost is null', () => {
  expect(DeadEnds.parse(report)).toEqual(report);
  expect(report.jobs.map(({ id, monthly_cost }) => `${id} ${monthly_cost}`)).toEqual([
    'second 100',
    'unread 10',
    ...['copied', 'external', 'first', 'monthly', 'ping', 'pong', 'staged', 'third'].map(
      (id) => `${id} null`,
    ),
  ]);
  expect(entry('second')).toMatchObject({ name: 'Cleaning', owner: 'al', tables: ['c.s.clean'] });
  expect(report.blind_spots.join(' ')).toMatch(/list prices.*VMs.*no cost for 8 jobs/);
});

test('each says why, and names the reads that were set aside', () => {
  expect(entry('unread').why).toMatch(
    /^It was seen to write only c\.s\.unread, last on .*\. That table has not been read in \d+ days\.$/,
  );
  expect(entry('first').why).toContain('except by job Cleaning, whose output nobody reads either');
  expect(entry('staged').why).toContain('except by this job itself');
  expect(entry('copied').why).toContain('except to make a one-off copy');
  expect(entry('external').why).toContain('nothing outside Databricks reads the files');
});

test('with under 30 days of use in sight nothing is a dead end, and the report says so', async () => {
  const { project } = await seeded(company().idle('c.s.t', 't').loaded('c.s.t'), {
    lineage_lookback_days: 20,
  });

  expect(await reportDeadEnds(await viewOf(project))).toEqual({
    jobs: [],
    blind_spots: [expect.stringContaining('30 days')],
  });
});
