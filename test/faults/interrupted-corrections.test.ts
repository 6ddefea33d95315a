import { expect, test } from 'vitest';
import { DAY, estateOf, RECENTLY } from '../support/estates.js';
import { harvested } from '../support/project.js';
import { crashAfter } from '../support/steps.js';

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
