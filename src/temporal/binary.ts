import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import envPaths from 'env-paths';
import which from 'which';
import type { Environment } from '../config/environment.js';
import { LakemapError, messageOf } from '../model/errors.js';
import { truncate } from '../text/phrases.js';

/** Installs the Temporal CLI in an empty folder. It gives its path, or undefined if it cannot run here. */
export interface Installer {
  name: string;
  install(folder: string, env: Environment): Promise<string | undefined>;
}

const EXECUTABLE = process.platform === 'win32' ? 'temporal.exe' : 'temporal';
const INSTALL_TIMEOUT_MS = 600_000;

const condaForge: Installer = {
  name: 'conda-forge',

  async install(folder, env) {
    const micromamba = await which('micromamba', { path: env.PATH ?? '', nothrow: true });
    if (micromamba === null) return undefined;

    const prefix = join(folder, 'env');
    const channel = ['--override-channels', '--channel', 'conda-forge'];

    await promisify(execFile)(
      micromamba,
      ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, 'temporalio-cli'],
      { env, timeout: INSTALL_TIMEOUT_MS },
    );

    return [join(prefix, 'bin', EXECUTABLE), join(prefix, 'Library', 'bin', EXECUTABLE)].find(
      existsSync,
    );
  },
};

/** The SDK downloads the CLI only when it starts a server, so one is started and stopped again. */
const sdkDownload: Installer = {
  name: "the Temporal SDK's download",

  async install(folder) {
    const { TestWorkflowEnvironment } = await import('@temporalio/testing');

    const environment = await TestWorkflowEnvironment.createLocal({
      server: { executable: { type: 'cached-download', downloadDir: folder }, ip: '127.0.0.1' },
    });
    await environment.teardown();

    const [downloaded] = await readdir(folder);

    return downloaded && join(folder, downloaded);
  },
};

export function cacheFolder(env: Environment): string {
  return env.LAKEMAP_CACHE || envPaths('lakemap', { suffix: '' }).cache;
}

/** The Temporal CLI: the one named, one on the PATH, the one cached, or one installed now. */
export async function findTemporalBinary(
  env: Environment,
  announce: (message: string) => void,
  installers = [condaForge, sdkDownload],
): Promise<string> {
  const named = env.LAKEMAP_TEMPORAL_CLI;

  if (named) {
    const path = await which(named, { path: env.PATH ?? '', nothrow: true });
    if (path !== null) return path;

    throw new LakemapError(
      'usage',
      `LAKEMAP_TEMPORAL_CLI is ${named}, which is not a program. Correct it, or unset it.`,
    );
  }

  const onPath = await which('temporal', { path: env.PATH ?? '', nothrow: true });
  const cached = join(cacheFolder(env), EXECUTABLE);
  if (onPath !== null || existsSync(cached)) return onPath ?? cached;

  announce(`Installing the Temporal CLI in ${cacheFolder(env)}. This happens once.`);
  const faults: string[] = [];

  for (const installer of installers) {
    try {
      if (await installAs(cached, installer, env)) return cached;
    } catch (error) {
      faults.push(`\n  ${installer.name}: ${truncate(messageOf(error).replace(/\s+/g, ' '), 300)}`);
    }
  }

  throw new LakemapError(
    'invalid',
    `lakemap needs the Temporal CLI and could not install it.${faults.join('')}\nInstall it from https://docs.temporal.io/cli and put it on the PATH or in LAKEMAP_TEMPORAL_CLI, or set TEMPORAL_ADDRESS to use a running server.`,
  );
}

/** The program is one static file, so it can be moved into place in a single step. */
async function installAs(target: string, installer: Installer, env: Environment): Promise<boolean> {
  await mkdir(cacheFolder(env), { recursive: true });
  const folder = await mkdtemp(join(cacheFolder(env), 'install-'));

  try {
    const installed = await installer.install(folder, env);
    if (installed !== undefined) await rename(installed, target);

    return installed !== undefined;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
