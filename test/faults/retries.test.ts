import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { estateOf, numbered, twinEstate } from '../support/estates.js';
import { awsError, OTHER, REGION } from '../support/fake-aws.js';
import { FakeWarehouse } from '../support/fake-warehouse.js';
import { CHAIN, HUB, withRoles } from '../support/glue.js';
import { run } from '../support/processes.js';
import { Project } from '../support/project.js';
import { storeText } from '../support/scenario.js';
import { allHistoryText, serve, useTemporal } from '../support/temporal.js';

// These wait for Temporal's real retries, or need a process of their own.

const temporal = useTemporal();

async function connected(estate, keys = {}) {
  const warehouse = await FakeWarehouse.start(estate);

  return { warehouse, project: new Project(temporal.env).useWarehouse(warehouse, keys) };
}

test('a lost cursor costs the rest of its read, and no row counts twice', async () => {
  const { project, warehouse } = await connected(twinEstate(6), { page_size: 2 });

  warehouse.intercept = ({ method, statement }) =>
    method === 'FetchResults' && statement.kind === 'edges' && statement.served === 4
      ? { statusError: 'RESOURCE_DOES_NOT_EXIST: Command does not exist.' }
      : undefined;

  const { code, json } = await run(project, 'harvest');

  expect({ code, ...json }).toMatchObject({ code: 0, counts: { edges: 6, column_edges: 6 } });
  expect(warehouse.reads('edges').map(({ served }) => served)).toEqual([4, 4]);

  // Edges, the use of each table, and origins.
  expect(json.steps.find(({ name }) => name === 'streamLineage').rows).toBe(6 + 12 + 6);
});

test('a cold warehouse is waited for, and the run says so', async () => {
  const { project, warehouse } = await connected(twinEstate(1));
  let refusals = 0;

  warehouse.intercept = ({ method }) => {
    if (method !== 'OpenSession' || refusals === 2) return undefined;
    refusals += 1;

    return { http: 503 };
  };

  expect(await run(project, 'harvest')).toMatchObject({
    code: 0,
    json: { status: 'complete', counts: { tables: 2 } },
    stderr: expect.stringContaining('The warehouse is starting'),
  });
  expect(refusals).toBe(2);
});

test("credentials come by the AWS SDK's own chain: variables, a profile with its region, and none at all", async () => {
  const { aws, project } = await withRoles({}, temporal.env);
  const { aws_endpoint_url, aws_region } = aws.keys;
  const use = (config) =>
    project.configure({ sources: [{ type: 'glue', config: { aws_endpoint_url, ...config } }] });

  expect(await run(use({ aws_region }), 'harvest')).toMatchObject({
    code: 1,
    json: { error: expect.stringMatching(/credentials.*Check the keys or the profile/) },
  });

  project.env.AWS_CONFIG_FILE = join(project.folder, 'aws-config');
  writeFileSync(
    project.env.AWS_CONFIG_FILE,
    `[profile base]\naws_access_key_id = root\naws_secret_access_key = dummy\n[profile lake]\nregion = ${REGION}\nrole_arn = ${HUB}\nsource_profile = base\n`,
  );

  expect(await run(use({ aws_profile: 'lake' }), 'doctor')).toMatchObject({ code: 0, stderr: '' });
  expect(aws.calls.at(-1).caller.arn).toBe(HUB);

  Object.assign(project.env, {
    AWS_ACCESS_KEY_ID: 'root',
    AWS_SECRET_ACCESS_KEY: 'dummy',
    AWS_REGION: REGION,
  });
  expect(await run(use({}), 'harvest')).toMatchObject({
    code: 0,
    json: { sources: [`glue:${REGION}`], counts: { tables: 1 } },
  });
});

test('throttling and a cut connection are waited out, and no credential is kept anywhere', async () => {
  const { aws, project } = await withRoles({ aws_role: CHAIN, aws_retry_num: 0 }, temporal.env);

  const faults = [
    awsError('ThrottlingException', 'Rate exceeded'),
    awsError('ThrottlingException', 'Rate exceeded'),
    { cut: true },
    awsError('AccessDeniedException', 'token-marker-session2 and external-marker may not'),
  ];

  project.useGlue(aws, { aws_role: CHAIN, aws_retry_num: 0 });
  aws.database('denied', [], { account: OTHER });
  aws.intercept = ({ operation, input }) =>
    operation === 'GetTables' && (faults.length > 1 || input.DatabaseName === 'denied')
      ? faults.shift()
      : undefined;

  const { code, json, stderr } = await run(project, 'harvest');

  expect({ code, ...json }).toMatchObject({
    code: 3,
    counts: { tables: 1 },
    unread: [{ schema: 'denied' }],
  });
  expect(stderr).toContain('AWS is throttling glue:GetTables');

  for (const text of [
    JSON.stringify(json),
    await storeText(project),
    await allHistoryText(temporal.client),
  ]) {
    expect(text).toContain('[redacted]');
    expect(text).not.toContain('marker');
  }
});

test('a source of many catalogs continues as new', async () => {
  const project = new Project().writeExport(
    estateOf(...numbered('c', 101).map((catalog) => `${catalog}.s.t`)),
  );
  const handle = await (await serve(temporal, project)).start();

  expect(await handle.result()).toMatchObject({ counts: { catalogs: 101, tables: 101 } });
  expect((await handle.query('progress')).shards).toEqual([
    { source: 'lake', done: 101, total: 101 },
  ]);

  const { events } = await temporal.client.workflow
    .getHandle(`${handle.workflowId}.1.source-1`)
    .fetchHistory();
  expect(events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId).not.toBe('');
});
