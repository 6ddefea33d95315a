import { join } from 'node:path';
import { expect, test } from 'vitest';
import { company } from '../features/cleanup/company.js';
import { overHttp } from '../support/mcp.js';
import { runInProcess, seeded } from '../support/project.js';
import { serveWeb } from '../support/web.js';

const SOURCE = 'p.core.orders';

const SETTINGS = {
  cleanup: { keep: ['p\\.a\\.named'], hold_tags: ['vault'], price_per_tib_month: 20 },
  sensitive_tags: ['schutz'],
  duplicates: { scorer: 'weighted', weights: { name: 0 }, words: { archive: ['keller'] } },
};

function estate() {
  const built = company().live(SOURCE, 'order').tag(`${SOURCE}.orderlabel`, 'schutz');

  for (const name of ['p.a.named', 'p.tagged.t', 'p.keller.t', 'p.a.spare'])
    built.copied(name, SOURCE);

  return built.add('schema_tags', {
    catalog_name: 'p',
    schema_name: 'tagged',
    tag_name: 'vault',
    tag_value: '',
  });
}

const offered = (copies) =>
  copies.flatMap(({ table, verdict }) => (verdict === 'no use seen' ? table : [])).sort();

async function answers(ask) {
  const { copies, price_per_tib_month } = await ask('cleanup');

  return {
    offered: offered(copies),
    price: price_per_tib_month,
    sensitive: (await ask('exposure')).sensitive_columns,
    comparison: await ask('compare', SOURCE, 'zz.zz.clock'),
  };
}

const withoutConfig =
  ({ home, env }) =>
  async (...args) =>
    JSON.parse((await runInProcess([...args, '--home', home, '--format', 'json'], env)).stdout);

test("a harvest's settings hold for commands, the API and MCP that have no config", async () => {
  const { project } = await seeded(estate(), {}, SETTINGS);
  const expected = await answers((...args) => project.json(...args));

  expect(expected).toMatchObject({ offered: ['p.a.spare'], price: 20, sensitive: 1 });
  expect(await answers(withoutConfig(project))).toEqual(expected);

  const web = await serveWeb(project.useExport());
  const { call } = await overHttp(web);

  expect(offered((await web.get('/cleanup')).copies)).toEqual(['p.a.spare']);
  expect(await web.get(`/comparison?a=${SOURCE}&b=zz.zz.clock`)).toEqual(expected.comparison);
  expect(offered((await call('cleanup')).items)).toEqual(['p.a.spare']);
  expect(await call('exposure')).toMatchObject({ sensitive_columns: 1 });
});

test('a key that is given applies at once, and one that is removed holds until the next harvest', async () => {
  const { project } = await seeded(estate(), {}, SETTINGS);
  const ask = (...args) => project.json(...args);

  project.useExport({}, { cleanup: { keep: [] } });
  expect(await answers(ask)).toMatchObject({ offered: ['p.a.named', 'p.a.spare'], price: 20 });

  await project.seed();
  expect(await answers(ask)).toMatchObject({
    offered: ['p.a.named', 'p.a.spare', 'p.keller.t', 'p.tagged.t'],
    price: 23.55,
    sensitive: 0,
  });
});

test('a harvest with no config keeps the settings of the last', async () => {
  const { project } = await seeded(estate(), {}, SETTINGS);
  const ask = withoutConfig(project);

  await ask('harvest', '--from', join(project.folder, 'export'));

  expect(await ask('runs')).toHaveLength(2);
  expect(await answers(ask)).toMatchObject({ offered: ['p.a.spare'], price: 20, sensitive: 1 });
});

test('a run that reads no source keeps the settings of the harvest', async () => {
  const { project } = await seeded(estate(), {}, SETTINGS);
  const sources = ['lake', 'other'].map((name) => ({
    name,
    type: 'export',
    config: { path: 'export' },
  }));

  await project.configure({ sources, ...SETTINGS }).seed();
  await project.useExport().seed(undefined, { forget: 'other' });

  expect(await project.json('runs')).toHaveLength(3);
  expect(await answers(withoutConfig(project))).toMatchObject({
    offered: ['p.a.spare'],
    sensitive: 1,
  });
});
