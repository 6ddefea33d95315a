import { describe, expect, test } from 'vitest';
import { twinEstate } from '../support/estates.js';
import { FakeWarehouse } from '../support/fake-warehouse.js';
import { Project } from '../support/project.js';
import { ONLY_LINEAGE, ONLY_TABLES, skipDriverBackoff } from '../support/warehouse-connection.js';

const LAST = { isLastAttempt: true };

const STORAGE_DENIED = {
  sqlError: 'com.amazonaws.services.s3.model.AmazonS3Exception: Forbidden; Status Code: 403',
};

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

describe('the probe', () => {
  const readsStorage = (name) => (statement) =>
    statement.text.includes(name) && !statement.text.endsWith('WHERE 1=0');

  test.each([{}, { snapshot_schema: 'admin.snapshot' }])(
    'finds a table whose storage is out of reach, which then costs only its own part: %j',
    async (keys) => {
      const { warehouse, project } = await connected(twinEstate(1), keys);
      warehouse.intercept = failing(readsStorage('column_lineage'), STORAGE_DENIED);

      const { warnings } = await project.harvest(undefined, LAST);

      expect(warnings).toMatchObject([{ message: expect.stringMatching(/Forbidden.*storage/) }]);
      expect(await project.json('lineage')).toMatchObject([{ columns: [] }]);
      expect(await project.json('doctor')).toContainEqual(
        expect.objectContaining({ check: 'column_lineage', status: 'warning' }),
      );
    },
  );

  test('reads a row of a table that lacks a column too', async () => {
    const { warehouse, project } = await connected(twinEstate(1));
    await warehouse.alter('ALTER TABLE sys_column_lineage DROP direct_access');

    warehouse.intercept = failing(
      (statement) =>
        readsStorage('column_lineage')(statement) && !/, direct_access,/.test(statement.text),
      STORAGE_DENIED,
    );
    await project.harvest(undefined, LAST);

    expect(await project.json('lineage')).toMatchObject([{ columns: [] }]);
  });
});

describe('a read that keeps failing while the warehouse answers', () => {
  const estate = () => twinEstate(1).primaryKey('east.s0.t00000', 'id');

  test('is unread, whichever feature it is for, and removes nothing', async () => {
    const { warehouse, project } = await connected(estate(), {
      include_table_constraints: true,
      include_usage_statistics: true,
    });
    await project.harvest();
    const before = [await project.map(), await project.json('show', 'east.s0.t00000')];

    warehouse.intercept = failing(
      ({ kind, text, values }) =>
        ['edges', 'usage'].includes(kind) ||
        (kind === 'tables' && values.includes('west')) ||
        (text.includes('key_columns') && values.includes('east')),
      STORAGE_DENIED,
    );
    const { status, unread } = await project.harvest(undefined, LAST);

    expect(status).toBe('partial');
    expect(unread.map(({ catalog, feature }) => [catalog, feature])).toEqual(
      expect.arrayContaining([
        [null, 'table_lineage'],
        ['east', 'keys'],
        ['west', 'tables'],
      ]),
    );
    expect(await project.map()).toEqual(before[0]);
    expect((await project.json('show', 'east.s0.t00000')).primary_key).toEqual(
      before[1].primary_key,
    );
  });

  test('is never taken for a table that does not exist', async () => {
    const { warehouse, project } = await connected(estate(), {
      ...ONLY_TABLES,
      include_table_constraints: true,
    });
    warehouse.intercept = failing(({ text }) => text.includes('.table_constraints'), { http: 500 });

    expect(await project.harvest(undefined, LAST)).toMatchObject({
      status: 'partial',
      unread: [{ feature: 'keys' }],
      not_provided: [],
    });
  });

  test('costs only the Hive metastore, if that goes down in mid-run', async () => {
    const { warehouse, project } = await connected(estate(), {
      ...ONLY_TABLES,
      include_hive_metastore: true,
    });
    warehouse.hive.table('legacy.orders', ['id int']);
    await project.harvest();

    warehouse.intercept = ({ statement }) => {
      if (statement?.text.includes('`orders`')) warehouse.hive.faults.set('', STORAGE_DENIED);
    };

    expect(await project.harvest(undefined, LAST)).toMatchObject({
      status: 'partial',
      unread: [{ catalog: 'hive_metastore' }],
      counts: { tables: 3 },
    });
  });

  test('is not given up on while it has tries left, nor in an outage', async () => {
    const { warehouse, project } = await connected(estate());

    warehouse.intercept = failing(({ kind }) => kind === 'edges', STORAGE_DENIED);
    expect((await project.harvest()).status).toBe('failed');

    warehouse.intercept = failing(() => true, STORAGE_DENIED);
    expect((await project.harvest(undefined, LAST)).status).toBe('failed');
  });
});
