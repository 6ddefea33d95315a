import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DevServer } from '../../src/temporal/dev-server.js';
import { onFinished } from './lifetime.js';
import { until } from './scratch.js';

export const LAKEMAP = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));

/** The built CLI as a process of its own. It is killed when the test ends, if it has not exited. */
export function spawnLakemap(args, { env, cwd }) {
  const child = spawn(process.execPath, [LAKEMAP, ...args], {
    env,
    cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const closed = once(child, 'close');

  const running = {
    pid: child.pid,
    stdout: '',
    stderr: '',
    ended: closed.then(([code]) => ({ code, stdout: running.stdout, stderr: running.stderr })),

    kill(signal = 'SIGKILL') {
      child.kill(signal);

      return running.ended;
    },

    signal: (signal) => child.kill(signal),

    /** Waits for a line of its output, and gives the match. */
    says: (pattern) =>
      until(`lakemap ${args[0]} says ${pattern}`, () => {
        const match = pattern.exec(running.stdout + running.stderr);
        if (!match && child.exitCode !== null)
          throw new Error(`lakemap ${args[0]} exited: ${running.stderr}`);

        return match;
      }),
  };

  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      running[name] += text;
    });
  }

  onFinished(() => running.kill());

  return running;
}

export function embeddedServerOf(project) {
  return new DevServer(join(project.home, 'temporal'));
}

/** Starts a command in a project, and sees that no embedded server outlives the test. */
export function start(project, ...args) {
  onFinished(() => embeddedServerOf(project).stop());

  return spawnLakemap(project.args(...args), { env: project.env, cwd: project.folder });
}

/** Runs a command to its end, and gives its JSON result too. */
export async function run(project, ...args) {
  return withJson(await start(project, ...args, '--format', 'json').ended);
}

export function withJson(ended) {
  return { ...ended, json: ended.stdout === '' ? undefined : JSON.parse(ended.stdout) };
}

export async function startWorker(project, ...args) {
  const worker = start(project, 'worker', ...args);
  await worker.says(/Workflow type/);

  return worker;
}
