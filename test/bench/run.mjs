// Prints figures, and asserts none. docs/performance.md says what each benchmark does.
import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { benchApi } from './api.mjs';
import { benchCopies, benchScoring } from './duplicates.mjs';
import { benchEstate, benchPublishing, benchShapes } from './generated.mjs';
import { benchGlue } from './glue.mjs';
import { withBench, withHarvested } from './harvested.mjs';
import { benchPlan } from './plan.mjs';
import { benchSql } from './sql.mjs';

const BENCHMARKS = {
  calibrated: () => given('../shared/corpora/duplicates/make-estate.py', benchCalibrated),
  tenth: () => benchEstate(0.1),
  estate: () => benchEstate(1),
  publishing: benchPublishing,
  glue: () => given('../shared/examples/glue-mock.mjs', benchGlue),
  shapes: benchShapes,
  copies: benchCopies,
  plan: benchPlan,
  sql: benchSql,
};

const asked = process.argv.slice(2);

for (const benchmark of (asked.length > 0 ? asked : Object.keys(BENCHMARKS)).map(benchmarkFor)) {
  await benchmark();
}

function benchmarkFor(name) {
  if (Object.hasOwn(BENCHMARKS, name)) return BENCHMARKS[name];

  const path = resolve(process.env.INIT_CWD ?? '.', name);

  if (!existsSync(path)) {
    console.error(
      `There is no ${path}. Name an export folder, a JSON Lines file of statements, or any of: ${Object.keys(BENCHMARKS).join(', ')}.`,
    );
    process.exit(2);
  }

  return () => (statSync(path).isDirectory() ? benchExport(path) : benchSql(path));
}

function benchExport(folder) {
  return withHarvested(folder, async (home) => {
    await benchScoring(home);
    await benchApi(home, folder);
  });
}

function benchCalibrated(script) {
  return withBench(({ folder, harvest }) => {
    execFileSync('python3', [script, 'calibrated', join(folder, 'export')]);

    return harvest('The calibrated estate', '--from', 'export');
  });
}

/** For the benchmarks whose input is no part of this project. */
function given(path, bench) {
  return existsSync(path) ? bench(resolve(path)) : console.log(`Skipped: there is no ${path}.`);
}
