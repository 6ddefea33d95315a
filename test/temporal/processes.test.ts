import { spawn, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { isRunning } from '../../src/temporal/processes.js';

test('a process is running from the moment that it is started', () => {
  const answers = Array.from({ length: 50 }, () => {
    const child = spawn('sleep', ['30']);
    const answer = isRunning(child.pid);
    child.kill();

    return answer;
  });

  expect(answers).not.toContain(false);
});

test.runIf(process.platform === 'linux')('a zombie process is not running', () => {
  const child = spawn('true');

  // Node cannot collect the child's exit status while this blocks.
  spawnSync('sleep', ['0.5']);

  expect(isRunning(child.pid)).toBe(false);
});
