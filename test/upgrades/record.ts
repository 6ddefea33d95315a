// `npm run record:fixtures` writes what this release leaves behind, for later ones to be tested on.
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { sqlitePath } from '../../src/store/store.js';
import { estateOf, twinEstate } from '../support/estates.js';
import { FakeGms } from '../support/fake-gms.js';
import { FakeWarehouse } from '../support/fake-warehouse.js';
import { Project } from '../support/project.js';
import { until } from '../support/scratch.js';
import { crashAfter } from '../support/steps.js';
import { failureOf, serve, useTemporal } from '../support/temporal.js';
import { HISTORIES, STORES } from './fixtures.js';

const { version } = createRequire(import.meta.url)('../../package.json');
const temporal = useTemporal();

function emptyFolder(parent) {
  const folder = join(parent, version);

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });

  return folder;
}

/** One event a line, without what names the machine that made it. */
function historyText(history) {
  const { events } = JSON.parse(historyToJSON(history), (key, value) =>
    ['identity', 'stackTrace', 'normalName'].includes(key) || value?.kind?.endsWith('STICKY')
      ? undefined
      : value,
  );

  return `{"events":[\n${events.map((event) => JSON.stringify(event)).join(',\n')}\n]}\n`;
}

function dump(path) {
  const database = new Database(path, { readonly: true });
  const objects = database
    .prepare("select type, name, sql from sqlite_master where name not like 'sqlite_%'")
    .all();

  const insertsInto = (table) => {
    const values = database.pragma(`table_info(${table})`).map(({ name }) => `quote("${name}")`);

    return database
      .prepare(`select ${values.join(" || ', ' || ")} from "${table}"`)
      .pluck()
      .all()
      .map((row) => `insert into "${table}" values (${row})`);
  };

  const statements = objects.flatMap(({ type, name, sql }) =>
    type === 'table' ? [sql, ...insertsInto(name)] : [sql],
  );
  database.close();

  return statements.map((statement) => `${statement};\n`).join('');
}

test('histories: each way in which a run can end', async () => {
  const folder = emptyFolder(HISTORIES);
  const warehouse = await FakeWarehouse.start(twinEstate(2));
  const worker = await serve(temporal, new Project().useWarehouse(warehouse));

  const save = async (name, { workflowId }) => {
    const history = await temporal.client.workflow.getHandle(workflowId).fetchHistory();

    writeFileSync(join(folder, `${name}.json`), historyText(history));

    return history;
  };

  const record = async (name, handle, status) => {
    await handle.result().catch(() => {});
    expect((await handle.describe()).status.name).toBe(status);

    return save(name, handle);
  };

  const complete = await worker.start();
  await record('complete', complete, 'COMPLETED');
  await save('source', { workflowId: `${complete.workflowId}.1.source-1` });

  await record('detect', await worker.start([{ threshold: 0.6 }], 'detect'), 'COMPLETED');
  await record(
    'verify',
    await worker.start([{ tables: ['west.s0.t00000'] }], 'verify'),
    'COMPLETED',
  );
  await record('bad-input', await worker.start([{ fresh: 'yes' }]), 'FAILED');

  warehouse.deny('information_schema.tables', 'west');
  await record('partial', await worker.start(), 'FAILED');

  warehouse.intercept = () => ({ http: 403 });
  await record('failed', await worker.start(), 'FAILED');

  warehouse.statements.length = 0;
  warehouse.intercept = ({ method, statement }) =>
    method === 'GetOperationStatus' && statement.kind === 'edges' ? { pending: true } : undefined;

  const stalled = await worker.start();
  await until('lineage is being read', () => warehouse.reads('edges')[0]);
  await record('skipped', await worker.start(), 'COMPLETED');
  await save('in-flight', stalled);

  await stalled.cancel();
  await failureOf(stalled);
  await record('cancelled', stalled, 'CANCELLED');

  await record('forget', await worker.start([{ source: 'lake' }], 'forget'), 'COMPLETED');

  const gms = await FakeGms.start();
  const publisher = await serve(
    temporal,
    new Project().useWarehouse(warehouse, {}, { sinks: [gms.sink()] }),
  );
  const saveSink = async (name, { events }) => {
    const started = events.find((event) => event.childWorkflowExecutionStartedEventAttributes);

    await save(name, started.childWorkflowExecutionStartedEventAttributes.workflowExecution);
  };

  warehouse.intercept = () => undefined;
  await record('published', await publisher.start(), 'COMPLETED');
  await saveSink(
    'sink',
    await record('publish', await publisher.start([], 'publish'), 'COMPLETED'),
  );

  const sharded = new Project().useWarehouse(warehouse, {}, { tables_per_shard: 2 });
  await record('sharded', await (await serve(temporal, sharded)).start(), 'COMPLETED');

  gms.intercept = () => 401;
  const refused = await publisher.start([{ full: true }], 'publish');
  await saveSink('sink-failed', await record('publish-failed', refused, 'FAILED'));
});

test('a store: a published run, a committed one, and one left half done', async () => {
  const folder = emptyFolder(STORES);
  const project = new Project().useExport({}, { sinks: [(await FakeGms.start()).sink()] });

  const estate = (...more) =>
    estateOf('a.s.orders', 'b.s.orders', ...more)
      .table('a.s.files', ['id int'], { path: 's3://lake/files' })
      .table('b.s.files', ['id int'], { path: 's3a://lake/files/' })
      .table('a.s.recent', ['id bigint'], { view: 'SELECT id FROM a.s.orders' })
      .event('a.s.orders', 'b.s.orders', {
        sql: "INSERT INTO b.s.orders SELECT * FROM a.s.orders WHERE note <> 'é'",
        columns: [
          ['id', 'id'],
          ['note', 'note'],
        ],
        by: ['JOB', 'nightly'],
      })
      .event('b.s.orders', null, { by: ['DASHBOARD_V3', 'sales'], columns: [['id', null]] })
      .grant('a', 'analysts', 'SELECT', 'USE_CATALOG', 'USE_SCHEMA')
      .group('analysts', 'ann@example.com')
      .tag('a.s.orders.note', 'pii')
      .primaryKey('a.s.orders', 'id');

  await project.harvest(estate('a.s.dropped'));
  await project.publish();
  await project.harvest(estate('a.s.added'));
  await project.cli('dismiss', '1', '--reason', 'Kept for the audit');
  await project.cli('decide', 'b.s.files', 'asked', '--reason', 'Sent to its owner');
  await project.harvest(estate('a.s.uncommitted'), {
    onCommit: crashAfter(1, 'streamLineage'),
  });

  const shows = (await project.tableNames()).map((name) => ['show', name]);
  const reads = [];

  for (const args of [
    ['tables'],
    ['lineage'],
    ['duplicates', '--all'],
    ['dismiss'],
    ['decide'],
    ['impact', 'a.s.orders', '--column', 'id'],
    ['exposure', '--all'],
    ['access', 'ann@example.com'],
    ['queries'],
    ['runs'],
    ['diff'],
    ['publish', '--dry-run'],
    ...shows,
  ]) {
    reads.push({ args, result: await project.json(...args) });
  }

  const anonymous = (text) => text.replaceAll(project.folder, '/project');

  copyFileSync(project.configFile, join(folder, 'lakemap.yml'));
  writeFileSync(join(folder, 'store.sql'), anonymous(dump(sqlitePath(project.home))));
  writeFileSync(join(folder, 'reads.json'), anonymous(`${JSON.stringify(reads, null, 1)}\n`));
});
