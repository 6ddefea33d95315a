import { describe, expect, test } from 'vitest';
import { sampleEstate } from '../../src/demo/sample-estate.js';
import { relation, SYSTEM_RELATIONS } from '../../src/sources/databricks/relations.js';
import { COLUMNS, estateOf, numbered, RECENTLY, twinEstate } from '../support/estates.js';
import { FakeProxy, HOSTS } from '../support/fake-proxy.js';
import { denial, FakeWarehouse } from '../support/fake-warehouse.js';
import { harvested, Project } from '../support/project.js';
import { ResultLinks, SIGNATURE } from '../support/result-links.js';
import { ONLY_LINEAGE, skipDriverBackoff } from '../support/warehouse-connection.js';

// Each of these needs several whole harvests of a warehouse, or a large one.

async function connected(estate, keys = {}) {
  const warehouse = await FakeWarehouse.start(estate);

  return { warehouse, project: new Project().useWarehouse(warehouse, keys) };
}

test('asks as much of 300 tables as of 6, and reads lineage in one statement', async () => {
  const counts = [];

  for (const pairs of [3, 150]) {
    const { project, warehouse } = await connected(twinEstate(pairs), { page_size: 50 });
    await project.harvest();

    expect(warehouse.reads('edges')).toHaveLength(1);
    counts.push(warehouse.statements.length);
  }

  expect(counts[1]).toBe(counts[0]);
});

test('the probe is enough: every query runs on tables that have only the columns it names', async () => {
  const { project, warehouse } = await connected(sampleEstate(RECENTLY), {
    table_pattern: { deny: ['x'] },
  });
  await project.cli('doctor');

  for (const { text } of warehouse.reads('probe')) {
    const [, selected, systemName] = /SELECT (.*) FROM (\S+)/.exec(text);
    const columns = selected.replace(/\w+ IS NULL AS /g, '');
    const name = SYSTEM_RELATIONS.find(
      (candidate) => relation(candidate).systemName === systemName,
    );

    await warehouse.alter(
      `CREATE OR REPLACE TABLE sys_${name} AS SELECT ${columns} FROM sys_${name}`,
    );
  }

  expect(await project.harvest()).toMatchObject({ status: 'complete', warnings: [] });
  expect(
    warehouse.statements.filter(
      ({ failure, text }) => failure && !/hive_metastore|DESCRIBE DETAIL/.test(text),
    ),
  ).toEqual([]);
});

describe('a read that is cut', () => {
  test('resumes inside a target, and loses no edge', async () => {
    const sources = numbered('c.s.source', 6);
    const estate = estateOf(...sources).table('c.s.target', COLUMNS, { path: 's3://lake/target' });

    for (const source of [...sources, ...numbered('s3://lake/in', 3)])
      estate.event(source, 'c.s.target').event(source, 's3://lake/out');

    const { project, warehouse } = await connected(estate, { ...ONLY_LINEAGE, page_size: 1 });

    // The driver fetches a page ahead, so two of each three rows are stored.
    warehouse.intercept = ({ method, statement }) =>
      method === 'FetchResults' && statement.kind === 'edges' && statement.served === 3
        ? { cut: true }
        : undefined;

    while ((await project.harvest()).status === 'failed');

    expect(await project.flows()).toHaveLength(18);
    expect(warehouse.reads('edges').map(({ served }) => served)).toEqual([...Array(8).fill(3), 2]);
  });

  test('by a denial takes back the half that was read', async () => {
    const { project, warehouse } = await connected(twinEstate(2), {
      ...ONLY_LINEAGE,
      include_usage_statistics: true,
      page_size: 1,
    });
    await project.harvest();
    const before = await project.map();

    warehouse.load(twinEstate(5));
    warehouse.intercept = ({ method, statement }) =>
      method === 'FetchResults' && statement.served === 3
        ? { statusError: denial('it').sqlError }
        : undefined;

    expect(
      (await project.harvest()).unread.map(({ catalog, feature }) => catalog ?? feature),
    ).toEqual(['table_lineage', 'usage', 'east', 'west']);
    expect(await project.map()).toEqual(before);
  });
});

test('a harvest whose storage the proxy blocks is whole, and says so once', async () => {
  const estate = twinEstate(5);
  const { project, warehouse } = await connected(estate, { ...ONLY_LINEAGE, page_size: 3 });
  const links = await ResultLinks.start(warehouse);
  const proxy = await FakeProxy.start();

  skipDriverBackoff();
  links.origin = `https://${HOSTS.storage}`;
  project.env.HTTPS_PROXY = proxy.url;

  const { status, warnings } = await project.harvest();

  expect(status).toBe('complete');
  expect(warnings.filter(({ code }) => code === 'cloud_fetch_off')).toHaveLength(1);
  expect(JSON.stringify(warnings)).not.toContain(SIGNATURE);
  expect(await project.map()).toEqual(await (await harvested(estate)).project.map());
});
