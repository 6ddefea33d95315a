import { describe, expect, test } from 'vitest';
import { awsError, glueTable } from '../../support/fake-aws.js';
import { HERE, withGlue } from '../../support/glue.js';
import { crashAfter } from '../../support/steps.js';

describe('profiling', () => {
  const profiling = { enabled: true, row_count: 'numRows', null_count: 'nulls', max: 'max' };

  async function partitioned(more = {}) {
    const { aws, project } = await withGlue({
      profiling: { ...profiling, ...more },
      extract_transforms: false,
    });
    const PartitionKeys = [{ Name: 'day' }, { Name: 'region' }];

    aws.database('db', [
      glueTable('events', undefined, { PartitionKeys }),
      glueTable('flat', [{ Name: 'id', Parameters: { nulls: '0', max: 'z' } }], {
        Parameters: { numRows: '-1' },
      }),
    ]);

    aws.partitions.set(
      'db.events',
      [1, 2, 3, 4, 5].map((day) => ({
        Values: [`0${day}`, 'eu'],
        Parameters: { numRows: `${day}.0` },
      })),
    );
    aws.pageSize = 2;

    return {
      aws,
      project,
      profilesOf: async (table) => (await project.json('show', `${HERE}.db.${table}`)).profiles,
    };
  }

  test('reads every page of partitions once, through a crash, and names every key', async () => {
    const { aws, project, profilesOf } = await partitioned();

    await project.harvest(undefined, { onCommit: crashAfter(5, 'readInventory') });
    expect(aws.inputsOf('GetPartitions')).toHaveLength(1);
    await project.harvest();

    expect(await profilesOf('events')).toEqual(
      [1, 2, 3, 4, 5].map((day) => ({
        partition: { day: `0${day}`, region: 'eu' },
        row_count: day,
        columns: [],
      })),
    );
    expect(await profilesOf('flat')).toEqual([
      { partition: null, columns: [{ name: 'id', null_count: 0, max: 'z' }] },
    ]);
    expect(aws.inputsOf('GetPartitions')).toHaveLength(3);
  });

  test("takes DataHub's partition patterns, and can leave the columns out", async () => {
    const { aws, project, profilesOf } = await partitioned({
      profile_table_level_only: true,
      partition_patterns: { allow: ["\\{'day': '0[45]'\\}"] },
    });
    await project.harvest();

    expect((await profilesOf('events')).map(({ row_count }) => row_count)).toEqual([4, 5]);
    expect(await profilesOf('flat')).toEqual([]);
    expect(aws.inputsOf('GetPartitions')[0].ExcludeColumnSchema).toBe(true);
  });

  test('of a table that has gone since it was listed costs one warning', async () => {
    const { aws, project, profilesOf } = await partitioned();

    aws.intercept = ({ operation }) =>
      operation === 'GetPartitions' ? awsError('EntityNotFoundException') : undefined;

    expect(await project.harvest()).toMatchObject({
      status: 'complete',
      warnings: [{ code: 'partitions_unread', count: 1 }],
    });
    expect(await profilesOf('flat')).toHaveLength(1);
  });

  test('that is denied costs only the profiles, which stay as they were', async () => {
    const { aws, project, profilesOf } = await partitioned();
    await project.harvest();

    aws.database('db', [
      glueTable('events', ['new int'], { PartitionKeys: [{ Name: 'day' }] }),
      glueTable('flat'),
    ]);
    aws.deny('GetPartitions');

    expect(await project.harvest()).toMatchObject({
      status: 'partial',
      unread: [{ schema: 'db', feature: 'profiles' }],
    });
    expect(await profilesOf('events')).toHaveLength(5);
    expect((await project.columnsOf(`${HERE}.db.events`))[0]).toBe('new int');
  });
});

describe('tags', () => {
  async function tagged(keys) {
    const { aws, project } = await withGlue(keys);
    const tag = (TagKey, ...TagValues) => ({ TagKey, TagValues });

    aws.database(
      'db',
      ['t', 'u'].map((name) =>
        glueTable(name, ['id int', 'email string'], { Location: `s3://lake/${name}` }),
      ),
    );
    aws.tags
      .set('db', { LFTagOnDatabase: [tag('tier', 'raw'), tag('team', 'a', 'b')] })
      .set('db.t', {
        LFTagsOnTable: [tag('tier', 'gold')],
        LFTagsOnColumns: [{ Name: 'email', LFTags: [tag('pii', 'yes')] }],
      })
      .set('lake', { owner: 'data' })
      .set('lake/t', { kind: 'file' });

    await project.harvest();

    return { aws, project, show: () => project.json('show', `${HERE}.db.t`) };
  }

  const pairs = (tags) =>
    tags.map(({ name, value, inherited_from }) =>
      [name, value, inherited_from].filter(Boolean).join(' '),
    );

  test('are not asked for by default', async () => {
    const { aws } = await tagged({});

    expect(new Set(aws.calls.map(({ operation }) => operation))).toEqual(
      new Set(['GetDatabases', 'GetTables', 'GetJobs']),
    );
  });

  test("of Lake Formation and of S3 are both kept, and a bucket's is asked for once", async () => {
    const { aws, project, show } = await tagged({
      extract_lakeformation_tags: true,
      use_s3_bucket_tags: true,
      use_s3_object_tags: true,
    });
    const table = await show();

    expect(
      [table.schema_tags, table.tags, table.columns[1].tags, table.storage_tags].map(pairs),
    ).toEqual([
      ['team a', 'team b', 'tier raw'],
      ['tier gold'],
      ['pii yes'],
      ['kind file', 'owner data'],
    ]);
    expect(aws.inputsOf('GetTagging').filter(({ path }) => path === 'lake')).toHaveLength(1);

    aws.intercept = ({ service }) =>
      /s3|lakeformation/.test(service) ? awsError('AccessDenied') : undefined;

    expect((await project.harvest()).warnings).toMatchObject([
      { message: expect.stringContaining('Allow lakeformation:GetResourceLFTags') },
      { message: expect.stringMatching(/^2 tables in the bucket lake.*Allow s3:GetBucketTagging/) },
    ]);
    expect({ ...(await show()), unread: [] }).toEqual(table);

    await project.useGlue(aws).harvest();
    expect(await show()).toMatchObject({
      schema_tags: [],
      tags: [],
      storage_tags: [],
      columns: [{ tags: [] }, { tags: [] }],
    });
  });

  test('propagate downwards, the nearest level winning for each key', async () => {
    const { show } = await tagged({
      extract_lakeformation_tags: true,
      propagate_lakeformation_tags: true,
    });
    const { tags, columns } = await show();

    expect(pairs(tags)).toEqual(['tier gold', 'team a database', 'team b database']);
    expect(pairs(columns[1].tags)).toEqual([
      'pii yes',
      'tier gold table',
      'team a database',
      'team b database',
    ]);
  });
});
