import { expect, test } from 'vitest';
import { COLUMNS, DAY, estateOf, numbered, RECENTLY } from '../../support/estates.js';
import { mappingsOf, S, withOpenMetadata } from '../../support/openmetadata.js';

const A_TO_B = `${S}.a -> ${S}.b`;

const flowing = (columns, more = {}) =>
  estateOf('c.s.a', 'c.s.b').event('c.s.a', 'c.s.b', { columns, ...more });

test('an edge reported by name and by path, at either end, is sent once with everything', async () => {
  const { server, publish } = await withOpenMetadata({ include_containers: false });
  const sql = 'INSERT INTO c.s.b SELECT id, amount FROM c.s.a';

  await publish(
    estateOf()
      .table('c.s.a', COLUMNS, { path: 's3://lake/a' })
      .table('c.s.b', COLUMNS, { path: 's3://lake/b' })
      .event('c.s.a', 'c.s.b', { sql, columns: [['ID', 'id']] })
      .event('s3a://lake/a/', 'c.s.b', { columns: [['amount', 'amount']] })
      .event('c.s.a', 's3://lake/b', { columns: [['note', 'note']] })
      .event('c.s.a', 'c.s.b', { columns: [['dropped', 'id']] })
      .event('s3://lake/b', 'c.s.b'),
  );

  expect(server.callsLike(/^PUT \/lineage/)).toHaveLength(1);
  expect(server.lineage[A_TO_B]).toMatchObject({ source: 'QueryLineage', sqlQuery: sql });
  expect(mappingsOf(server.lineage[A_TO_B])).toEqual(['amount>amount', 'id>id', 'note>note']);
});

test('only the tables that edges name are looked up, each once, and a target is read back once', async () => {
  const { server, publish } = await withOpenMetadata();
  const [sources, targets] = [numbered('c.s.from', 6), numbered('c.s.to', 3)];
  const tables = () => estateOf(...sources, ...targets, ...numbered('c.s.idle', 20));

  await publish(tables());

  const estate = tables();
  for (const target of targets)
    for (const source of [...sources, 'c.s.dropped']) estate.event(source, target);

  expect(await publish(estate)).toMatchObject({
    sent: 18,
    warnings: [],
    left_out: [{ message: expect.stringMatching(/^3 edges left waiting/) }],
  });
  expect(server.callsLike(/^GET \/tables/)).toHaveLength(10);
  expect(server.callsLike(/^GET \/lineage\/table/)).toHaveLength(3);
  expect(server.callsLike(/getLineageEdge/)).toHaveLength(1);
  expect(server.callsLike(/^PUT \/lineage/)).toHaveLength(18);
});

test('in a service that lakemap has just made, no edge is read before it is written', async () => {
  const { server, publish } = await withOpenMetadata();
  await publish(flowing([]));

  expect(Object.keys(server.lineage)).toEqual([A_TO_B]);
  expect(server.callsLike(/\/lineage/).map(({ method }) => method)).toEqual(['PUT', 'GET']);
});

test("an edge from another connector's table waits for it, and takes its spelling", async () => {
  const { server, publish } = await withOpenMetadata();
  const estate = () => estateOf('c.s.b').event('C.S.A', 'c.s.b', { columns: [['key', 'id']] });

  await publish(estate());

  expect(await publish()).toMatchObject({ left_out: [{ code: 'absent_on_server' }] });
  expect([server.lineage, server.calls]).toEqual([{}, []]);

  server.put('tables', {
    name: 'a',
    databaseSchema: S,
    columns: [{ name: 'Key', dataType: 'INT' }],
  });
  await publish(estate());

  expect(mappingsOf(server.lineage[A_TO_B])).toEqual(['Key>id']);
});

test('a mapping to a new column follows once its table is accepted', async () => {
  const { server, publish } = await withOpenMetadata();
  await publish(estateOf('c.s.a', 'c.s.b'));

  server.refuses = ({ name }) => name === 'b' && 'Not now.';
  await publish(
    estateOf('c.s.a')
      .table('c.s.b', [...COLUMNS, 'added int'])
      .event('c.s.a', 'c.s.b', { columns: [['id', 'added']] }),
  );

  server.refuses = () => undefined;
  await publish();

  expect(mappingsOf(server.lineage[A_TO_B])).toEqual(['id>added']);
});

test('a look-up that fails is not taken for a miss', async () => {
  const { server, publish } = await withOpenMetadata();
  server.intercept = ({ method, path }) => method === 'GET' && path.startsWith('/tables') && 503;

  expect(await publish(flowing([]))).toMatchObject({ status: 'failed', left_out: [] });

  server.intercept = () => undefined;
  await publish();

  expect(Object.keys(server.lineage)).toEqual([A_TO_B]);
});

test("lakemap takes back its own mappings, SQL and edges, and leaves people's", async () => {
  const { server, project, publish } = await withOpenMetadata();
  const estate = (columns, at) =>
    flowing(columns, { at, sql: 'INSERT INTO c.s.b TABLE c.s.a' })
      .table('c.s.other', COLUMNS)
      .event('c.s.other', 'c.s.b', { at });

  await publish(estate([['id', 'id']], RECENTLY - 200 * DAY));
  server.lineage[A_TO_B].columnsLineage[0].fromColumns.push(`${S}.a.note`);

  // By now the first mapping has aged out.
  await publish(estate([['amount', 'id']], RECENTLY));

  expect(mappingsOf(server.lineage[A_TO_B])).toEqual(['amount>id', 'note>id']);

  project.useExport({ include_table_lineage: false }, { sinks: [server.sink()] });
  await publish(estate([], RECENTLY));

  expect(server.lineage).toEqual({
    [A_TO_B]: {
      source: 'QueryLineage',
      columnsLineage: [{ fromColumns: [`${S}.a.note`], toColumn: `${S}.b.id` }],
    },
  });
});

test('an edge that a person drew first is still there when lakemap withdraws', async () => {
  const { server, project, publish, table } = await withOpenMetadata();
  const end = (name) => ({ id: table(name).id, type: 'table' });

  await publish(estateOf('c.s.a', 'c.s.b'));
  server.putEdge({ fromEntity: end('a'), toEntity: end('b') });
  await publish(flowing([['id', 'id']]));

  project.useExport({ include_table_lineage: false }, { sinks: [server.sink()] });
  await publish(flowing([]));

  expect(server.lineage).toEqual({ [A_TO_B]: { source: 'Manual' } });
});

test("so is a connector's, with a mapping that both found", async () => {
  const { server, project, publish, table } = await withOpenMetadata();
  const end = (name) => ({ id: table(name).id, type: 'table' });
  const theirs = (columnsLineage) => ({ source: 'QueryLineage', columnsLineage });

  for (const mappings of [undefined, [{ fromColumns: [`${S}.a.id`], toColumn: `${S}.b.id` }]]) {
    project.useExport({}, { sinks: [server.sink()] });
    await publish(estateOf('c.s.a', 'c.s.b'));
    server.putEdge({ fromEntity: end('a'), toEntity: end('b'), lineageDetails: theirs(mappings) });
    await publish(
      flowing([
        ['id', 'id'],
        ['note', 'note'],
      ]),
    );

    expect(mappingsOf(server.lineage[A_TO_B])).toEqual(['id>id', 'note>note']);

    project.useExport({ include_table_lineage: false }, { sinks: [server.sink()] });
    await publish(flowing([]));

    expect(server.lineage).toEqual({ [A_TO_B]: theirs(mappings) });
  }
});

test("a storage connector's container is used as it is, pairs by name, and is never deleted", async () => {
  const { server, publish } = await withOpenMetadata();
  const dataModel = { columns: [{ name: 'ID', dataType: 'INT' }] };

  server.put('services/storageServices', { name: 's3' });
  const { id } = server.put('containers', { name: 'lake', service: 's3' });
  server.put('containers', {
    name: 'a',
    service: 's3',
    parent: { id, type: 'container' },
    dataModel,
  });

  await publish(
    estateOf('c.s.stays')
      .table('c.s.a', COLUMNS, { path: 's3a://lake/a/' })
      .table('c.s.b', COLUMNS, { path: 's3://lake/b.parquet' }),
  );

  expect(server.callsLike(/^PUT \/containers/)).toHaveLength(1);
  expect(mappingsOf(server.lineage[`s3.lake.a -> ${S}.a`])).toEqual(['ID>id']);
  expect(server.fqnsOf('containers')).toEqual(['s3.lake', 's3.lake."b.parquet"', 's3.lake.a']);

  await publish(estateOf('c.s.stays'));

  expect(server.fqnsOf('containers')).toEqual(['s3.lake', 's3.lake.a']);
  expect(server.lineage).toEqual({});
});

test('paths that are read and written, on any storage, are containers with their mapped columns', async () => {
  const { server, publish } = await withOpenMetadata();
  const columns = [['id', 'id']];

  const report = await publish(
    estateOf('c.s.t')
      .event('abfss://raw@acct.dfs.core.windows.net/in', 'c.s.t', { columns })
      .event('gs://whole/', 'c.s.t', { columns })
      .event('gs://whole/part', 'c.s.t', { columns })
      .event('/Volumes/c/s/v', 'c.s.t', { columns })
      .event('c.s.t', 'dbfs:/mnt/out', { columns }),
  );

  expect(report.warnings).toEqual([]);
  expect(Object.values(server.lineage).map(mappingsOf)).toEqual(Array(5).fill(['id>id']));
  expect(Object.keys(server.lineage).sort()).toEqual([
    `adls."raw@acct.dfs.core.windows.net".in -> ${S}.t`,
    `gcs.whole -> ${S}.t`,
    `gcs.whole.part -> ${S}.t`,
    `storage./.Volumes/c/s/v -> ${S}.t`,
    `${S}.t -> storage.dbfs:.mnt/out`,
  ]);
});
