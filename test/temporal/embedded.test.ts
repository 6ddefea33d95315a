import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findTemporalBinary } from '../../src/temporal/binary.js';
import { DevServer } from '../../src/temporal/dev-server.js';
import { joinEmbeddedServer } from '../../src/temporal/embedded.js';
import { freePort } from '../../src/temporal/ports.js';
import { isRunning } from '../../src/temporal/processes.js';
import { isolatedEnv, scratchFolder } from '../support/scratch.js';

describe('the embedded server', () => {
  function newHome() {
    const home = scratchFolder();
    const server = new DevServer(join(home, 'temporal'));
    onTestFinished(() => server.stop());

    return {
      home,
      server,
      enter: () => joinEmbeddedServer({ home, env: isolatedEnv(), announce: () => {} }),
    };
  }

  test('is shared by those who come at once, and stopped by the last to leave', async () => {
    const { server, enter } = newHome();
    const [first, second] = await Promise.all([enter(), enter()]);
    const { pid } = server.running();

    expect(second.address).toBe(first.address);

    await first.leave();
    expect(isRunning(pid)).toBe(true);

    await second.leave();
    expect(isRunning(pid)).toBe(false);
  });

  test('never signals a process that merely has the recorded id', async () => {
    const { home, server, enter } = newHome();

    mkdirSync(join(home, 'temporal'));
    writeFileSync(
      join(home, 'temporal', 'server.json'),
      JSON.stringify({ pid: process.pid, port: await freePort(), uiPort: await freePort() }),
    );

    const joined = await enter();
    expect(server.running().pid).not.toBe(process.pid);

    await joined.leave();
  });

  test('takes no port that the system could give to the server itself, and then keeps its own', async () => {
    const { home, server, enter } = newHome();

    mkdirSync(join(home, 'temporal'));
    writeFileSync(
      join(home, 'temporal', 'server.json'),
      JSON.stringify({ pid: process.pid, port: 40_001, uiPort: 40_003 }),
    );

    await (await enter()).leave();
    const { port, uiPort } = server.lastStart();

    expect(Math.max(port, uiPort)).toBeLessThan(32_768);
    expect(uiPort).not.toBe(port);

    await (await enter()).leave();
    expect(server.lastStart()).toMatchObject({ port, uiPort });
  });

  test('that cannot start says why', async () => {
    const { home, enter } = newHome();

    mkdirSync(join(home, 'temporal'));
    writeFileSync(
      join(home, 'temporal', 'temporal.db'),
      'not a database, but long enough to look like one at first',
    );

    await expect(enter()).rejects.toThrow(/did not start.*temporal\.db is damaged, delete it/);
  });
});

describe('the Temporal binary', () => {
  const program = (folder) => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'temporal'), '', { mode: 0o755 });

    return join(folder, 'temporal');
  };

  const failing = { name: 'first', install: () => Promise.reject(new Error('no network')) };
  const inapplicable = { name: 'second', install: async () => undefined };
  const working = { name: 'third', install: async (folder) => program(folder) };

  test('is the one named, else on the PATH, else cached, else installed once', async () => {
    const folder = scratchFolder();
    const env = { PATH: join(folder, 'bin'), LAKEMAP_CACHE: join(folder, 'cache') };
    const find = (more, installers = []) =>
      findTemporalBinary({ ...env, ...more }, () => {}, installers);

    expect(await find({}, [failing, inapplicable, working])).toBe(
      join(folder, 'cache', 'temporal'),
    );
    expect(readdirSync(env.LAKEMAP_CACHE)).toEqual(['temporal']);
    expect(await find({})).toBe(join(folder, 'cache', 'temporal'));

    const onPath = program(env.PATH);
    expect(await find({})).toBe(onPath);

    const named = program(join(folder, 'elsewhere'));
    expect(await find({ LAKEMAP_TEMPORAL_CLI: named })).toBe(named);
    await expect(find({ LAKEMAP_TEMPORAL_CLI: join(folder, 'nothing') })).rejects.toThrow(
      'is not a program',
    );
  });

  test('that cannot be had comes with how to install one', async () => {
    const env = { PATH: scratchFolder(), LAKEMAP_CACHE: scratchFolder() };

    await expect(findTemporalBinary(env, () => {}, [failing])).rejects.toThrow(
      /first: no network\nInstall it from .*TEMPORAL_ADDRESS/,
    );
  });
});
