import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { waitFor } from '../../src/network/waiting.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test.each([200, 900, 5000])('requests of %i ms each keep the heartbeat going', async (ms) => {
  const beats = [Date.now()];
  const watcher = { signal: new AbortController().signal, alive: () => beats.push(Date.now()) };

  for (let elapsed = 0; elapsed < 30_000; elapsed += ms) {
    const request = waitFor(new Promise((resolve) => setTimeout(resolve, ms)), watcher);
    await vi.advanceTimersByTimeAsync(ms);
    await request;
  }

  const silences = [...beats.slice(1), Date.now()].map((time, index) => time - beats[index]);

  expect(Math.max(...silences)).toBeLessThanOrEqual(1000);
});
