import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { DEFAULT_CONFIG_FILE } from '../config/config.js';
import type { Invocation } from './invocation.js';

const READING_SOURCES = ['harvest', 'doctor', 'publish', 'up', 'worker'];
const READING_THE_STORE = [
  'runs',
  'diff',
  'tables',
  'show',
  'lineage',
  'impact',
  'cleanup',
  'verify',
];

/** For each command that a message may advise, the flags that aim it at this map from any folder. */
export function commandFlags(
  cli: Invocation,
  from?: string,
  encoding?: string,
): Record<string, string> {
  const flag = (name: string, path: string | undefined): string =>
    path === undefined ? '' : ` ${name} ${shellWord(resolve(path))}`;
  const common = flag('--home', cli.home) + flag('-c', configPath(cli));
  const folder = flag('--from', from) + (encoding === undefined ? '' : ` --encoding ${encoding}`);

  return Object.fromEntries([
    ...READING_SOURCES.map((command) => [command, common + folder]),
    ...READING_THE_STORE.map((command) => [command, common]),
  ]);
}

export function configPath({ options }: Invocation): string | undefined {
  return options.config ?? (existsSync(DEFAULT_CONFIG_FILE) ? DEFAULT_CONFIG_FILE : undefined);
}

export function shellWord(text: string): string {
  if (/^[\w./-]+$/.test(text)) return text;

  return process.platform === 'win32' ? `"${text}"` : `'${text.replaceAll("'", "'\\''")}'`;
}
