import { describe, expect, test } from 'vitest';
import { awsError, glueTable, OWN, REGION } from '../../support/fake-aws.js';
import { CHAIN, HERE, HUB, READER, THERE, withGlue, withRoles } from '../../support/glue.js';
import { Project } from '../../support/project.js';

describe('aws_role', () => {
  const options = {
    RoleArn: HUB,
    RoleSessionName: 'audit',
    DurationSeconds: 900,
    Policy: '{"Version":"2012-10-17"}',
    Tags: [{ Key: 'team', Value: 'data' }],
  };

  test.each([
    [
      'a string',
      { aws_role: HUB },
      `${HERE}.db.ours`,
      [{ RoleArn: HUB, RoleSessionName: 'lakemap' }],
    ],
    [
      'an object',
      { aws_role: options },
      `${HERE}.db.ours`,
      [
        {
          RoleSessionName: 'audit',
          DurationSeconds: '900',
          Policy: options.Policy,
          'Tags.member.1.Key': 'team',
        },
      ],
    ],
    [
      'a chain under aws_config',
      { aws_config: { aws_role: CHAIN } },
      `${THERE}.db.theirs`,
      [{ RoleArn: HUB }, { RoleArn: READER }],
    ],
  ])('as %s', async (_, keys, table, assumed) => {
    const { aws, project } = await withRoles(keys);
    await project.harvest();

    expect(await project.tableNames()).toEqual([table]);
    expect(aws.inputsOf('AssumeRole')).toMatchObject(assumed);
  });

  test('is renewed before it expires', async () => {
    const { aws, project } = await withRoles({ aws_role: HUB });
    aws.sessionSeconds = 200;

    expect((await project.harvest()).status).toBe('complete');
    expect(aws.inputsOf('AssumeRole').length).toBeGreaterThan(2);
  });

  test('that is refused names the hop, and doctor prints what each must trust', async () => {
    const { aws, project } = await withRoles({
      aws_role: [HUB, { RoleArn: READER, ExternalId: 'wrong-marker' }],
    });

    expect((await project.harvest()).error).toMatch(
      /AWS denied sts:AssumeRole on .*role\/Reader.*trust policy and ExternalId/,
    );
    expect(aws.inputsOf('AssumeRole')).toHaveLength(2);

    const { code, stdout } = await project.cli('doctor', '--format', 'json');

    expect(code).toBe(1);
    expect(JSON.parse(stdout).at(-1).document.Statement).toMatchObject([
      {
        Principal: { AWS: HUB },
        Condition: { StringEquals: { 'sts:ExternalId': expect.any(String) } },
      },
    ]);
    expect(stdout).not.toContain('marker');
  });
});

describe('doctor', () => {
  const EVERYTHING = {
    extract_lakeformation_tags: true,
    use_s3_bucket_tags: true,
    use_s3_object_tags: true,
    profiling: { enabled: true },
  };

  async function checksOf(project) {
    const { code, stdout } = await project.cli('doctor', '--format', 'json');
    const checks = JSON.parse(stdout);
    const { Statement } = checks.find(({ check }) => check === 'iam_policy').document;

    return { code, checks: checks.filter(({ status }) => status !== 'info'), Statement };
  }

  test('tries each action that its policy allows, and no other', async () => {
    const { aws, project } = await withGlue(EVERYTHING);

    aws.database('db', [glueTable('t', undefined, { Location: 's3://lake/t' })]);
    aws.jobs = [{ Name: 'job', Command: { ScriptLocation: 's3://code/job.py' } }];
    aws.objects.set('code/job.py', 'pass');

    const { code, checks, Statement } = await checksOf(project);

    expect(code).toBe(0);
    expect(checks.map(({ status }) => status)).toEqual(Array(11).fill('ok'));
    expect(checks.map(({ check }) => check).sort()).toEqual(
      Statement.flatMap(({ Action }) => Action).sort(),
    );

    aws.intercept = ({ operation }) =>
      /GetPartitions|GetConnection/.test(operation) ? awsError('AccessDeniedException') : undefined;
    const denied = await checksOf(project);

    expect(denied.code).toBe(3);
    expect(denied.checks.filter(({ status }) => status !== 'ok')).toMatchObject([
      { check: 'glue:GetPartitions', status: 'partial' },
      { check: 'glue:GetConnection', status: 'warning' },
    ]);
  });

  test('is partial when any one database is refused, as a harvest is', async () => {
    const { aws, project } = await withGlue();

    aws.database('a', [glueTable('t')]).database('b', [glueTable('t')]).pageSize = 1;
    aws.deny('GetTables', ({ DatabaseName }) => DatabaseName === 'b');

    const { code, stdout } = await project.cli('doctor');

    expect(code).toBe(3);
    expect(stdout).toMatch(/1 of 2 databases cannot be read. AWS denied glue:GetTables on b/);
  });

  test("puts only a nested catalog's account in its ARNs", async () => {
    const { project } = await withGlue({ catalog_id: `${OWN}:s3tablescatalog/bucket` });
    const { Statement } = await checksOf(project);

    expect(Statement[0].Resource).toEqual(
      ['catalog', 'database/*', 'table/*'].map((resource) => `arn:aws:${HERE}:${resource}`),
    );
  });

  test('asks for two actions when nothing else is on, and does not pass what it could not try', async () => {
    const { project } = await withGlue({
      extract_transforms: false,
      resolve_resource_link_schema: false,
    });
    const { checks, Statement } = await checksOf(project);

    expect(Statement).toMatchObject([
      {
        Action: ['glue:GetDatabases', 'glue:GetTables'],
        Resource: expect.arrayContaining([`arn:aws:${HERE}:table/*`]),
      },
    ]);
    expect(checks.map(({ status }) => status)).toEqual(['ok', 'untested', 'warning']);
  });
});

test.each([
  [{ aws_region: undefined }, /aws_region: is required/],
  [{ aws_region: 'London' }, /aws_region: must be a region/],
  [{ catalog_id: 1234 }, /catalog_id: must be an account's 12 digits/],
  [{ aws_role: 'Reader' }, /RoleArn: must be an ARN/],
  [
    { aws_role: [HUB, { RoleArn: READER, DurationSeconds: 7200 }] },
    /aws_role\[1\]\.DurationSeconds: AWS allows a chained role 3600/,
  ],
  [{ aws_access_key_id: 'root' }, /aws_secret_access_key: is required/],
  [{ catalog_to_platform_instance: { [OWN]: {} } }, /must be a key such as arn:aws:glue/],
])('the config %j is refused', async (keys, message) => {
  const project = new Project().configure({
    sources: [{ type: 'glue', config: { aws_region: REGION, ...keys } }],
  });

  expect(await project.cli('harvest')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test('a stray key in a lone role is named, and a recipe has its own name and defaults', () => {
  const source = {
    type: 'glue',
    config: { aws_region: REGION, aws_role: { RoleArn: HUB, ExternalID: 'x' } },
  };
  const { warnings, sources } = new Project()
    .configure({ pipeline_name: 'nightly', source })
    .config();

  expect(warnings).toEqual([
    expect.stringMatching(/source\.config\.aws_role.*ExternalID.*Did you mean ExternalId/),
  ]);
  expect(sources).toMatchObject([{ id: 'nightly', reads: { readsSparkSchemas: false } }]);
});
