import { expect, test } from 'vitest';
import { sampleLakehouse } from '../../../src/demo/sample-estate.js';
import { RECENTLY } from '../../support/estates.js';
import { harvested, seeded } from '../../support/project.js';
import { expectSameOutcome } from '../../support/scenario.js';

test('seeding an export from memory stores what harvesting its files does', async () => {
  const { project } = await seeded(sampleLakehouse(RECENTLY));
  const { project: fromFiles } = await harvested(sampleLakehouse(RECENTLY));

  await expectSameOutcome(project, fromFiles);
  expect(await project.everyTable()).toEqual(await fromFiles.everyTable());
});
