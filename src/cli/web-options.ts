import type { Config } from '../config/config.js';
import { LakemapError } from '../model/errors.js';
import { isInDatabricksApps, requireTokenOnNetwork } from '../server/guards.js';
import type { WebOptions } from '../server/web-options.js';
import type { Source } from '../sources/source.js';
import type { SampleSource } from '../sources/sources.js';
import { keepUiOff, needsUiOff } from '../temporal/embedded.js';
import { commandFlags, configPath } from './command-flags.js';
import type { Invocation } from './invocation.js';

export interface WebFlags {
  from?: string;
  encoding?: string;
  host?: string;
  port?: number;
  readOnly?: boolean;
  temporalUi?: boolean;
}

export const LOOPBACK = '127.0.0.1';

/** Databricks Apps names the one port that its proxy reaches, on every interface. */
export function webOptions(cli: Invocation, config: Config, flags: WebFlags): WebOptions {
  const { home, env } = cli;
  const { name, store, app, reportSettings, sources } = config;

  const host = flags.host ?? (isInDatabricksApps(env) ? '0.0.0.0' : LOOPBACK);
  requireTokenOnNetwork(host, env);

  return {
    home,
    env,
    host,
    port: flags.port ?? toPort(env.DATABRICKS_APP_PORT),
    name,
    store,
    reportSettings,
    hasSources: (flags.from ?? configPath(cli)) !== undefined,
    commandFlags: commandFlags(cli, flags.from, flags.encoding),
    app: { ...app, read_only: app.read_only || flags.readOnly === true },
    warehouses: app.sample_rows ? sources.flatMap(toSampleSource) : [],
  };
}

/** Runs a command that stays up. With a token or a read-only app, Temporal's UI is off meanwhile. */
export async function withUiGuarded<Result>(
  { home, env }: Invocation,
  { app }: Config,
  flags: WebFlags,
  work: () => Promise<Result>,
): Promise<Result> {
  const read_only = app.read_only || flags.readOnly === true;
  const isOff = needsUiOff({ read_only }, env) && !flags.temporalUi;
  const lock = isOff ? await keepUiOff(home) : undefined;

  try {
    return await work();
  } finally {
    lock?.release();
  }
}

function toSampleSource({ id, type, secrets, sampling }: Source): SampleSource[] {
  return sampling === undefined ? [] : [{ id, type, secrets, sampling }];
}

function toPort(text: string | undefined): number | undefined {
  if (!text) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);

  throw new LakemapError(
    'usage',
    'DATABRICKS_APP_PORT is not a port. Unset it outside Databricks Apps.',
  );
}
