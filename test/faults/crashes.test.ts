import { expect, test } from 'vitest';
import { sampleLakehouse } from '../../src/demo/sample-estate.js';
import { COLUMNS, DAY, estateOf, inLetters, numbered, RECENTLY } from '../support/estates.js';
import { harvested, Project } from '../support/project.js';
import { queryHistory } from '../support/query-history.js';
import { comparableMap, overRest } from '../support/rest.js';
import { expectSameOutcome } from '../support/scenario.js';
import { crashAfter } from '../support/steps.js';

// Each test crashes a step after one commit upon another, and compares with an undisturbed run.

/** On each day, a recorded write one way and a parsed one the other. */
function writingOn(...daysAgo) {
  const estate = estateOf('c.s.a', 'c.s.b').event('c.s.a', null);

  for (const days of daysAgo) {
    const at = RECENTLY - days * DAY;

    estate.event('c.s.a', 'c.s.b', { at, by: ['JOB', `${days}`] });
    estate.statement(`INSERT INTO c.s.a (id) SELECT id + ${days} FROM c.s.b`, { at });
  }

  return estate;
}

test('a correction gives the same map however often its run crashes', async () => {
  const { project } = await harvested(writingOn(9, 1));
  const { project: fresh } = await harvested(writingOn(9));

  project.writeExport(writingOn(9));

  for (const step of ['streamLineage', 'readUsage']) {
    for (let attempt = 0; attempt < 8; attempt += 1) {
      const report = await project.harvest(undefined, { onCommit: crashAfter(1, step) });

      expect(report).toMatchObject({ run: 2, status: 'failed' });
    }
  }

  expect(await project.harvest()).toMatchObject({ run: 2, status: 'complete' });
  expect(await project.json('lineage')).toEqual(await fresh.json('lineage'));
  expect((await project.json('show', 'c.s.a')).consumers).toBe(1);
});

test('the sample ends the same, however often its backfill and its lineage crash', async () => {
  const project = new Project().writeExport(sampleLakehouse(RECENTLY));

  for (const step of ['backfillFederation', 'resolveLineage']) {
    for (let crashes = 0; crashes < 6; crashes += 1) {
      expect((await project.harvest(undefined, { onCommit: crashAfter(1, step) })).status).toBe(
        'failed',
      );
    }
  }

  await project.harvest();
  await expectSameOutcome(project, (await harvested(sampleLakehouse(RECENTLY))).project);
});

test('a crash after any commit changes no count of usage', async () => {
  const undisturbed = await harvested(queryHistory(), { page_size: 2 });
  const project = new Project().useExport({ page_size: 2 }).writeExport(queryHistory());

  let report;
  let crashes = -1;

  do {
    report = await project.harvest(undefined, { onCommit: crashAfter(1, 'readUsage') });
    crashes += 1;
  } while (report.status === 'failed');

  expect(crashes).toBeGreaterThan(8);
  expect(report).toMatchObject({
    usage: undisturbed.report.usage,
    warnings: undisturbed.report.warnings,
  });
  expect(await project.everyTable()).toEqual(await undisturbed.project.everyTable());
});

test('scoring gives the same groups after a crash at any page', async () => {
  const estate = estateOf();

  for (let index = 1000; index < 3100; index += 1) {
    const columns = [
      'id int',
      ...['p', 'q', 'r'].map((prefix) => `${prefix}${inLetters(index)} int`),
    ];

    estate.table(`a.s.${inLetters(index)}`, columns);
    if (index % 3 === 0) estate.table(`b.s.${inLetters(index)}`, columns.slice(1));
  }

  const read = async (project) => [
    await project.json('duplicates', '--all'),
    await project.json('duplicates', '--schemas', '--threshold', '0.3'),
  ];

  const expected = await read((await harvested(estate)).project);
  expect(expected.map(({ length }) => length)).toEqual([700, 1]);

  // Each attempt stores one page and crashes.
  const project = new Project().writeExport(estate);
  let attempts = 0;
  let report;

  do {
    attempts += 1;
    report = await project.harvest(undefined, { onCommit: crashAfter(1, 'scoreDuplicates') });
  } while (report.status === 'failed' && attempts < 20);

  expect(attempts).toBe(12);
  expect(await read(project)).toEqual(expected);
});

test('over REST, a crash after any page ends in the same map, and costs no more than that page', async () => {
  const estate = estateOf(...numbered('main.a.t', 7), ...numbered('main.b.t', 2))
    .primaryKey('main.b.t00001', 'id')
    .table('main.b.v', COLUMNS, { view: 'SELECT * FROM main.a.t00001' })
    .event('main.a.t00000', 'main.b.t00000', { columns: [['id', 'id']] });
  const keys = { include_usage_statistics: false };

  const undisturbed = await overRest(estate, keys);
  await undisturbed.project.harvest();

  for (const [step, commits] of [
    ['readInventory', 6],
    ['readInventory', 9],
    ['readInventory', 12],
    ['streamLineage', 2],
  ]) {
    const { project, rest } = await overRest(estate, keys);

    expect((await project.harvest(undefined, { onCommit: crashAfter(commits, step) })).status).toBe(
      'failed',
    );
    expect(await project.harvest()).toMatchObject({ status: 'complete', resumed: true });
    expect(await comparableMap(project)).toEqual(await comparableMap(undisturbed.project));
    expect(rest.asked('table-lineage')).toHaveLength(
      undisturbed.rest.asked('table-lineage').length,
    );
  }
});
