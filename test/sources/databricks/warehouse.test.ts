import { describe, expect, test } from 'vitest';
import { sampleEstate } from '../../../src/demo/sample-estate.js';
import {
  relation,
  SYSTEM_RELATIONS,
  sqlTypeOf,
} from '../../../src/sources/databricks/relations.js';
import { DAY, estateOf, numbered, RECENTLY, twinEstate } from '../../support/estates.js';
import {
  CLIENT,
  denial,
  FakeWarehouse,
  TOKEN,
  TOO_MUCH_DATA,
} from '../../support/fake-warehouse.js';
import { forFile } from '../../support/lifetime.js';
import { harvested, Project } from '../../support/project.js';
import { SYSTEM_COLUMNS } from '../../support/system-tables.js';
import { ONLY_LINEAGE, ONLY_TABLES, selectOne } from '../../support/warehouse-connection.js';

async function connected(estate, keys = {}) {
  const warehouse = await FakeWarehouse.start(estate);

  return { warehouse, project: new Project().useWarehouse(warehouse, keys) };
}

const onExecute = (faultFor) => (call) =>
  call.method === 'ExecuteStatement' ? faultFor(call.statement) : undefined;

test('every column that is read exists on Databricks, with that type', () => {
  for (const name of SYSTEM_RELATIONS) {
    const { systemName, columns } = relation(name);
    const families = { json: /^(struct|map)</, double: /^decimal\(/ };
    const types = Object.entries(columns).map(([column, type]) => [
      column,
      type in families ? expect.stringMatching(families[type]) : sqlTypeOf(type).toLowerCase(),
    ]);

    expect(SYSTEM_COLUMNS[systemName]).toMatchObject(Object.fromEntries(types));
  }
});

describe('a warehouse', () => {
  const exported = forFile(async () => {
    const { project, report } = await harvested(sampleEstate(RECENTLY).add('audit'));

    return { counts: report.counts, map: await project.map(), tables: await project.everyTable() };
  });

  test.each([{}, { snapshot_schema: 'admin.snapshot' }])(
    'stores what an export of the same rows does: %j',
    async (keys) => {
      const { project, warehouse } = await connected(sampleEstate(RECENTLY), {
        ...keys,
        sees_all_grants: true,
      });

      expect(await project.harvest()).toMatchObject({
        status: 'complete',
        counts: exported.counts,
        warnings: [],
      });
      expect(await project.map()).toEqual(exported.map);
      expect(await project.everyTable()).toEqual(exported.tables);

      expect(warehouse.statements.some(({ text }) => text.includes('system.'))).toBe(
        !keys.snapshot_schema,
      );
    },
  );
});

describe('the probe', () => {
  test.each([
    ['query.history', 'query_history', { sql: null, columns: [{ source: 'id', target: 'id' }] }],
    [
      'access.column_lineage',
      'column_lineage',
      { sql: expect.stringContaining('INSERT'), columns: [] },
    ],
  ])('lets a denial of system.%s cost only its own part', async (name, feature, edge) => {
    const { project, warehouse } = await connected(twinEstate(1), {
      ...ONLY_LINEAGE,
      include_usage_statistics: true,
    });
    warehouse.deny(`system.${name}`);

    const grant = `GRANT SELECT ON TABLE system.${name} TO \`harvester\`;`;

    const { status, warnings } = await project.harvest();

    expect(status).toBe('complete');
    expect(warnings.map(({ step }) => step)).toEqual(
      feature === 'query_history' ? ['streamLineage', 'readUsage'] : ['streamLineage'],
    );
    expect(warnings[0].message).toContain(grant);
    expect(await project.json('lineage')).toMatchObject([edge]);
    expect(await project.json('doctor')).toContainEqual(
      expect.objectContaining({
        check: feature,
        status: 'warning',
        cure: expect.stringContaining(grant),
      }),
    );
  });

  test('leaves earlier SQL in place when history is denied later', async () => {
    const { project, warehouse } = await connected(twinEstate(1), ONLY_LINEAGE);
    await project.harvest();

    warehouse.deny('system.query.history');
    await project.harvest();

    expect((await project.json('lineage'))[0].sql).toContain('INSERT');
    expect((await project.cli('lineage')).stderr).toContain(
      'Could not read the SQL of edges (last good read',
    );
  });

  test('reads a column that an older deployment lacks as NULL, and says so', async () => {
    const { project, warehouse } = await connected(twinEstate(1), {
      ...ONLY_LINEAGE,
      include_usage_statistics: true,
    });

    for (const column of ['direct_access', 'event_time'])
      await warehouse.alter(`ALTER TABLE sys_table_lineage DROP ${column}`);
    await warehouse.alter('ALTER TABLE sys_query_history DROP start_time');

    expect((await project.harvest()).warnings.map(({ message }) => message)).toEqual([
      'system.access.table_lineage lacks event_time, direct_access, read as NULL.',
      'system.query.history lacks start_time, read as NULL.',
    ]);
    expect(await project.json('lineage')).toMatchObject([
      { sql: expect.stringContaining('INSERT') },
    ]);
  });

  test('takes a snapshot without tags for one that offers none', async () => {
    const { project, warehouse } = await connected(twinEstate(1), {
      ...ONLY_TABLES,
      include_tags: true,
      snapshot_schema: 'admin.snapshot',
    });
    await warehouse.alter('DROP TABLE sys_table_tags');

    expect(await project.harvest()).toMatchObject({
      status: 'complete',
      not_provided: [{ feature: 'table_tags' }],
    });
  });
});

describe('"returned too much data"', () => {
  const tables = [...numbered('c.big.t', 9), 'c.a.t', 'c.b.t', 'c.z.t'];

  test('splits a catalog into schemas, and a schema into tables', async () => {
    const { project, warehouse } = await connected(estateOf(...tables), ONLY_TABLES);

    warehouse.intercept = onExecute(({ kind, values }) => {
      const namedTables = values.filter((value) => /^t\d/.test(value)).length;
      const isNarrow = values.includes('big')
        ? namedTables > 0 && namedTables <= 3
        : values.length > 1;

      return kind === 'tables' && !isNarrow ? TOO_MUCH_DATA : undefined;
    });

    expect(await project.harvest()).toMatchObject({
      status: 'complete',
      counts: { tables: 12, columns: 36 },
    });

    const asked = warehouse.reads('tables').map(({ values }) => values.join());
    expect(new Set(asked).size).toBe(asked.length);
  });

  test('splits lineage into days', async () => {
    const estate = estateOf('c.s.a', 'c.s.b')
      .event('c.s.a', 'c.s.b', { at: RECENTLY - 6 * DAY, columns: [['id', 'id']], sql: 'old' })
      .event('c.s.a', 'c.s.b', { columns: [['note', 'note']], sql: 'new' });
    const { project, warehouse } = await connected(estate, {
      ...ONLY_LINEAGE,
      lineage_lookback_days: 7,
    });

    warehouse.intercept = onExecute(({ kind, values }) =>
      kind === 'edges' && values.filter((value) => /^[\d-]{10}$/.test(value)).length > 1
        ? TOO_MUCH_DATA
        : undefined,
    );

    expect((await project.harvest()).status).toBe('complete');
    expect(await project.json('lineage')).toMatchObject([
      { sql: 'new', columns: [{ source: 'id' }, { source: 'note' }] },
    ]);
  });

  test('that no split cures leaves the catalog unread', async () => {
    const { project, warehouse } = await connected(
      estateOf('c.s.a', 'c.s.b', 'd.s.t'),
      ONLY_TABLES,
    );
    warehouse.intercept = onExecute(({ kind, values }) =>
      kind === 'tables' && values[0] === 'c' ? TOO_MUCH_DATA : undefined,
    );

    expect(await project.harvest()).toMatchObject({
      status: 'partial',
      unread: [{ catalog: 'c' }],
      counts: { tables: 1 },
    });
  });
});

describe('signing in', () => {
  const servicePrincipal = { token: undefined, ...CLIENT };

  test('as a service principal takes one token for the whole run', async () => {
    const { project, warehouse } = await connected(twinEstate(1), {
      ...ONLY_LINEAGE,
      ...servicePrincipal,
    });

    expect((await project.harvest()).status).toBe('complete');
    expect(warehouse.tokensIssued).toBe(1);
  });

  test.each([
    [{ token: 'dapi-wrong' }, /refused the credential \(HTTP 403\).*CAN USE/],
    [
      { ...servicePrincipal, client_secret: 'wrong-secret' },
      /refused the service principal .*Check client_id and client_secret/,
    ],
    [{ warehouse_id: 'other' }, /has no warehouse other.*Check warehouse_id/],
    [{ ca_certificate_path: undefined }, /not trusted.*ca_certificate_path/],
  ])('with %j fails with the cause and the cure', async (keys, message) => {
    const { project } = await connected(twinEstate(1), keys);

    await expect(selectOne(project)).rejects.toThrow(message);
    expect(await project.cli('doctor')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(new RegExp(message, 's')),
    });
  });

  test('again, with a mended credential, picks the failed run up', async () => {
    const { project, warehouse } = await connected(twinEstate(1), {
      ...ONLY_TABLES,
      token: 'dapi-wrong',
    });

    expect((await project.harvest()).error).toMatch(/refused the credential/);
    expect(await project.useWarehouse(warehouse, ONLY_TABLES).harvest()).toMatchObject({
      run: 1,
      status: 'complete',
      resumed: true,
    });
  });

  test('never leaves the token in a message that the service echoed it in', async () => {
    const { project, warehouse } = await connected(twinEstate(1), ONLY_LINEAGE);
    warehouse.intercept = onExecute(({ kind }) =>
      kind === 'edges' ? denial(`x' with Bearer ${TOKEN} '`) : undefined,
    );

    const { warnings } = await project.harvest();

    expect(warnings[0].message).toContain('Bearer [redacted]');
    expect(JSON.stringify(warnings)).not.toContain(TOKEN);
  });
});
