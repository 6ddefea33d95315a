import { describe, expect, test } from 'vitest';
import { estateOf } from '../support/estates.js';
import { glueTable } from '../support/fake-aws.js';
import { FakeGms } from '../support/fake-gms.js';
import { FakeOpenMetadata } from '../support/fake-openmetadata.js';
import { FakeReceiver } from '../support/fake-receiver.js';
import { FakeWarehouse } from '../support/fake-warehouse.js';
import { HERE, withGlue } from '../support/glue.js';
import {
  bytesUnder,
  CREDENTIALS,
  LITERALS,
  leakyEstate,
  secretsIn,
} from '../support/leaky-estate.js';
import { harvested, Project } from '../support/project.js';
import { overRest } from '../support/rest.js';
import { crashAfter, publishSteps } from '../support/steps.js';

const sqlInto = async (project, table) =>
  (await project.json('lineage')).find(({ target }) => target === table).sql;

describe('by default', () => {
  test('no secret is in any byte of the home, or in what any sink is sent', async () => {
    const gms = await FakeGms.start();
    const openMetadata = await FakeOpenMetadata.start();
    const receiver = await FakeReceiver.start();

    const sinks = [gms.sink(), openMetadata.sink(), receiver.sink];
    const { project } = await harvested(leakyEstate(), {}, { sinks });
    await publishSteps(await project.context());

    expect(secretsIn(bytesUnder(project.home))).toEqual([]);

    for (const sent of [gms.written, openMetadata.calls, receiver.events].map(JSON.stringify)) {
      expect(sent).toContain("aes_encrypt(note, '?')");
      expect(secretsIn(sent)).toEqual([]);
    }
  });

  test('a statement loses its literals, and a view keeps all but its salt', async () => {
    const { project } = await harvested(leakyEstate());

    expect(await sqlInto(project, 'c.s.export')).toBe(
      "INSERT INTO c.s.export SELECT id, amount, aes_encrypt(note, '?') FROM c.s.people WHERE note <> '?'",
    );
    expect(await sqlInto(project, 'c.s.hashed')).toBe(
      "SELECT id, sha2(concat(note, '*****'), 256) AS note FROM c.s.people WHERE note <> 'logic'",
    );
    expect(await project.mappingsInto('c.s.hashed')).toEqual([
      'c.s.people.id>id',
      'c.s.people.note>note',
    ]);
  });

  test('a recipe that reads a warehouse keeps none either', async () => {
    const { keys } = await FakeWarehouse.start(leakyEstate());
    const project = new Project().configure({
      source: { type: 'unity-catalog', config: { ...keys, include_metric_views: true } },
    });
    await project.harvest();

    expect(await sqlInto(project, 'c.s.export')).toContain("note <> '?'");
    expect(secretsIn(bytesUnder(project.home))).toEqual([]);
  });

  test('nor does a harvest over REST', async () => {
    const { project } = await overRest(leakyEstate());
    await project.harvest();

    expect((await project.json('show', 'c.s.files')).storage_path).toBe('s3://id:*****@lake/files');
    expect(secretsIn(bytesUnder(project.home))).toEqual([]);
  });

  test("nor one of Glue's views and parameters", async () => {
    const { aws, project } = await withGlue();

    aws.database('db', [
      glueTable('t', undefined, { Parameters: { access_token_prod: CREDENTIALS.comment } }),
      glueTable('v', undefined, {
        TableType: 'VIRTUAL_VIEW',
        ViewOriginalText: `SELECT id, 'h;password=${CREDENTIALS.jdbc}' AS url FROM db.t`,
      }),
    ]);
    await project.harvest();

    expect(await sqlInto(project, `${HERE}.db.v`)).toContain("'h;password=*****'");
    expect(secretsIn(bytesUnder(project.home))).toEqual([]);
  });
});

test('with mask_sql_literals off, only credentials are masked, and lineage and usage are the same', async () => {
  const { project: masking } = await harvested(leakyEstate());
  const { project } = await harvested(leakyEstate(), { mask_sql_literals: false });

  expect(secretsIn(bytesUnder(project.home))).toEqual(Object.values(LITERALS));

  const withoutSql = async (each) =>
    JSON.stringify(
      [await each.json('lineage'), await each.json('queries'), await each.everyTable()],
      (key, value) => (key === 'sql' ? undefined : value),
    );

  expect(await withoutSql(masking)).toBe(await withoutSql(project));
});

test('with mask_sql_literals on, no literal of a view is in any byte of the home either', async () => {
  const { project } = await harvested(leakyEstate(), { mask_sql_literals: true });

  expect(bytesUnder(project.home).includes("'logic'")).toBe(false);
  expect(secretsIn(bytesUnder(project.home))).toEqual([]);
});

test('no credential is in the checkpoint of a run that has failed', async () => {
  const warehouse = await FakeWarehouse.start(leakyEstate());
  const project = new Project().useWarehouse(warehouse, { page_size: 1 });

  await project.harvest(undefined, { onCommit: crashAfter(1, 'readUsage') });

  expect(secretsIn(bytesUnder(project.home))).toEqual([]);
});

test('text that only waited to be parsed is in no free page once its run has committed', async () => {
  const estate = estateOf('c.s.t').statement('SELECT id AS waiting_marker FROM c.s.t');
  const project = new Project().useWarehouse(await FakeWarehouse.start(estate), {
    store_sql: false,
  });

  await project.harvest();

  expect((await project.json('show', 'c.s.t')).usage.reads).toBe(1);
  expect(bytesUnder(project.home).includes('waiting_marker')).toBe(false);
});
