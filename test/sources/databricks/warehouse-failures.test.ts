import { describe, expect, test } from 'vitest';
import { DAY, estateOf, RECENTLY, twinEstate } from '../../support/estates.js';
import { FakeWarehouse, TOKEN } from '../../support/fake-warehouse.js';
import { Project } from '../../support/project.js';
import { Types } from '../../support/thrift-messages.js';
import { ONLY_LINEAGE, selectOne, skipDriverBackoff } from '../../support/warehouse-connection.js';

const TIMED_OUT = { reply: { operationState: Types.TOperationState.TIMEDOUT_STATE } };

async function connected(estate, keys = {}) {
  const warehouse = await FakeWarehouse.start(estate);
  skipDriverBackoff();

  return {
    warehouse,
    project: new Project().useWarehouse(warehouse, { ...ONLY_LINEAGE, ...keys }),
  };
}

const failing =
  (isChosen, fault, when = 'ExecuteStatement') =>
  (call) =>
    call.method === when && isChosen(call.statement) ? fault : undefined;

describe('a statement that times out', () => {
  const timingOut = (isChosen) => failing(isChosen, TIMED_OUT, 'GetOperationStatus');
  const daysOf = ({ values }) => values.filter((value) => /^[\d-]{10}$/.test(value));

  test('is narrowed, and never sent again as it was', async () => {
    const estate = estateOf('c.s.a', 'c.t.b')
      .event('c.s.a', 'c.t.b', { at: RECENTLY - 2 * DAY, columns: [['id', 'id']] })
      .event('c.s.a', 'c.t.b', { columns: [['note', 'note']] });
    const { warehouse, project } = await connected(estate, { lineage_lookback_days: 3 });

    warehouse.intercept = timingOut(
      (statement) =>
        (statement.kind === 'tables' && statement.values.length === 1) ||
        (statement.kind === 'edges' && daysOf(statement).length > 1),
    );

    expect(await project.harvest()).toMatchObject({
      status: 'complete',
      counts: { tables: 2, column_edges: 2 },
    });

    const asked = [...warehouse.reads('tables'), ...warehouse.reads('edges')];
    expect(new Set(asked.map(({ values }) => values.join())).size).toBe(asked.length);
  });

  test('however narrow it is, is given up on without trying every piece', async () => {
    const { warehouse, project } = await connected(twinEstate(1), { lineage_lookback_days: 90 });
    warehouse.intercept = timingOut(({ kind }) => kind === 'edges');

    expect(await project.harvest()).toMatchObject({
      status: 'partial',
      unread: [{ feature: 'table_lineage' }],
      warnings: [{ message: expect.stringContaining('statement_timeout_seconds') }],
    });
    expect(warehouse.reads('edges').length).toBeLessThanOrEqual(8);
  });

  test('because nothing runs at all is left whole, to be tried again', async () => {
    const { warehouse, project } = await connected(twinEstate(1));
    warehouse.intercept = timingOut(() => warehouse.reads('edges').length > 0);

    expect((await project.harvest()).status).toBe('failed');
    expect(warehouse.reads('edges')).toHaveLength(1);
  });
});

test.each([
  'x-thriftserver-error-message',
  'x-databricks-error-or-redirect-message',
  'x-databricks-reason-phrase',
])('a refused request quotes %s, without the credential', async (header) => {
  const { warehouse, project } = await connected(estateOf('c.s.t'));
  warehouse.intercept = () => ({
    http: 400,
    headers: { 'x-databricks-reason-phrase': 'Bad request', [header]: `No budget for ${TOKEN}` },
  });

  const error = await selectOne(project).catch(({ message }) => message);

  expect(error).toContain('HTTP 400');
  expect(error).toContain('No budget for [redacted]');
  expect(error).not.toContain('workspace_url');
});
