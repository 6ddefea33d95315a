import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { freePort } from '../../src/temporal/ports.js';
import { PASSWORD, usePostgres } from '../support/postgres.js';
import { spawnLakemap } from '../support/processes.js';
import { execute, fromCondaForge } from '../support/programs.js';
import { isolatedEnv, scratchFolder, until } from '../support/scratch.js';
import { useTemporal } from '../support/temporal.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const NAMESPACE = 'made-by-compose';

const SETTINGS = { POSTGRES_PASSWORD: PASSWORD, LAKEMAP_ACCESS_TOKEN: 'dummy-token' };

const postgres = usePostgres();
const temporal = useTemporal();

let compose;
let services;

beforeAll(async () => {
  const program = join(await fromCondaForge('compose', 'docker-compose'), 'bin', 'docker-compose');

  compose = async (env, ...args) =>
    (await execute(program, ['config', ...args], { cwd: ROOT, env: isolatedEnv(env) })).stdout;

  const env = { ...SETTINGS, COMPOSE_PROFILES: 'temporal-ui' };
  ({ services } = JSON.parse(await compose(env, '--format', 'json')));
});

test('the web app has no password that everyone knows, and no Temporal UI gets round it', async () => {
  await expect(compose({})).rejects.toThrow('LAKEMAP_ACCESS_TOKEN');

  expect(await compose(SETTINGS, '--services')).not.toContain('temporal-ui');
  expect(services).toHaveProperty('temporal-ui');
});

/** A service's environment, with the other containers' addresses replaced by their stand-ins'. */
function envOf({ environment }, more = {}) {
  const local = JSON.stringify(environment)
    .replace('postgres:5432', `127.0.0.1:${postgres.port}`)
    .replace('temporal:7233', temporal.endpoint.address);

  return isolatedEnv({ ...JSON.parse(local), TEMPORAL_NAMESPACE: NAMESPACE, ...more });
}

/** Runs a lakemap service's command, and waits until its own health check passes. */
async function startService(service, more) {
  const port = String(await freePort());
  const onLoopback = (words) =>
    words.map((word) => ({ '0.0.0.0': '127.0.0.1', 8420: port })[word] ?? word);

  const options = { cwd: ROOT, env: envOf(service, { LAKEMAP_HOME: scratchFolder(), ...more }) };
  const config = ['-c', service.volumes[0].source];
  const [, program, ...args] = onLoopback(service.healthcheck.test);

  const isHealthy = () =>
    execute(program, args, options).then(
      () => true,
      () => false,
    );

  expect(await isHealthy()).toBe(false);
  spawnLakemap([...onLoopback(service.command), ...config], options);
  await until(`${service.command[0]} is healthy`, isHealthy);

  return {
    url: `http://127.0.0.1:${port}`,
    exec: (...words) => spawnLakemap([...words, ...config], options).ended,
  };
}

test('ports are on loopback, mounts exist, and whatever stays up has a health check', () => {
  for (const [name, service] of Object.entries(services)) {
    for (const { host_ip } of service.ports ?? []) expect(host_ip, name).toBe('127.0.0.1');

    for (const { type, source } of service.volumes ?? []) {
      if (type === 'bind') expect(existsSync(source), source).toBe(true);
    }

    if (service.restart) expect(service.healthcheck, name).toBeDefined();
  }

  expect(services.worker.ports).toBeUndefined();
});

test("the services' commands, as plain processes, harvest the sample and show it", async () => {
  const sample = { LAKEMAP_SAMPLE: scratchFolder() };

  await postgres.query('create database lakemap');
  await execute(process.execPath, [join(ROOT, 'docker/write-sample.mjs'), sample.LAKEMAP_SAMPLE]);

  // Twice, as on a second `up`.
  for (const _ of [1, 2]) {
    const service = services['temporal-namespace'];
    const [shell, script] = service.entrypoint;
    const PATH = `${dirname(process.env.LAKEMAP_TEMPORAL_CLI)}:${process.env.PATH}`;

    await execute(shell, [script.replace('/scripts', service.volumes[0].source)], {
      env: envOf(service, { PATH }),
    });
  }

  const worker = await startService(services.worker, sample);
  await startService(services.worker, sample);
  const web = await startService(services.web);

  expect((await worker.exec('harvest', '--detach')).code).toBe(0);

  await until('the metrics show a complete run', async () =>
    (await (await fetch(`${worker.url}/metrics`)).text()).includes('{status="complete"} 1'),
  );

  const login = `anyone:${services.web.environment.LAKEMAP_ACCESS_TOKEN}`;
  const status = await fetch(`${web.url}/api/catalog/scan-status`, {
    headers: { authorization: `Basic ${btoa(login)}` },
  });

  expect(await status.json()).toMatchObject({ state: 'completed' });
  expect((await fetch(web.url)).status).toBe(401);
});
