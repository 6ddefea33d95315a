// Prints figures, and asserts none. docs/reference/performance.md says what each benchmark does.
import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { benchApi } from './api.mjs';
import { measuring, printComparison, THIS_TREE } from './comparison.mjs';
import { benchCopies, benchScoring } from './duplicates.mjs';
import {
  benchCatalogs,
  benchDemo,
  benchEstate,
  benchPublishing,
  benchShapes,
} from './generated.mjs';
import { benchGlue } from './glue.mjs';
import { withBench, withHarvested } from './harvested.mjs';
import { benchMillion } from './million.mjs';
import { benchPlan } from './plan.mjs';
import { buildRevision } from './revision.mjs';
import { benchSql } from './sql.mjs';

/** These use only the CLI, so they can measure another revision too. */
const COMPARABLE = {
  calibrated: () => given('../shared/corpora/duplicates/make-estate.py', benchCalibrated),
  tenth: () => benchEstate(0.1),
  estate: () => benchEstate(1),
  publishing: benchPublishing,
  glue: () => given('../shared/examples/glue-mock.mjs', benchGlue),
  demo: benchDemo,
  catalogs: benchCatalogs,
  shapes: benchShapes,
};

const BENCHMARKS = {
  ...COMPARABLE,
  million: benchMillion,
  copies: benchCopies,
  plan: benchPlan,
  sql: benchSql,
};

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { against: { type: 'string' } },
});

const asked = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS);
const benchmarks = new Map(asked.map((name) => [name, benchmarkFor(name)]));

const earlier = values.against && {
  name: values.against,
  cli: buildRevision(values.against),
  figures: new Map(),
};

for (const [name, benchmark] of benchmarks) {
  for (const build of earlier && name in COMPARABLE ? [earlier, THIS_TREE] : [THIS_TREE]) {
    if (earlier) console.log(`\n${name}: ${build.name}`);
    await measuring(build, benchmark);
  }
}

if (earlier) printComparison(earlier);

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
