import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { isolatedEnv, withLakemap } from '../conformance/lakemap.mjs';
import { currentSubject, record } from './comparison.mjs';
import { measure, peakOf } from './measure.mjs';

/** Gives `use` a folder of its own, and ways to time the built CLI in it. */
export function withBench(use) {
  return withLakemap({}, ({ home }) => {
    const folder = join(home, '..');

    const runAs = (format, ...args) =>
      measure(process.execPath, [currentSubject().cli, ...args, '--format', format], {
        cwd: folder,
        env: isolatedEnv(home),
      });

    const run = async (...args) => {
      const cost = await runAs('json', ...args);

      return { ...cost, report: JSON.parse(cost.stdout) };
    };

    return use({
      folder,
      home,
      run,
      runAs,
      configure: (config) => writeFileSync(join(folder, 'lakemap.yml'), JSON.stringify(config)),
      harvest: async (title, ...args) => printHarvest(title, home, await run('harvest', ...args)),
    });
  });
}

/** Harvests an export, and gives `use` the home that holds the result. */
export function withHarvested(folder, use) {
  return withBench(async ({ home, harvest }) => {
    await harvest(folder, '--from', folder);

    return use(home);
  });
}

function printHarvest(title, home, cost) {
  const { run, counts, steps, sinks } = cost.report;
  const { written, scoringStart } = lookInStore(home, run);

  const times = steps
    .filter(({ seconds }) => seconds >= 0.5)
    .map(({ name, seconds }) => `${name} ${seconds.toFixed(1)} s`);

  const storeBytes = statSync(join(home, 'store.db')).size;

  record(
    title,
    { ...cost, storeBytes },
    `${counts.tables} tables, ${counts.columns} columns, ${counts.edges} edges, ${counts.column_edges} mappings, ${counts.duplicate_groups} groups`,
    times.join(', '),
    `${peakOf(cost.samples.filter(({ at }) => at < scoringStart))} before scoring`,
    `${written} rows written, to a store of ${Math.round(storeBytes / 1e6)} MB`,
    ...sinks.map(({ sent }) => `${sent} records sent`),
  );
}

function lookInStore(home, run) {
  const store = new Database(join(home, 'store.db'), { readonly: true });
  const one = (query) => store.prepare(query).pluck().get(run);

  const versioned = store
    .prepare(`select name from sqlite_master where type = 'table' and sql like '%opened_run%'`)
    .pluck()
    .all();
  const counts = versioned.map((table) =>
    one(`select count(*) from ${table} where opened_run = ?`),
  );
  const scoringStart = one(`select touched_at from step where name = 'resolveLineage' and run = ?`);

  store.close();

  return { written: counts.reduce((total, count) => total + count), scoringStart };
}
