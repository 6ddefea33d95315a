// A million tables on PostgreSQL, with two workers, one of which is killed on the way.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { connectTemporal } from '../../dist/src/temporal/service.js';
import { isolatedEnv, LAKEMAP } from '../conformance/lakemap.mjs';
import { scaled, writeEstate } from './estate.mjs';
import { withBench } from './harvested.mjs';
import { listProcesses, measure, TICKS_PER_SECOND } from './measure.mjs';

const SIZE = { ...scaled(1), tables: 1_000_000, schemas: 10_500, edges: 1_000_000 };

/** A worker is killed once this many rows of lineage are stored. */
const ROWS_BEFORE_KILL = 300_000;

export function benchMillion() {
  const url = process.env.BENCH_POSTGRES;
  if (!url) return console.log('Skipped: set BENCH_POSTGRES to the URL of an empty database.');

  return withBench(async ({ folder, home, configure }) => {
    writeEstate(join(folder, 'export'), SIZE);
    configure({ sources: [{ name: 'lake', type: 'export', config: { path: 'export' } }] });

    const temporal = await connectTemporal({ home, env: isolatedEnv(home), announce() {} });
    const database = new pg.Pool({ connectionString: url });

    // Each process has a home of its own, as it would on a machine of its own.
    const optionsFor = (name) => ({
      cwd: folder,
      env: {
        ...isolatedEnv(join(folder, name)),
        LAKEMAP_STORE: url,
        TEMPORAL_ADDRESS: temporal.endpoint.address,
      },
    });

    const workers = [];

    try {
      await harvestOnFleet(workers, optionsFor, database);
    } finally {
      await Promise.all(workers.map((worker) => worker.end('SIGTERM')));
      await Promise.all([database.end(), temporal.close()]);
    }
  });
}

async function harvestOnFleet(workers, optionsFor, database) {
  const one = async (query) => Object.values((await database.query(query)).rows[0] ?? {})[0];
  const lakemap = (...args) => measure(process.execPath, [LAKEMAP, ...args], optionsFor('client'));
  const addWorker = async (name) => workers.push(await startWorker(name, optionsFor(name)));

  await addWorker('first');
  await addWorker('second');

  const start = performance.now();
  const seconds = () => Math.round((performance.now() - start) / 1000);
  const isRunning = async () => (await one('select status from run')) === 'running';

  await lakemap('harvest', '--detach');

  while (!((await one(`select rows from step where name = 'streamLineage'`)) > ROWS_BEFORE_KILL))
    await sleep(1000);

  await workers[0].end('SIGKILL');
  console.log(`The first worker was killed after ${seconds()} s, and a third takes its place.`);
  await addWorker('third');

  while (await isRunning()) await sleep(1000);

  console.log(`The run took ${seconds()} s.`);
  console.log((await lakemap('runs', '1')).stdout);
  console.log(`Store: ${await one('select pg_size_pretty(pg_database_size(current_database()))')}`);

  for (const worker of workers) await worker.end('SIGTERM');
}

async function startWorker(name, options) {
  const child = spawn(process.execPath, [LAKEMAP, 'worker'], {
    ...options,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  await once(child.stdout, 'data');

  return {
    async end(signal) {
      if (child.exitCode !== null || child.signalCode !== null) return;

      const [, peak] = readFileSync(`/proc/${child.pid}/status`, 'utf8').match(/VmHWM:\s+(\d+)/);
      const { used } = [...listProcesses()].find(({ pid }) => pid === child.pid);

      console.log(
        `The ${name} worker: ${Math.round(used / TICKS_PER_SECOND)} CPU-s, at most ${((peak * 1024) / 1e9).toFixed(2)} GB`,
      );

      child.kill(signal);
      await once(child, 'exit');
    },
  };
}
