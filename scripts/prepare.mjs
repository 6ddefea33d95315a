// Installs and builds whatever is missing or stale, so that any npm script works in a fresh clone.
// npm also runs it as `prepare`, before it packs the project or installs it from git.
// It runs before anything is installed, so it is JavaScript and uses only Node's own modules.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const BUILD_INPUTS = [
  'src',
  'workflows',
  'activities',
  'scripts',
  'tsconfig.json',
  'vite.config.ts',
  'package-lock.json',
];
const BUILD_STAMP = 'dist/.inputs';

/** Set for our own `npm ci`, which runs this script again. */
const INSTALLING = 'LAKEMAP_INSTALLING';

/** @returns {boolean} */
function isInstalled() {
  if (!existsSync('node_modules/.package-lock.json')) return false;

  const installed = packagesOf('node_modules/.package-lock.json');

  return Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional }]) =>
      path === '' || optional || installed[path]?.version === version,
  );
}

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesOf(lockFile) {
  return JSON.parse(readFileSync(lockFile, 'utf8')).packages;
}

/**
 * For `npm install --global git+…`, npm links its temporary clone into place and then unpacks the
 * package over that link, which fails after minutes.
 * @returns {void}
 */
function refuseGlobalInstallFromGit() {
  const {
    _PACOTE_NO_PREPARE_: isGitClone,
    npm_config_global,
    npm_config_install_links,
  } = process.env;
  if (!isGitClone || npm_config_global !== 'true' || npm_config_install_links === 'true') return;

  console.error(
    'A global install from git needs --install-links. Run the same command with that flag.',
  );
  process.exit(1);
}

/** @returns {void} */
function install() {
  refuseGlobalInstallFromGit();

  console.error(
    'Installing dependencies. On Node 20 this compiles SQLite, which takes a minute or two.',
  );

  // Lighter optimisation halves that compile.
  const env = { CFLAGS: '-O1', CXXFLAGS: '-O1', JOBS: 'max', ...process.env, [INSTALLING]: '1' };

  // The flags of the npm command that led here are inherited, so some are put back.
  const args = ['ci', '--include=dev', '--no-global', '--no-dry-run', '--no-audit', '--no-fund'];
  const npm = process.env.npm_execpath;

  if (npm) run(process.execPath, [npm, ...args], { env });
  else run('npm', args, { env, shell: process.platform === 'win32' });
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesAt(path) {
  return statSync(path).isDirectory()
    ? readdirSync(path)
        .sort()
        .flatMap((entry) => filesAt(join(path, entry)))
    : [path];
}

/** @returns {string} */
function hashBuildInputs() {
  const hash = createHash('sha256');
  for (const file of BUILD_INPUTS.flatMap(filesAt)) hash.update(file).update(readFileSync(file));

  return hash.digest('hex');
}

/**
 * Output goes to stderr, which leaves stdout to the command that follows.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {void}
 */
function run(command, args, options = {}) {
  const { status } = spawnSync(command, args, { stdio: ['ignore', 2, 2], ...options });
  if (status === 0) return;

  console.error(`\`${[command, ...args].join(' ')}\` failed. The README lists what it needs.`);
  process.exit(1);
}

if (process.env[INSTALLING]) process.exit(0);
if (!isInstalled()) install();

const inputs = hashBuildInputs();

if (!existsSync(BUILD_STAMP) || readFileSync(BUILD_STAMP, 'utf8') !== inputs) {
  console.error('Building.');
  run(process.execPath, ['scripts/build.mjs']);
  writeFileSync(BUILD_STAMP, inputs);
}
