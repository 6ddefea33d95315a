import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { estateOf } from '../support/estates.js';
import { CHECKOUT, Consumer, snapshotRepository } from '../support/installs.js';
import { execute, fromCondaForge } from '../support/programs.js';
import { until } from '../support/scratch.js';

const LTS = 26;
const INSTALL_TIMEOUT_MS = 1_200_000;

const SHIPPED = /^(dist\/|docs\/|examples\/|(LICENSE|README\.md|CHANGELOG\.md|package\.json)$)/;

function expectOnlyTheProduct(consumer) {
  const root = join(consumer.folder, 'node_modules', 'lakemap');
  const files = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(root.length + 1))
    .filter((file) => !file.startsWith('node_modules/'));

  const namesMapFile = (file) =>
    /\/\/# sourceMappingURL=(?!data:)\S+\s*$/.test(readFileSync(join(root, file), 'utf8'));

  expect(files).toContain('dist/workflow-bundle.js');
  expect(files.filter((file) => !SHIPPED.test(file) || /\.test\.|\.map$/.test(file))).toEqual([]);
  expect(files.filter(namesMapFile)).toEqual([]);
}

/** Commands load their code lazily, so a missing dependency would otherwise show only in its feature. */
async function expectEveryImportToResolve(consumer) {
  const script = `
    import { readdirSync } from 'node:fs';
    const root = './node_modules/lakemap/dist/src/';
    const isEntryPoint = (file) => /main\\.js$|^sql.worker\\.js$/.test(file);
    const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith('.js'));
    for (const file of files) if (!isEntryPoint(file)) await import(root + file);
    console.log(files.length);`;

  expect(Number(await consumer.run('node', '--input-type=module', '-e', script))).toBeGreaterThan(
    300,
  );
}

async function expectDemoAndWebApp(consumer) {
  const demo = await consumer.run(consumer.lakemap, 'demo', '--home', 'demo', '--format', 'json');
  const { status, counts } = JSON.parse(demo);

  expect(status).toBe('complete');
  expect(Math.min(...Object.values(counts))).toBeGreaterThan(0);

  const args = ['up', '--home', 'demo', '--from', 'demo/sample-export', '--port', '0'];
  const up = spawn(consumer.lakemap, [...args, '--format', 'json'], {
    cwd: consumer.folder,
    env: consumer.env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const closed = once(up, 'close');
  let printed = '';

  up.stdout.on('data', (text) => {
    printed += text;
  });
  onTestFinished(async () => {
    up.kill();
    await closed;
  });
  await until('the web app is up', () => printed.endsWith('\n'));

  const get = (path) => fetch(new URL(path, JSON.parse(printed).url));
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await get('/')).text());

  expect((await get(script)).headers.get('content-type')).toMatch(/javascript/);
  expect(await (await get('/metrics')).text()).toContain(`{kind="tables"} ${counts.tables}\n`);
}

async function expectTypedApi(consumer) {
  copyFileSync(join(CHECKOUT, 'test/embedding/consumer.mts'), join(consumer.folder, 'main.mts'));
  estateOf('c.s.a', 'c.s.b').write(join(consumer.folder, 'export'));

  const tsc = join(CHECKOUT, 'node_modules/typescript/bin/tsc');
  await consumer.run('node', tsc, '--strict', '--module', 'nodenext', 'main.mts');

  // It has to exit by itself, so nothing may be left open.
  expect(await consumer.run('node', 'main.mjs')).toBe('complete 2\n');
}

async function expectWorkingPackage(consumer) {
  expectOnlyTheProduct(consumer);
  await expectEveryImportToResolve(consumer);
  await expectDemoAndWebApp(consumer);
  await expectTypedApi(consumer);
}

test('the tarball of `npm pack` installs and works', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const consumer = new Consumer(process.execPath);
  const packed = await execute('npm', ['pack', '--json', '--pack-destination', consumer.folder], {
    cwd: CHECKOUT,
  });

  await consumer.install(`./${JSON.parse(packed.stdout)[0].filename}`);
  await expectWorkingPackage(consumer);
});

test(`an install from git builds and works on Node ${LTS}`, {
  timeout: INSTALL_TIMEOUT_MS,
}, async () => {
  const consumer = new Consumer(
    join(await fromCondaForge(`node-${LTS}`, `nodejs=${LTS}`), 'bin/node'),
  );

  expect(await consumer.run('node', '--version')).toMatch(`v${LTS}.`);

  await consumer.install(`git+${pathToFileURL(await snapshotRepository())}`);
  await expectWorkingPackage(consumer);
});
