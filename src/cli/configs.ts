import { statSync } from 'node:fs';
import {
  type Config,
  exportConfig,
  findConfigFile,
  loadConfig,
  loadSettings,
  selectSources,
} from '../config/config.js';
import { LakemapError } from '../model/errors.js';
import type { Invocation } from './invocation.js';

export interface SourceOptions {
  from?: string;
  encoding?: string;
  source?: string[];
}

/** For commands that touch no source. They work with no config at all. */
export function settingsFor(cli: Invocation): Config {
  return adopt(cli, loadSettings(findConfigFile(cli.options.config, cli.env), cli.env));
}

/** For commands that read sources: the config's, or one export folder in their place. */
export function configFor(cli: Invocation, { from, encoding, source }: SourceOptions = {}): Config {
  if (from !== undefined) {
    if (!isFolder(from)) {
      throw new LakemapError(
        'usage',
        `--from: ${from} is not a folder. Name the folder that holds tables.csv and columns.csv.`,
      );
    }

    const found = findConfigFile(cli.options.config, cli.env);

    return adopt(cli, exportConfig(from, found, cli.env, { encoding }));
  }

  const file = findConfigFile(cli.options.config, cli.env);
  const config = adopt(cli, loadConfig(file));

  // One folder among several sources may just be unmounted, which costs only that source.
  const [only, ...others] = selectSources(config, source);

  if (file && others.length === 0 && only?.type === 'export' && !isFolder(only.path)) {
    const key = ['sources', config.sources.indexOf(only), 'config', 'path'];

    throw file.error(
      key,
      `${only.path} is not a folder. Name the folder that holds tables.csv and columns.csv.`,
    );
  }

  return config;
}

export function remarkOnConfig(cli: Invocation, config: Config): void {
  for (const warning of config.warnings) cli.remark(`Warning: ${warning}`);
}

function adopt(cli: Invocation, config: Config): Config {
  cli.secrets = config.secrets;

  return config;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
