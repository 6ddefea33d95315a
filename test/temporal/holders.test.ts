import { expect, onTestFinished, test, vi } from 'vitest';
import { watchHolders } from '../../src/temporal/holders.js';

const HOLDER = { workflowId: 'harvest', executionId: '1', taskQueue: 'lakemap' };

/** Watches an open workflow whose query is cut off after some time. */
function cutOffAfter(ms) {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());

  const handle = {
    describe: async () => ({ status: { name: 'RUNNING' } }),
    query: async () => {
      vi.setSystemTime(Date.now() + ms);
      throw new Error('Call cancelled');
    },
  };

  return watchHolders({ workflow: { getHandle: () => handle }, withDeadline: (_, call) => call() });
}

test('a query that the server cuts off at the deadline means that nobody answers', async () => {
  expect(await cutOffAfter(14_990).isLive(HOLDER)).toBe(false);
});

test('a query that fails at once says nothing of the holder', async () => {
  await expect(cutOffAfter(10).isLive(HOLDER)).rejects.toThrow('Call cancelled');
});
