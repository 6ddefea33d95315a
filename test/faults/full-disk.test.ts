import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { run, start } from '../support/processes.js';
import { Scenario } from '../support/scenario.js';
import { until } from '../support/scratch.js';

const DISK_BYTES = 32 * 1024 * 1024;

/** Puts a home on a small disk of its own, which only root may do. */
function onSmallDisk({ home }, skip) {
  mkdirSync(home);

  const { status } = spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${DISK_BYTES}`, 'tmpfs', home]);
  skip(status !== 0, 'This user may not mount a file system.');
  onTestFinished(() => void execFileSync('umount', ['--lazy', home]));

  const ballast = join(home, 'ballast');

  return {
    fill: () => expect(() => writeFileSync(ballast, Buffer.alloc(DISK_BYTES))).toThrow('ENOSPC'),
    makeRoom: () => rmSync(ballast),
  };
}

test('a harvest whose disk fills up fails, names the disk, and resumes once there is room', async ({
  skip,
}) => {
  const scenario = await Scenario.create();
  const { project } = scenario;
  const disk = onSmallDisk(project, skip);
  const gate = scenario.gate('edges', 6);

  const harvest = start(project, 'harvest');
  await gate.reached();
  disk.fill();
  gate.open({});

  const failure = {
    code: 1,
    stderr: expect.stringMatching(`The disk that holds ${project.home}\\S* is full`),
  };

  expect(await harvest.ended).toMatchObject(failure);
  expect(harvest.stderr).not.toMatch(/backup|delete it|not expected/);
  expect(await run(project, 'harvest')).toMatchObject(failure);

  disk.makeRoom();

  expect(await run(project, 'harvest')).toMatchObject({ code: 0, json: { run: 1, resumed: true } });
  await scenario.expectUndisturbed({ spare: 6 });
});

test('the web app says that a run has stopped for a full disk', async ({ skip }) => {
  const scenario = await Scenario.create();
  const { project } = scenario;
  const disk = onSmallDisk(project, skip);
  const gate = scenario.gate('edges', 6);

  const [, url] = await start(project, 'up', '--port', '0').says(/Web app\s+(http:\S+)/);
  const scan = () => fetch(`${url}/api/catalog/scan-all`, { method: 'POST' });
  const status = async () => (await fetch(`${url}/api/catalog/scan-status`)).json();

  await until('a scan starts', async () => (await scan()).ok);
  await gate.reached();
  disk.fill();
  gate.open({});

  await until('the scan has failed', async () => (await status()).state === 'failed');
  expect((await status()).error).toMatch(`The disk that holds ${project.home}`);

  disk.makeRoom();

  await until('the scan is complete', async () => {
    const { state } = await status();
    if (state === 'failed') await scan();

    return state === 'completed';
  });
});
