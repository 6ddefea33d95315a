import {
  type Config,
  exportConfig,
  findConfigFile,
  loadConfig,
  loadSettings,
  selectSources,
} from '../config/config.js';
import { LakemapError } from '../model/errors.js';
import { folderProblem } from '../sources/export/source.js';
import type { Invocation } from './invocation.js';

export interface SourceOptions {
  from?: string;
  encoding?: string;
  source?: string[];
}

/** For commands that touch no source. They work with no config at all. */
export function settingsFor(cli: Invocation): Config {
  return redactSecretsOf(cli, loadSettings(findConfigFile(cli.options.config, cli.env), cli.env));
}

/** For commands that read sources: the config's, or one export folder in their place. */
export function configFor(cli: Invocation, { from, encoding, source }: SourceOptions = {}): Config {
  if (from !== undefined) {
    const problem = folderProblem(from);
    if (problem) throw new LakemapError('usage', `--from: ${problem}`);

    const found = findConfigFile(cli.options.config, cli.env);

    return redactSecretsOf(cli, exportConfig(from, found, cli.env, { encoding }));
  }

  const config = redactSecretsOf(cli, loadConfig(findConfigFile(cli.options.config, cli.env)));

  // One folder among several sources may just be unmounted, which costs only that source.
  const [only, ...others] = selectSources(config, source);
  if (others.length === 0) only?.checkLocally?.();

  return config;
}

export function remarkOnConfig(cli: Invocation, config: Config): void {
  for (const warning of config.warnings) cli.remark(`Warning: ${warning}`);
}

function redactSecretsOf(cli: Invocation, config: Config): Config {
  cli.secrets = config.secrets;

  return config;
}
