import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Worker } from '@temporalio/worker';
import { beforeAll, expect, test } from 'vitest';
import { Secrets } from '../../src/credentials/secrets.js';
import { createLogger } from '../../src/monitoring/logger.js';
import { installRuntime, workflowBundlePath } from '../../src/temporal/worker.js';
import { HISTORIES, releasesIn } from './fixtures.js';

const files = releasesIn(HISTORIES).flatMap((folder) =>
  readdirSync(folder).map((file) => join(folder, file)),
);

beforeAll(() => installRuntime(createLogger({ write: () => {} }, new Secrets(), {})));

function replay(text) {
  const history = JSON.parse(text);
  const { workflowId } = history.events[0].workflowExecutionStartedEventAttributes;

  return Worker.runReplayHistory(
    { workflowBundle: { codePath: workflowBundlePath() } },
    history,
    workflowId,
  );
}

test.each(files.map((file) => [relative(HISTORIES, file), file]))('%s replays', (_, file) =>
  expect(replay(readFileSync(file, 'utf8'))).resolves.toBeUndefined(),
);

test('there are histories, and one with other steps would not replay', async () => {
  const complete = files.find((file) => file.endsWith('complete.json'));
  const altered = readFileSync(complete, 'utf8').replace('"reconcile"', '"streamLineage"');

  await expect(replay(altered)).rejects.toThrow(/Nondeterminism/i);
});
