import { raw } from 'sql-template-tag';
import { describe, expect, test } from 'vitest';
import { collect } from '../../../src/model/collections.js';
import { estateOf } from '../../support/estates.js';
import { FakeWarehouse } from '../../support/fake-warehouse.js';
import { Project } from '../../support/project.js';
import { ResultLinks } from '../../support/result-links.js';
import { until } from '../../support/scratch.js';
import { Types } from '../../support/thrift-messages.js';
import { skipDriverBackoff, workerOf } from '../../support/warehouse-connection.js';

const NUMBERS = raw('SELECT range AS n FROM range(22) ORDER BY n');
const EVERY_NUMBER = Array.from({ length: 22 }, (_, n) => ({ n }));

const rowsOf = async (connection, query = NUMBERS) =>
  (await collect(connection.query(query))).flat();

describe('CloudFetch', () => {
  async function linked() {
    const warehouse = await FakeWarehouse.start(estateOf('a.b.c'));
    const links = await ResultLinks.start(warehouse);
    const project = new Project({ NODE_EXTRA_CA_CERTS: links.caPath });

    skipDriverBackoff();
    project.useWarehouse(warehouse, { page_size: 3 });

    return { warehouse, links, project };
  }

  test('links that work are used', async () => {
    const { project, links, warehouse } = await linked();

    expect(await rowsOf(workerOf(project)())).toEqual(EVERY_NUMBER);
    expect([links.downloads, warehouse.statements.length]).toEqual([6, 1]);
  });

  test.each([
    [0, { http: 403 }, 'HTTP 403'],
    [4, { http: 403 }, 'HTTP 403'],
    [3, { expired: true }, 'a link had expired'],
    [5, { cut: true }, 'ECONNRESET'],
    [3, { page: '<html>This site is blocked by your administrator.</html>' }, 'no readable file'],
    [3, { page: '' }, 'no readable file'],
  ])('file %i with %j: each row comes once, and links are given up', async (at, fault, reason) => {
    const { project, links, warehouse } = await linked();
    const [connect, notes] = [workerOf(project), []];
    const noted = async ({ message }) => notes.push(message);

    links.faultOf = (index) => (index === at ? fault : undefined);

    expect(await rowsOf(connect({ noted }))).toEqual(EVERY_NUMBER);
    expect(await rowsOf(connect({ noted }))).toEqual(EVERY_NUMBER);

    expect(warehouse.statements.map(({ mayLink }) => mayLink)).toEqual([true, false, false]);
    expect(notes).toEqual([expect.stringContaining(reason)]);
  });

  test('a reply that lacks its links loses no row', async () => {
    const { project, links, warehouse } = await linked();

    warehouse.intercept = (call) =>
      call.method === 'FetchResults' && call.statement.mayLink && call.statement.served > 8
        ? { reply: {} }
        : links.intercept(call);

    expect(await rowsOf(workerOf(project)())).toEqual(EVERY_NUMBER);
  });

  test('a result that has changed meanwhile is not spliced', async () => {
    const { project, links } = await linked();
    links.faultOf = (index) => (index === 4 ? { http: 403 } : undefined);

    await expect(
      rowsOf(workerOf(project)(), raw('SELECT uuid()::VARCHAR AS id FROM range(22)')),
    ).rejects.toMatchObject({ kind: 'transient', message: expect.stringContaining('checkpoint') });
  });

  test("a fault of the warehouse's own is not put down to the links", async () => {
    const { project, links, warehouse } = await linked();
    const connect = workerOf(project);

    for (const fault of [{ cut: true }, { http: 503 }, { statusError: 'Invalid handle' }]) {
      warehouse.intercept = (call) =>
        call.method === 'FetchResults' ? fault : links.intercept(call);

      await expect(rowsOf(connect())).rejects.toThrow();
    }

    expect(warehouse.statements.map(({ mayLink }) => mayLink)).toEqual([true, true, true]);
  });
});

async function withKeys(keys) {
  const warehouse = await FakeWarehouse.start(estateOf('a.b.c'));

  return { warehouse, connect: workerOf(new Project().useWarehouse(warehouse, keys)) };
}

test.each([
  ['lakemap', { pending: true }],
  ['the warehouse', { reply: { operationState: Types.TOperationState.TIMEDOUT_STATE } }],
])('a statement that %s finds too slow is cancelled, and the key named', async (_, status) => {
  const { warehouse, connect } = await withKeys({ statement_timeout_seconds: 1 });
  const sessions = [];

  warehouse.intercept = ({ method, request }) => {
    if (method === 'OpenSession') sessions.push(request.configuration);

    return method === 'GetOperationStatus' ? status : undefined;
  };

  await expect(rowsOf(connect())).rejects.toThrow(/more than 1 s.*statement_timeout_seconds/);
  expect(sessions).toEqual([{ STATEMENT_TIMEOUT: '1' }]);
  expect(warehouse.statements[0].isCancelled).toBe(true);
});

describe('a result', () => {
  test('that is small comes with the first reply, as compressed Arrow where links are off', async () => {
    const { warehouse, connect } = await withKeys({ use_cloud_fetch: false });
    const requests = [];

    warehouse.intercept = ({ request }) => void requests.push(request);

    expect(await rowsOf(connect())).toEqual(EVERY_NUMBER);
    expect(warehouse.statements).toMatchObject([{ isArrow: true, isCompressed: true }]);
    expect(requests.filter(({ operationHandle }) => operationHandle)).toEqual([]);
  });

  test.each([
    ['first rows', ({ method }) => method === 'FetchResults'],
    ['later rows', ({ method, statement }) => method === 'FetchResults' && statement.served > 0],
    ['columns', ({ method }) => method === 'GetResultSetMetadata'],
  ])('whose %s are left out of a reply is not taken for a short one', async (_, isSpoilt) => {
    const { warehouse, connect } = await withKeys({ page_size: 5 });
    const reply = { resultFormat: Types.TSparkRowSetType.ARROW_BASED_SET };

    warehouse.intercept = (call) => (isSpoilt(call) ? { reply } : undefined);

    await expect(rowsOf(connect())).rejects.toThrow(/came without its/);
  });

  test('that is cancelled before the first reply is cancelled on the warehouse too', async () => {
    const { warehouse, connect } = await withKeys({});
    const stop = new AbortController();

    warehouse.intercept = ({ method }) => {
      if (method === 'ExecuteStatement') stop.abort(new Error('Cancelled'));

      return { pending: true };
    };

    await expect(rowsOf(connect({ signal: stop.signal }))).rejects.toThrow('Cancelled');
    expect(warehouse.statements).toMatchObject([{ isCancelled: true }]);
  });
});

describe('warehouse_concurrency', () => {
  test('holds statements back, which show life meanwhile and can be cancelled', async () => {
    const { warehouse, connect } = await withKeys({ warehouse_concurrency: 2 });
    const stop = new AbortController();
    let beats = 0;

    warehouse.intercept = () => ({ pending: true });

    const reads = [{}, {}].map((hooks) => rowsOf(connect(hooks)));
    const cancelled = rowsOf(connect({ signal: stop.signal }));
    reads.push(rowsOf(connect({ alive: () => beats++ })), rowsOf(connect()));

    await until('a waiting read beats', () => beats > 0 && warehouse.statements.length >= 2);
    stop.abort(new Error('Cancelled'));

    await expect(cancelled).rejects.toThrow('Cancelled');
    expect(warehouse.statements).toHaveLength(2);

    warehouse.intercept = () => undefined;
    expect(await Promise.all(reads)).toEqual(Array(4).fill(EVERY_NUMBER));
  });

  test('of one lets a reader fail, and run a statement while it reads another', async () => {
    const { connect } = await withKeys({ warehouse_concurrency: 1, page_size: 11 });
    const connection = connect();
    const inner = [];

    await expect(rowsOf(connection, raw('SELECT FROM'))).rejects.toThrow(/PARSE_SYNTAX_ERROR/);
    for await (const _ of connection.query(NUMBERS)) inner.push(await rowsOf(connection));

    expect(inner.slice(0, 2)).toEqual([EVERY_NUMBER, EVERY_NUMBER]);
  });
});
