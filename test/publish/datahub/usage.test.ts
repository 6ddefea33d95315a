import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { queryUrn } from '../../../src/publish/datahub/queries.js';
import { estateOf } from '../../support/estates.js';
import { Project } from '../../support/project.js';

const at = (time) => Date.parse(`2026-03-${time}:00Z`);
const dataset = (table) => `urn:li:dataset:(urn:li:dataPlatform:databricks,c.s.${table},PROD)`;

const READ = 'SELECT id FROM c.s.a WHERE id = 1';
const LOAD = 'INSERT INTO c.s.b SELECT id FROM c.s.a';

function busyEstate() {
  return estateOf('c.s.a', 'c.s.b', 'c.s.idle')
    .statement(READ, { at: at('01T09:00'), user: 'analyst@example.com' })
    .statement(READ.replace('1', '2'), { at: at('01T10:00'), user: 'robot' })
    .statement(LOAD, { at: at('01T11:00'), user: 'robot' })
    .statement(LOAD, { at: at('02T01:00'), user: 'robot' });
}

/** Gives a function that finds an entity's aspects of one name in the file. */
async function published(estate, keys = {}, isRecipe = false) {
  const source = { type: 'export', config: { path: 'export', ...keys } };
  const sink = { type: 'file', config: { filename: 'out.json' } };
  const project = new Project().configure(
    isRecipe ? { source, sink } : { sources: [source], sinks: [sink] },
  );

  await project.seed(estate);
  await project.publish();

  const proposals = JSON.parse(readFileSync(join(project.folder, 'out.json'), 'utf8'));

  return (urn, name) =>
    proposals
      .filter(({ entityUrn, aspectName }) => entityUrn === urn && aspectName === name)
      .map(({ aspect }) => aspect.json);
}

test('reads are counted by day and user, and never for the table that is written', async () => {
  const aspects = await published(busyEstate(), { include_column_usage_stats: true });

  expect(aspects(dataset('a'), 'datasetUsageStatistics')).toMatchObject([
    {
      timestampMillis: at('01T00:00'),
      totalSqlQueries: 3,
      uniqueUserCount: 2,
      topSqlQueries: ['SELECT id FROM c.s.a WHERE id = ?', LOAD],
      userCounts: [
        { user: 'urn:li:corpuser:robot', count: 2 },
        { count: 1, userEmail: 'analyst@example.com' },
      ],
      fieldCounts: [{ fieldPath: 'id', count: 3 }],
    },
    { timestampMillis: at('02T00:00'), totalSqlQueries: 1 },
  ]);
  expect(aspects(dataset('b'), 'datasetUsageStatistics')).toEqual([]);
});

test('a write is an operation that points at its query, whose users are all counted', async () => {
  const aspects = await published(busyEstate());

  expect(aspects(dataset('b'), 'operation')).toMatchObject(
    [at('01T11:00'), at('02T01:00')].map((time) => ({
      timestampMillis: time,
      operationType: 'INSERT',
      actor: 'urn:li:corpuser:robot',
      queries: [queryUrn(LOAD)],
    })),
  );
  expect(aspects(queryUrn(LOAD), 'querySubjects')).toEqual([
    { subjects: [{ entity: dataset('a') }, { entity: dataset('b') }] },
  ]);
  expect(aspects(queryUrn(READ), 'queryUsageStatistics')).toMatchObject([
    { queryCount: 2, uniqueUserCount: 2 },
  ]);
});

test('two writes of one millisecond are kept apart', async () => {
  const aspects = await published(
    busyEstate().statement('DELETE FROM c.s.b', { at: at('02T01:00') }),
  );
  const ids = aspects(dataset('b'), 'operation').map(
    ({ timestampMillis, messageId }) => `${timestampMillis} ${messageId}`,
  );

  expect(new Set(ids).size).toBe(3);
});

test('a recipe marks the idle days that were at least half read', async () => {
  const aspects = await published(busyEstate(), {}, true);

  expect(aspects(dataset('idle'), 'datasetUsageStatistics')).toMatchObject([
    { timestampMillis: at('01T00:00'), totalSqlQueries: 0, userCounts: [] },
  ]);
});

test.each(['robot', 'urn:li:corpuser:robot'])('a pattern that denies %s hides it', async (deny) => {
  const aspects = await published(busyEstate(), { user_email_pattern: { deny: [deny] } });

  expect(aspects(dataset('a'), 'datasetUsageStatistics')).toMatchObject([
    { totalSqlQueries: 1, uniqueUserCount: 1 },
  ]);
  expect(aspects(dataset('b'), 'operation')).toEqual([]);
  expect(aspects(queryUrn(LOAD), 'queryUsageStatistics')).toEqual([]);
});

test('top queries share queries_character_limit, and need no query entities', async () => {
  const aspects = await published(busyEstate(), {
    queries_character_limit: 40,
    top_n_queries: 2,
    include_queries: false,
  });

  expect(aspects(dataset('a'), 'datasetUsageStatistics')[0].topSqlQueries).toEqual([
    'SELECT id FROM c ...',
    'INSERT INTO c.s. ...',
  ]);
  expect(aspects(queryUrn(READ), 'queryProperties')).toEqual([]);
  expect(aspects(dataset('b'), 'operation')[0]).not.toHaveProperty('queries');
});

test('start_time and end_time bound what is read', async () => {
  const aspects = await published(busyEstate(), {
    start_time: '2026-03-01T00:00:00Z',
    end_time: '2026-03-01T09:30:00Z',
  });

  expect(aspects(dataset('a'), 'datasetUsageStatistics')).toMatchObject([{ totalSqlQueries: 1 }]);
});
