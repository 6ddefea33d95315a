import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isListening } from '../../src/temporal/ports.js';
import { estateOf } from '../support/estates.js';
import { embeddedServerOf, run, start, startWorker } from '../support/processes.js';
import { harvested } from '../support/project.js';
import { until } from '../support/scratch.js';

const LISTENING = '0A';
const LOOPBACK = '0100007F';

async function serving(project, ...args) {
  const command = start(project, ...args, '--port', '0');
  const [, url] = await command.says(/Web app\s+(http:\S+)/);
  const { temporal_url } = await (await fetch(`${url}/api/runs/1`)).json();

  return { command, temporal_url };
}

/** Every address on which a process of ours listens, as Linux lists them: in hexadecimal. */
function addressesOf(pid) {
  const files = openFilesOf(pid);

  return ['tcp', 'tcp6']
    .flatMap((table) => readFileSync(`/proc/net/${table}`, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === LISTENING && files.includes(`socket:[${fields[9]}]`))
    .map((fields) => fields[1].split(':'));
}

function openFilesOf(pid) {
  return readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`);
    } catch {
      return [];
    }
  });
}

test('a read-only app leads to no Temporal UI unless it is asked to, and no port has an HTTP API', async () => {
  const { project } = await harvested(estateOf('c.s.orders'));
  const server = embeddedServerOf(project);

  const readOnly = await serving(project, 'up', '--read-only');

  expect(readOnly.temporal_url).toBeNull();
  expect(readOnly.command.stdout).toMatch(/Temporal UI +off.*--temporal-ui/);

  const addresses = addressesOf(server.running().pid);
  expect(new Set(addresses.map(([host]) => host))).toEqual(new Set([LOOPBACK]));

  for (const port of addresses.map(([, port]) => Number.parseInt(port, 16))) {
    const reply = await fetch(`http://127.0.0.1:${port}/api/v1/namespaces`).catch(() => undefined);
    expect(reply?.status, `port ${port}`).not.toBe(200);
  }

  // Its server is left behind, and the next command adopts it.
  await readOnly.command.kill();
  const asked = await serving(project, 'up', '--read-only', '--temporal-ui');

  expect(asked.temporal_url).toContain(`:${server.running().uiPort}/`);
  await until('the UI answers', () => isListening(server.running().uiPort));
});

test("a read-only app switches off the UI of a worker's server, and the worker goes on", async () => {
  const { project } = await harvested(estateOf('c.s.orders'));
  const server = embeddedServerOf(project);

  await startWorker(project);
  expect((await serving(project, 'serve', '--read-only')).temporal_url).toBeNull();

  await until('the server is back', () => isListening(server.lastStart().port));
  expect(await isListening(server.running().uiPort)).toBe(false);

  await until('the worker takes a run', async () => {
    return (await run(project, 'harvest', '--detach')).code === 0;
  });
});
