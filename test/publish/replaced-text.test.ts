import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY, estateOf, RECENTLY } from '../support/estates.js';
import { FakeAws, glueTable } from '../support/fake-aws.js';
import { Project } from '../support/project.js';
import { SERVER_KINDS, SERVERS } from '../support/sinks.js';

const SECRET = 'marker-7f3a';

/** Double quotes put a literal into the id of DataHub's query. The two writes differ in nothing else. */
function estateWithLiterals() {
  const write = (value) => `INSERT INTO c.s.t SELECT * FROM IDENTIFIER(:x) WHERE note = "${value}"`;

  return estateOf('c.s.a', 'c.s.b', 'c.s.t')
    .table('c.s.v', ['id bigint'], { view: `SELECT id FROM c.s.a WHERE note = '${SECRET}'` })
    .event('c.s.a', 'c.s.t', { sql: write(`${SECRET}-a`) })
    .event('c.s.b', 'c.s.t', { sql: write(`${SECRET}-b`) })
    .statement(`SELECT id FROM c.s.a WHERE note = '${SECRET}'`);
}

const reading = (column, at) => estateOf('c.s.a').statement(`SELECT ${column} FROM c.s.a`, { at });

/** A recipe, which retracts nothing. */
async function publishWith(project, sink, keys, estate = undefined) {
  project.configure({ source: { type: 'export', config: { path: 'export', ...keys } }, sink });
  await project.seed(estate);

  return project.publish();
}

/** The first release did not note how an entry's text was masked. */
async function asFirstReleaseWroteIt(project) {
  const { db } = await project.store();

  for (const { id, body } of await db.selectFrom('ledger').selectAll().execute()) {
    const older = JSON.stringify({ ...JSON.parse(body), masking: undefined });

    await db.updateTable('ledger').set({ body: older }).where('id', '=', id).execute();
  }
}

/** One server of each kind. `publish` harvests once, and sends that to each with a recipe. */
async function allServers(kinds = SERVER_KINDS) {
  const servers = await Promise.all(
    kinds.map(async (kind) => ({ kind, ...(await SERVERS[kind]()) })),
  );
  const project = new Project();

  const configure = (keys, sink) =>
    project.configure({ source: { type: 'export', config: { path: 'export', ...keys } }, sink });

  const publishAgain = async (keys) => {
    const reports = [];
    for (const { sink } of servers) reports.push(await configure(keys, sink).publish());

    return reports;
  };

  const publish = async (keys, estate = undefined) => {
    await configure(keys, servers[0].sink).seed(estate);

    return publishAgain(keys);
  };

  return { servers, project, publish, publishAgain };
}

test('no server holds a literal once a publish has followed masking, whoever wrote the ledger', async () => {
  const { servers, project, publish, publishAgain } = await allServers();

  await publish({ mask_sql_literals: false }, estateWithLiterals());
  await asFirstReleaseWroteIt(project);
  for (const { kind, text } of servers) expect(text(), kind).toContain(SECRET);

  expect(await publish({ mask_sql_literals: true })).toMatchObject(
    servers.map(() => ({ status: 'complete', refused: 0 })),
  );

  for (const { kind, text, tables } of servers) {
    expect(text(), kind).not.toContain(SECRET);
    expect(text(), kind).toContain('INSERT INTO c.s.t');
    expect(tables(), kind).toEqual(['a', 'b', 't', 'v']);
  }

  expect(await publishAgain({ mask_sql_literals: true })).toMatchObject(
    servers.map(() => ({ sent: 0, retracted: 0 })),
  );
});

test('each server loses the statements that the map no longer has, when no SQL is to be stored', async () => {
  const { servers, publish } = await allServers();

  await publish({ mask_sql_literals: false }, estateWithLiterals());
  await publish({ store_sql: false, include_table_lineage: false });

  for (const { kind, text } of servers) expect(text(), kind).not.toContain(SECRET);
});

test.each([
  ['is no longer in the map', (estate) => estate],
  ['now has only a write', (estate) => estate.statement('TRUNCATE TABLE c.s.a')],
])("DataHub loses a table's top queries, but not its counts, on a day that %s", async (_, more) => {
  const { sink, text, fake } = await SERVERS.DataHub();
  const project = new Project();

  // Only lineage ties this statement to the table that it reads.
  const sql = `INSERT INTO c.s.t SELECT * FROM IDENTIFIER(:x) WHERE note = '${SECRET}'`;
  const estate = more(estateOf('c.s.a', 'c.s.t').event('c.s.a', 'c.s.t', { sql }));

  const publish = async (keys) => {
    const config = {
      path: 'export',
      stateful_ingestion: { remove_stale_metadata: false },
      ...keys,
    };

    project.configure({ sources: [{ name: 'lake', type: 'export', config }], sinks: [sink] });
    await project.seed(estate);

    return project.publish();
  };
  const usage = () =>
    fake.rows(
      'urn:li:dataset:(urn:li:dataPlatform:databricks,c.s.a,PROD)',
      'datasetUsageStatistics',
    );

  await publish({ mask_sql_literals: false });
  expect(usage()).toMatchObject([{ totalSqlQueries: 1, topSqlQueries: [sql] }]);

  await publish({ store_sql: false, include_table_lineage: false });
  expect(usage()).toMatchObject([{ totalSqlQueries: 1, topSqlQueries: [] }]);
  expect(text()).not.toContain(SECRET);
});

test('a query that only ages out keeps its text in DataHub', async () => {
  const { sink, text } = await SERVERS.DataHub();
  const project = new Project();

  await publishWith(project, sink, {}, reading('amount', RECENTLY - 100 * DAY));
  await publishWith(project, sink, {}, reading('note', RECENTLY));

  const queries = Object.values(JSON.parse(text()).aspects).flatMap(
    ({ queryProperties }) => queryProperties?.statement.value ?? [],
  );

  expect(queries).toEqual(['SELECT amount FROM c.s.a', 'SELECT note FROM c.s.a']);
});

test('a query that aged out with its literals is erased when masking begins', async () => {
  const { servers, publish } = await allServers(['DataHub', 'OpenMetadata']);
  const whole = { mask_sql_literals: false, include_top_n_queries: false };

  await publish(whole, reading(`'${SECRET}'`, RECENTLY - 100 * DAY));
  await publish(whole, reading('note', RECENTLY));
  for (const { kind, text } of servers) expect(text(), kind).toContain(SECRET);

  await publish({});
  for (const { kind, text } of servers) expect(text(), kind).not.toContain(SECRET);
});

test("a file for DataHub blanks the queries that it held under their literals' ids", async () => {
  const sink = { type: 'file', config: { filename: 'out.json' } };
  const project = new Project();
  const loaded = new Map();

  for (const mask_sql_literals of [false, true]) {
    await publishWith(project, sink, { mask_sql_literals }, estateWithLiterals());

    for (const each of JSON.parse(readFileSync(join(project.folder, 'out.json'), 'utf8')))
      loaded.set(`${each.entityUrn} ${each.aspectName}`, each.aspect);
  }

  expect(JSON.stringify([...loaded])).not.toContain(SECRET);
});

test("a view's text, expressions and properties leave DataHub, also those of a view that was dropped", async () => {
  const [aws, { sink, text }] = [await FakeAws.start(), await SERVERS.DataHub()];
  const project = new Project();

  const view = (name) => ({
    ...glueTable(name, ['id string']),
    TableType: 'VIRTUAL_VIEW',
    Parameters: name === 'dropped' ? { filter: `note = '${SECRET}'` } : {},
    ViewOriginalText: `SELECT concat(id, '${SECRET}') AS id FROM sales.orders`,
  });

  const publish = async (mask_sql_literals, ...views) => {
    aws.database('sales', [glueTable('orders', ['id string']), ...views.map(view)]);
    await project.useGlue(aws, { mask_sql_literals }, { sinks: [sink] }).harvest();
    await project.publish();
  };

  await publish(false, 'kept', 'dropped');
  await publish(false, 'kept');
  expect(text()).toContain(`SQL: concat(id, '${SECRET}')`);

  await publish(true, 'kept');
  expect(text()).not.toContain(SECRET);
});

test.each([
  ['has no literal', 'SELECT id FROM c.s.a', {}],
  ['may keep its literals', "SELECT id FROM c.s.a WHERE note = 'x'", { mask_sql_literals: false }],
])('an upgrade deletes from OpenMetadata no old query that %s', async (_, sql, keys) => {
  const { sink, text } = await SERVERS.OpenMetadata();
  const project = new Project();

  const past = estateOf('c.s.a').statement(sql, { at: RECENTLY - 100 * DAY });
  await publishWith(project, sink, { mask_sql_literals: false }, past);
  await asFirstReleaseWroteIt(project);
  await publishWith(project, sink, keys, estateOf('c.s.a').statement('TABLE c.s.a'));

  expect(text()).toContain(sql);
});
