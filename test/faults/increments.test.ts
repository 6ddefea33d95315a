import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ChangingEstate, interval, past, WINDOW_DAYS } from '../support/changing-estate.js';
import { Project } from '../support/project.js';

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
  async impact(project) {
    const [table] = await project.tableNames();

    return table && project.json('impact', table);
  },
  duplicates: async (project) => sorted(await project.json('duplicates', '--all')),
  schemas: (project) => project.json('duplicates', '--schemas', '--all'),
  async cleanup(project) {
    const plan = await project.json('cleanup');

    return { ...plan, copies: sorted(plan.copies) };
  },
};

/** A group's number is remembered on purpose (see docs/lineage.md), and lists are in its order. */
function sorted(entries) {
  return entries
    .map(({ group_id: _, ...entry }) => entry)
    .sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
}

async function harvestAndLook(project, estate) {
  const { status, error, counts, usage, warnings } = await project.harvest(estate.toExport(), {
    acceptRemovals: true,
  });
  const seen = { status, error, counts, usage, warnings };

  for (const [name, report] of Object.entries(REPORTS)) seen[name] = await report(project);

  return seen;
}

async function expectNoTraceOfEarlierRuns(firstSteps, intervals, countsColumns) {
  const newProject = () =>
    new Project().useExport({
      lineage_lookback_days: WINDOW_DAYS,
      usage_lookback_days: WINDOW_DAYS,
      include_column_usage_stats: countsColumns,
    });

  const estate = new ChangingEstate(firstSteps);
  const longLived = newProject();

  await longLived.harvest(estate.toExport());

  for (const each of intervals) {
    estate.pass(each);

    const seen = await harvestAndLook(longLived, estate);

    expect(seen).toMatchObject({ status: 'complete' });
    expect(seen).toEqual(await harvestAndLook(newProject(), estate));
  }
}

test('after any changes to an export, the map is that of a fresh home', { timeout: 0 }, () =>
  fc.assert(
    fc.asyncProperty(
      past,
      fc.array(interval, { minLength: 1, maxLength: 6, size: 'max' }),
      fc.boolean(),
      expectNoTraceOfEarlierRuns,
    ),
    SEARCH,
  ),
);
