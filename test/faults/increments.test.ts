import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ChangingEstate, interval, past, WINDOW_DAYS } from '../support/changing-estate.js';
import { Project } from '../support/project.js';
import { SERVERS } from '../support/sinks.js';
import { crashAfter, publishSteps } from '../support/steps.js';

// To search further: LAKEMAP_TEST_SEED=7 LAKEMAP_TEST_RUNS=200 npx vitest run test/faults/increments
const SEARCH = {
  seed: Number(process.env.LAKEMAP_TEST_SEED ?? 97),
  numRuns: Number(process.env.LAKEMAP_TEST_RUNS ?? 2),
  unbiased: true,
  // Shrinking a failure takes many minutes, so it is done only in a search.
  endOnFailure: process.env.LAKEMAP_TEST_SEED === undefined,
};

/** All that a reader can see. To compare another report, add it here. */
const REPORTS = {
  tables: (project) => project.json('tables'),
  // A table's origin is remembered on purpose.
  show: async (project) => (await project.everyTable()).map(({ origin: _, ...table }) => table),
  lineage: (project) => project.json('lineage'),
  queries: (project) => project.json('queries', '--limit', '1000'),
  unused: (project) => project.json('unused'),
  exposure: (project) => project.json('exposure', '--all'),
  access: (project) => project.json('access', 'account users'),
  async stalled(project) {
    const [table] = await project.tableNames();

    return table && (await project.json('diff', '--upstream-of', table)).stalled;
  },
  async impact(project) {
    const [table] = await project.tableNames();

    return table && project.json('impact', table);
  },
  async consumers(project) {
    const uses = (await project.everyTable()).flatMap((table) => table.written_by);
    const reports = [];

    for (const id of new Set(
      uses.map(({ workspace, kind, id }) => [workspace, kind, id].filter(Boolean).join(':')),
    ))
      reports.push(await project.cli('lineage', '--consumer', id, '--format', 'json'));

    return reports.map(({ code, stdout }) => ({ code, stdout }));
  },
  duplicates: async (project) => sorted(await project.json('duplicates', '--all')),
  schemas: (project) => project.json('duplicates', '--schemas', '--all'),
  async cleanup(project) {
    const plan = await project.json('cleanup');

    return { ...plan, copies: sorted(plan.copies) };
  },
};

/** A group's number is remembered on purpose (see docs/reference/lineage.md), and lists are in its order. */
function sorted(entries) {
  return entries
    .map(({ group_id: _, ...entry }) => entry)
    .sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
}

/** With `commitsToCrash`, the run crashes after that many commits, and is resumed, until it is through. */
async function harvestAndLook(project, estate, commitsToCrash = Number.POSITIVE_INFINITY) {
  let report;

  project.writeExport(estate.toExport());

  do {
    const onCommit = crashAfter(commitsToCrash);

    report = await project.harvest(undefined, { acceptRemovals: true, onCommit });
  } while (report.error?.includes('Simulated crash'));

  const { status, error, counts, usage, warnings } = report;
  const seen = { status, error, counts, usage, warnings };

  for (const [name, report] of Object.entries(REPORTS)) seen[name] = await report(project);

  return seen;
}

/** A dry run makes every record afresh, so it finds whatever a publication has wrongly left out. */
async function expectAllPublished(project) {
  const reports = await publishSteps(await project.context());

  expect(reports).toMatchObject(reports.map(() => ({ status: 'complete', refused: 0 })));
  expect(await project.json('publish', '--dry-run')).toEqual([]);
}

async function expectNoTraceOfEarlierRuns(firstSteps, intervals, countsColumns, commitsToCrash) {
  const newProject = (topLevel) =>
    new Project().useExport(
      {
        lineage_lookback_days: WINDOW_DAYS,
        usage_lookback_days: WINDOW_DAYS,
        include_column_usage_stats: countsColumns,
      },
      topLevel,
    );

  const estate = new ChangingEstate(firstSteps);
  const servers = await Promise.all(Object.values(SERVERS).map((start) => start()));
  const longLived = newProject({ tables_per_shard: 3, sinks: servers.map(({ sink }) => sink) });

  await longLived.harvest(estate.toExport());
  await expectAllPublished(longLived);

  for (const each of intervals) {
    estate.pass(each);

    const seen = await harvestAndLook(longLived, estate, commitsToCrash);

    expect(seen).toMatchObject({ status: 'complete' });
    expect(seen).toEqual(await harvestAndLook(newProject(), estate));
    await expectAllPublished(longLived);
  }
}

test(
  'after any changes to an export, read in shards and with crashes, the map is that of a fresh home, and the sinks have it',
  { timeout: 0 },
  () =>
    fc.assert(
      fc.asyncProperty(
        past,
        fc.array(interval, { minLength: 1, maxLength: 6, size: 'max' }),
        fc.boolean(),
        fc.integer({ min: 15, max: 45 }),
        expectNoTraceOfEarlierRuns,
      ),
      SEARCH,
    ),
);
