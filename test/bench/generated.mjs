import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { sampleEstate } from '../../dist/src/demo/sample-estate.js';
import { benchApi } from './api.mjs';
import { currentSubject, record, THIS_TREE } from './comparison.mjs';
import { scaled, writeEstate } from './estate.mjs';
import { benchExposure } from './exposure.mjs';
import { withBench } from './harvested.mjs';
import { benchImpact } from './impact.mjs';
import { describeCost } from './measure.mjs';
import { benchUpgrade } from './upgrade.mjs';

const SOURCES = [{ name: 'lake', type: 'export', config: { path: 'export' } }];

/** A first run on a share of the full estate, and the next day's. */
export function benchEstate(share) {
  return withBench(async (bench) => {
    const { folder, configure, harvest } = bench;

    configure({ sources: SOURCES });

    for (const isNextDay of [false, true]) {
      writeEstate(join(folder, 'export'), scaled(share), { isNextDay });
      await harvest(`${share * 100}% of the generated estate${isNextDay ? ', the next day' : ''}`);
    }

    if (currentSubject() !== THIS_TREE) return benchUpgrade(bench);

    await benchImpact(bench, scaled(share));
    for (const report of ['cleanup', 'unused']) record(report, await bench.runAs('table', report));
    record('dump', await bench.runAs('table', 'dump', 'dump'));
    await benchApi(bench.home, join(folder, 'export'), { duringHarvest: false });
    await benchExposure(bench, scaled(share), SOURCES);
  });
}

export function benchDemo() {
  return withBench(async ({ folder, harvest }) => {
    sampleEstate(Date.now()).write(join(folder, 'export'));
    await harvest("The demo's estate", '--from', 'export');
  });
}

export function benchCatalogs() {
  return withBench(async ({ folder, harvest }) => {
    const size = { tables: 200, schemas: 1, edges: 0, statements: 0, fingerprints: 0 };

    writeEstate(join(folder, 'export'), size, {
      reshape({ tables }) {
        for (const [index, table] of tables.entries()) table.catalog = `c${index}`;
      },
    });
    await harvest('200 catalogs of one table', '--from', 'export');
  });
}

/** The same two runs on a tenth, each published to a DataHub that accepts everything. */
export async function benchPublishing() {
  const server = createServer((request, response) =>
    request.resume().on('end', () => response.end('{"noCode":"true","value":"success"}')),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const sink = {
    type: 'datahub-rest',
    config: { server: `http://127.0.0.1:${server.address().port}` },
  };

  await withBench(async ({ folder, configure, run }) => {
    for (const isNextDay of [false, true]) {
      writeEstate(join(folder, 'export'), scaled(0.1), { isNextDay });
      configure({ sources: SOURCES });
      await run('harvest');

      configure({ sources: SOURCES, sinks: [sink] });
      const cost = await run('publish');
      const [{ sent, unchanged }] = cost.report;

      record(
        `Publishing 10% of the generated estate${isNextDay ? ', the next day' : ''}`,
        cost,
        `${sent} records sent, ${unchanged} unchanged`,
      );
    }
  }).finally(() => server.close());
}

const AT = Date.parse('2026-02-20T00:00:00Z');

/** Each has a size, and what to do to an estate of that size. */
const SHAPES = {
  'One schema of 50,000 tables': {
    tables: 50_000,
    reshape({ tables }) {
      for (const table of tables) {
        const name = [table.name, table.schema, table.catalog].join('_');

        Object.assign(table, { catalog: 'c', schema: 's', name });
      }
    },
  },

  '20,000 schemas': {
    tables: 20_000,
    reshape({ tables }) {
      for (const [index, table] of tables.entries()) table.schema = `s${index}`;
    },
  },

  'A table of 10,000 columns, and its copy': {
    tables: 100,
    reshape({ tables: [table, copy], edges }) {
      table.columns = Array.from({ length: 10_000 }, (_, index) => ({
        name: `reading_${index}`,
        type: 'double',
      }));
      copy.columns = table.columns.slice(1);
      edges.push({ source: table, target: copy, at: AT });
    },
  },

  'A table with 5,000 upstreams': {
    tables: 5001,
    reshape({ tables: [target, ...sources], edges }) {
      for (const source of sources) edges.push({ source, target, at: AT });
    },
  },

  'A cycle of 5,000 tables': {
    tables: 5000,
    reshape({ tables, edges }) {
      for (const [index, target] of tables.entries()) {
        edges.push({ source: tables.at(index - 1), target, at: AT });
      }
    },
  },
};

/** Each is harvested and published to a file. Then the lineage of its first table is walked. */
export async function benchShapes() {
  for (const [title, { tables, reshape }] of Object.entries(SHAPES)) {
    await withBench(async ({ folder, configure, harvest, run }) => {
      const size = { tables, schemas: 150, edges: 0, statements: 0, fingerprints: 0 };
      const first = writeEstate(join(folder, 'export'), size, { reshape });

      configure({ sources: SOURCES, sinks: [{ type: 'file', config: { filename: 'out.json' } }] });
      await harvest(title);

      const walk = await run('lineage', first, '--depth', '100');
      console.log(`  lineage of one table: ${walk.report.length} edges, ${describeCost(walk)}`);
    });
  }
}
