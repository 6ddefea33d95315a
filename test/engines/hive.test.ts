import { join } from 'node:path';
import { raw } from 'sql-template-tag';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Secrets } from '../../src/credentials/secrets.js';
import { collect } from '../../src/model/collections.js';
import { WarehouseConnection } from '../../src/sources/databricks/warehouse/connection.js';
import { Tokens } from '../../src/sources/databricks/warehouse/tokens.js';
import { numbered } from '../support/estates.js';
import { Project } from '../support/project.js';
import { makeFolder, removeFolder } from '../support/scratch.js';
import { startBridge } from '../support/spark/bridge.js';
import { startSpark } from '../support/spark/spark.js';

const folder = makeFolder();
const files = `file:${join(folder, 'orders')}`;
const WIDE = `struct<${numbered('f', 40).map((field) => `${field}:int`)}>`;

const ESTATE = [
  "CREATE SCHEMA sales COMMENT 'What was sold'",
  `CREATE TABLE sales.orders (id bigint COMMENT 'The key', amount decimal(10,2), day string)
     USING parquet PARTITIONED BY (day) LOCATION '${files}' COMMENT 'Line one\\nline two'
     TBLPROPERTIES ('team' = 'shop')`,
  `CREATE TABLE sales.orders_again (id bigint) USING parquet LOCATION '${files}'`,
  `CREATE TABLE sales.odd (\`# of items\` int, \`a.b\` string, wide ${WIDE}) USING json`,
  'CREATE TABLE sales.counted (id int, note string) USING parquet',
  "INSERT INTO sales.counted VALUES (1, 'a'), (2, NULL), (2, NULL), (4, 'b')",
  'ANALYZE TABLE sales.counted COMPUTE STATISTICS FOR COLUMNS id',
  'USE sales',
  'CREATE VIEW default.takings (order_id, taken) AS SELECT id, amount * 2 AS twice FROM orders',
];

let spark;
let bridge;

beforeAll(async () => {
  spark = await startSpark({ data: folder, catalogs: [], scratch: join(folder, 'spark') });

  // Databricks' hive_metastore is Spark's own catalog, which open-source Spark cannot rename.
  bridge = await startBridge(spark.port, {
    rewrite: (sql) => sql.replace('hive_metastore', 'spark_catalog'),
  });
});

afterAll(async () => {
  bridge?.close();
  await spark?.stop();
  removeFolder(folder);
});

async function create(source) {
  const secrets = new Secrets();
  const connection = new WarehouseConnection(source, {
    secrets,
    tokens: new Tokens(source.workspace, secrets),
    watcher: { signal: new AbortController().signal, requested() {}, alive() {}, waiting() {} },
  });

  for (const statement of ESTATE) await collect(connection.query(raw(statement)));
  await connection.close();
}

test("reads Spark's own catalog, where there is no system catalog at all", async () => {
  const project = new Project().useWarehouse(bridge, {
    catalogs: ['hive_metastore'],
    profiling: { enabled: true, method: 'analyze' },
  });
  await create(project.config().sources[0]);

  expect(await project.harvest()).toMatchObject({
    status: 'complete',
    warnings: [],
    counts: { tables: 5 },
  });

  expect(await project.json('show', 'hive_metastore.sales.orders')).toMatchObject({
    table_type: 'EXTERNAL',
    format: 'PARQUET',
    comment: 'Line one\nline two',
    location: expect.stringContaining(join(folder, 'orders')),
    created_at: expect.any(String),
    partition_columns: ['day'],
    columns: [{ name: 'id', comment: 'The key' }, { type_name: 'decimal(10,2)' }, { name: 'day' }],
    properties: { 'Table Properties': '[team=shop]' },
    aliases: ['hive_metastore.sales.orders_again'],
  });

  expect(await project.columnsOf('hive_metastore.sales.odd')).toEqual([
    '# of items int',
    'a.b string',
    `wide ${WIDE}`,
  ]);

  expect((await project.json('show', 'hive_metastore.sales.counted')).profiles).toMatchObject([
    {
      row_count: 4,
      size_in_bytes: expect.any(Number),
      columns: [{ name: 'id', unique_count: 3, null_count: 0, min: '1', max: '4' }],
    },
  ]);

  expect(await project.mappingsInto('hive_metastore.default.takings')).toEqual([
    'hive_metastore.sales.orders.amount>taken',
    'hive_metastore.sales.orders.id>order_id',
  ]);

  await project
    .useWarehouse(bridge, { catalogs: ['hive_metastore'], include_tables: false })
    .harvest();
  expect(await project.tableNames()).toEqual(['hive_metastore.default.takings']);
});

test('an engine with no such catalog is taken to have none, and not to refuse it', async () => {
  const plain = await startBridge(spark.port);
  onTestFinished(() => plain.close());

  const project = new Project().useWarehouse(plain, { catalogs: ['hive_metastore'] });

  expect((await project.harvest()).unread).toMatchObject([
    { reason: expect.stringContaining('the source does not list it') },
  ]);
});
