import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { loadSettings } from '../../dist/src/config/config.js';
import { DEFAULT_SETTINGS } from '../../dist/src/config/report-settings.js';
import { ExportBuilder } from '../../dist/src/demo/export-builder.js';
import { columnsOf } from '../../dist/src/demo/sample-tables.js';
import { commitRun } from '../../dist/src/engine/close-run.js';
import { openRun } from '../../dist/src/engine/open-run.js';
import { committedView } from '../../dist/src/engine/runs.js';
import { Step } from '../../dist/src/engine/step.js';
import { DuplicateSearch } from '../../dist/src/features/duplicates/find-duplicates.js';
import { GroupIds } from '../../dist/src/features/duplicates/group-ids.js';
import { loadTableFacts } from '../../dist/src/features/duplicates/load-table-facts.js';
import { scoreDuplicates } from '../../dist/src/features/duplicates/score-duplicates.js';
import { openStore } from '../../dist/src/store/store.js';
import { withHarvested } from './harvested.mjs';

const IDLE = {
  signal: new AbortController().signal,
  beat() {},
  advanced() {},
  async yieldIfDue() {},
};
const NOBODY_IS_LIVE = { isLive: async () => false, terminate: async () => {} };
const HOLDER = { workflowId: 'bench', executionId: 'bench', taskQueue: 'none' };

export async function benchScoring(home) {
  const store = await openStore({ home });
  const job = { store, config: loadSettings(undefined, {}) };

  await timeDetection(job);
  await timeStep(job);
  await store.close();
}

/** From tables in memory to every group described, with its pairs, reasons and gold standard. */
async function timeDetection({ store }) {
  const view = await committedView(store.db);
  const profiles = await loadTableFacts(view, IDLE.yieldIfDue);
  const cpu = process.cpuUsage();

  const search = await DuplicateSearch.prepare(
    view,
    DEFAULT_SETTINGS.duplicates,
    IDLE.yieldIfDue,
    profiles,
  );
  let groups = 0;
  for await (const page of search.run(new GroupIds(new Map(), [], 0))) groups += page.length;

  console.log(`  scoring: ${cpuSince(cpu)} for ${groups} groups`);
}

function cpuSince(start) {
  const { user, system } = process.cpuUsage(start);

  return `${((user + system) / 1e6).toFixed(1)} CPU-s`;
}

/** As a first run does it: from reading the store to writing the last group. */
async function timeStep(job) {
  const { store } = job;

  for (const table of ['duplicate_group', 'schema_pair'])
    await store.db.deleteFrom(table).execute();

  const { lease } = await openRun(job, NOBODY_IS_LIVE, { holder: HOLDER, options: {} });
  const pauses = monitorEventLoopDelay();
  const [start, cpu] = [performance.now(), process.cpuUsage()];

  pauses.enable();
  await scoreDuplicates(new Step(job, lease, 'scoreDuplicates', IDLE));
  pauses.disable();

  const figures = [
    cpuSince(cpu),
    `${((performance.now() - start) / 1000).toFixed(1)} s`,
    `longest pause ${Math.round(pauses.max / 1e6)} ms`,
  ];

  console.log(`  the whole step, with the store: ${figures.join(', ')}`);

  await commitRun(job, lease);
}

/** Ten times the copies of one table should take ten times as long, and not a hundred. */
export async function benchCopies() {
  for (const count of [5000, 50_000]) {
    const folder = mkdtempSync(join(tmpdir(), `lakemap-${count}-copies-`));
    const estate = new ExportBuilder(Date.now());

    for (let copy = 0; copy < count; copy += 1) {
      estate.table(`tenants.t${copy}.students`, columnsOf('silver.students'));
    }

    estate.write(folder);
    await withHarvested(folder, benchScoring).finally(() => rmSync(folder, { recursive: true }));
  }
}
