import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onFinished } from './lifetime.js';
import { NO_AWS } from './no-aws.js';

export function makeFolder(parent = tmpdir()) {
  return realpathSync(mkdtempSync(join(parent, 'lakemap-test-')));
}

export function removeFolder(folder) {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** A folder that lasts as long as the current test. */
export function scratchFolder(parent = undefined) {
  const folder = makeFolder(parent);
  onFinished(() => removeFolder(folder));

  return folder;
}

/** Polls until `check` gives something truthy, and returns that. */
export async function until(what, check, timeoutMs = 90_000) {
  const deadline = Date.now() + timeoutMs;

  for (;;) {
    const result = await check();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}`);

    await sleep(20);
  }
}

/** Nothing of the developer's own Databricks, AWS, Temporal or lakemap set-up may reach a test. */
export function isolatedEnv(more = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(DATABRICKS|DATAHUB|ARM_|AZURE_|AWS|TEMPORAL|LAKEMAP|PG|npm_)|_proxy$/i.test(name),
  );

  return {
    ...Object.fromEntries(inherited),
    LAKEMAP_TEMPORAL_CLI: process.env.LAKEMAP_TEMPORAL_CLI,
    DATABRICKS_CONFIG_FILE: join(tmpdir(), 'lakemap-test-no-profiles'),
    DATABRICKS_TELEMETRY_DISABLED: '1',
    // Not an address, so that a test which brings no Entra of its own fails before any request.
    AZURE_AUTHORITY_HOST: 'none://',
    ...NO_AWS,
    TEMPORAL_VERSION_CHECK_DISABLED: '1',
    ...more,
  };
}
