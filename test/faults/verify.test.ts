import { expect, onTestFinished, test } from 'vitest';
import { createWorker, verify } from '../../src/embedding/index.js';
import { denial } from '../support/fake-warehouse.js';
import { run, start, startWorker } from '../support/processes.js';
import {
  COPIES,
  clonedEstate,
  comparingWarehouse,
  isScan,
  KEEPER,
} from '../support/row-comparisons.js';
import { until } from '../support/scratch.js';
import { useTemporal } from '../support/temporal.js';
import { serveWeb } from '../support/web.js';

const [ALPHA, BETA, GAMMA] = COPIES;
const GIB = 2 ** 30;
const temporal = useTemporal();

async function setUp(estate = undefined, topLevel = {}) {
  const parts = await comparingWarehouse(estate, topLevel, temporal.env);

  /** Answers each scan of a table with its fault, in one kind of call. */
  const onScanOf = (faults, call = 'ExecuteStatement') => {
    parts.warehouse.intercept = ({ method, statement }) =>
      method === call && isScan(statement.text)
        ? faults[`p.team.${/`team`\.`(\w+)`/.exec(statement.text)[1]}`]
        : undefined;
  };

  return { ...parts, onScanOf };
}

const resultsOf = (checks) => Object.fromEntries(checks.map((each) => [each.table, each.result]));

test('a denied or failing pair costs only itself, and is scanned once', async () => {
  const { project, onScanOf, scans } = await setUp();

  onScanOf({ [ALPHA]: denial(ALPHA), [BETA]: { sqlError: '[FAILED_READ_FILE] Lost.' } });
  const first = await run(project, 'verify');

  expect(resultsOf(first.json)).toEqual({
    [ALPHA]: 'unknown',
    [BETA]: 'unknown',
    [GAMMA]: 'identical',
  });
  expect(first.json.find(({ table }) => table === ALPHA).reason).toMatch(/Ask for SELECT/);
  expect([first.code, scans().length]).toEqual([3, 3]);

  onScanOf({ [GAMMA]: denial(GAMMA) });
  const second = await run(project, 'verify');
  expect([second.code, second.json.length]).toEqual([0, 2]);

  // A failure does not undo an answer that is still valid.
  expect((await run(project, 'verify', GAMMA)).json[0].result).toBe('unknown');
  expect(await project.json('verify')).toEqual([]);
});

test('a pair whose connection is always cut does not keep the later ones waiting', async () => {
  const { project, onScanOf } = await setUp(undefined, { retries: { attempts: 2 } });

  onScanOf({ [ALPHA]: { cut: true } });
  const { json } = await run(project, 'verify', ALPHA, BETA);

  expect(resultsOf(json)).toEqual({ [ALPHA]: 'unknown', [BETA]: 'identical' });
});

test('the budget bounds the scans, and counts a table of unknown size', async () => {
  const unsized = 'p.team.delta';
  const { project, scans } = await setUp(clonedEstate().copied(unsized, KEEPER));

  expect(await project.json('verify', '--dry-run')).toMatchObject({
    to_compare: 4,
    bytes: 70 * GIB,
    unknown_sizes: 1,
  });
  expect((await project.json('verify', unsized, '--dry-run', '--budget', '19GiB')).pairs).toEqual([
    { table: unsized, keeper: KEEPER, bytes: null, action: 'over budget', reason: null },
  ]);
  expect(scans()).toEqual([]);

  const bounded = await run(project, 'verify', '--budget', '45GiB');
  expect([bounded.code, bounded.json.length, scans().length]).toEqual([3, 2, 2]);
  expect(bounded.stderr).toMatch(/leaves out 2 more/);

  const named = await run(project, 'verify', ALPHA, '--budget', '1GiB');
  expect(named.json[0].reason).toMatch(/counts as 20.0 GiB/);
  expect(scans().length).toBe(2);

  for (const bad of [[KEEPER], ['p.team.nothing'], ['zz.zz.clock'], ['--budget', '5']])
    expect((await project.cli('verify', ...bad)).code).toBe(2);
});

test('a harvest runs beside it, a second one is skipped, and Ctrl-C loses only the pair in hand', async () => {
  const { project, onScanOf, scans } = await setUp();

  onScanOf({ [BETA]: { pending: true } }, 'GetOperationStatus');
  const first = start(project, 'verify', ...COPIES);
  await until('the second pair is being scanned', () => scans().length === 2);

  expect((await run(project, 'verify', GAMMA)).code).toBe(4);
  expect((await first.kill('SIGINT')).code).toBe(1);
  expect(scans()[1].isCancelled).toBe(true);

  onScanOf({ [GAMMA]: { pending: true } }, 'GetOperationStatus');
  const second = start(project, 'verify', ...COPIES, '--format', 'csv');
  await until('the third pair is being scanned', () => scans().length === 4);

  expect((await run(project, 'harvest')).code).toBe(0);
  onScanOf({});

  const { code, stdout } = await second.ended;
  expect([code, stdout.match(/,identical,/g).length, scans().length]).toEqual([0, 3, 4]);
});

test('the app starts it, and it goes on by itself when a killed worker is replaced', async () => {
  const { project, onScanOf, scans } = await setUp(undefined, { name: 'app' });
  const web = await serveWeb(project);

  expect(await web.post('/verify', {})).toMatchObject({
    status: 503,
    body: { error: expect.stringContaining('No worker') },
  });
  expect((await web.post('/verify', { tables: ['p.team.nothing'] })).status).toBe(404);
  expect((await web.post('/verify', { tables: [KEEPER] })).status).toBe(422);
  expect((await web.post('/verify', { budget: GIB })).status).toBe(409);
  expect((await (await serveWeb(project, { readOnly: true })).post('/verify', {})).status).toBe(
    403,
  );

  for (const query of [`table=${ALPHA}&table=${BETA}`, `table=${ALPHA},${BETA}`])
    expect(await web.get(`/verify/estimate?${query}`)).toMatchObject({ bytes: 40 * GIB });

  const worker = await startWorker(project);
  onScanOf({ [BETA]: { pending: true } }, 'GetOperationStatus');

  await until(
    'it starts',
    async () => (await web.post('/verify', { tables: COPIES })).status === 200,
  );
  expect((await web.post('/verify', {})).status).toBe(409);

  await until('the second pair is being scanned', () => scans().length === 2);
  expect(await web.get('/verify')).toMatchObject({ is_running: true, done: 1, total: 3 });

  await worker.kill();
  onScanOf({});
  await startWorker(project);
  await until(
    'it ends',
    async () => {
      const { is_running, done, error } = await web.get('/verify');

      return !is_running && done === 3 && error === null;
    },
    90_000,
  );

  expect(Object.values(resultsOf((await web.get('/verify')).results))).toEqual(
    Array(3).fill('identical'),
  );
  expect(scans().length).toBe(4);
});

test('a program can ask for it', async () => {
  const { project } = await setUp(undefined, { name: 'program' });
  const { home, env } = project;

  const worker = await createWorker({ config: project.configFile, home, env, log: { write() {} } });
  onTestFinished(() => worker.stop());

  expect(await verify({ name: 'program', home, env, budget: 40 * GIB })).toMatchObject({
    status: 'complete',
    counts: { identical: 2, unknown: 0 },
    over_budget: 1,
  });
  await expect(verify({ name: 'program', home, env, tables: [KEEPER] })).rejects.toThrow(
    /Name one/,
  );
});
