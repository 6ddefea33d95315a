import { execFile } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { cacheFolder } from '../../src/temporal/binary.js';

export const execute = promisify(execFile);

/** Installs conda-forge packages in the per-user cache, once, and gives their prefix. */
export async function fromCondaForge(name, ...packages) {
  const prefix = join(cacheFolder(process.env), 'engines', name);
  const marker = join(prefix, '.installed');
  if (existsSync(marker)) return prefix;

  if (!(await which('micromamba', { nothrow: true }))) {
    throw new Error(
      `This test needs ${name}. Put micromamba on the PATH, and it is installed from conda-forge.`,
    );
  }

  rmSync(prefix, { recursive: true, force: true });
  await execute('micromamba', [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '--channel',
    'conda-forge',
    ...packages,
  ]);
  writeFileSync(marker, '');

  return prefix;
}
