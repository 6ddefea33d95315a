import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Installs and builds lakemap as it was at a git revision, once. Gives the path of its CLI. */
export function buildRevision(revision) {
  const commit = execFileSync('git', ['rev-parse', '--verify', `${revision}^{commit}`], {
    encoding: 'utf8',
  }).trim();
  const folder = join(tmpdir(), `lakemap-${commit}`);

  if (!existsSync(folder)) {
    const input = execFileSync('git', ['archive', commit], { maxBuffer: 2 ** 30 });

    mkdirSync(folder);
    execFileSync('tar', ['-x'], { cwd: folder, input });
  }

  execFileSync('npm', ['run', '--silent', 'build'], { cwd: folder, stdio: ['ignore', 2, 2] });

  return join(folder, 'dist/src/cli/main.js');
}
