import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { z } from 'zod';
import { Secrets } from '../credentials/secrets.js';
import type { AlertRule } from '../model/alerts.js';
import { LakemapError } from '../model/errors.js';
import { type NetworkSettings, networkSettings, proxySecrets } from '../network/settings.js';
import type { ColumnCatalogConfig } from '../publish/column-catalog.js';
import { toColumnCatalog } from '../publish/datahub/config/column-catalog.js';
import { toTransformers } from '../publish/datahub/transformers/config.js';
import { PUBLISHED_PLATFORMS, toSinkConfigs } from '../publish/registry.js';
import type { SinkConfig } from '../publish/sink-config.js';
import { exportFolder } from '../sources/export/source.js';
import { definitionOf, platformOf } from '../sources/registry.js';
import {
  type ConfigureContext,
  describeReads,
  type Source,
  type SourceDefinition,
  withCompanions,
} from '../sources/source.js';
import { digest } from '../text/digest.js';
import { didYouMean } from '../text/suggest.js';
import { toAlertRules } from './alerts.js';
import { ConfigFile } from './config-file.js';
import type { Environment } from './environment.js';
import { DEFAULT_SETTINGS, type GivenSettings, toGivenSettings } from './report-settings.js';
import {
  type AppSettings,
  harvestKeys,
  recipeKeys,
  type SourceEntry,
  settingsKeys,
  storeUrl,
} from './top-level-keys.js';
import { passwordsIn } from './urls.js';

export const DEFAULT_CONFIG_FILE = 'lakemap.yml';

export interface RetryBudget {
  /** Failures in a row, with nothing stored in between, after which a step gives up. */
  attempts: number;
  /** The same limit, for a source that is throttling or starting up. */
  busyAttempts: number;
}

export interface Config {
  name: string | undefined;
  /** A PostgreSQL URL. Without one, the store is a SQLite file in the home folder. */
  store: string | undefined;
  sources: Source[];
  sinks: SinkConfig[];
  /** Where to read the columns of what links point at, if no source harvests that. */
  columnCatalog: ColumnCatalogConfig | undefined;
  /** False if there is no config, so that a missing key was not left out by anybody. */
  hasFile: boolean;
  reportSettings: GivenSettings;
  app: AppSettings;
  keepRuns: number;
  tablesPerShard: number;
  retries: RetryBudget;
  webhookUrl: string | undefined;
  alerts: AlertRule[];
  network: NetworkSettings;
  secrets: Secrets;
  warnings: string[];
}

type TopLevelKeys = Omit<z.output<typeof recipeKeys>, 'source'>;

/** The file that was asked for, else `lakemap.yml` if there is one. */
export function findConfigFile(path: string | undefined, env: Environment): ConfigFile | undefined {
  if (path === undefined && !existsSync(DEFAULT_CONFIG_FILE)) return undefined;

  return ConfigFile.read(path ?? DEFAULT_CONFIG_FILE, env);
}

/** Loads the config without its sources, so that their credentials are not needed. */
export function loadSettings(found: ConfigFile | undefined, env: Environment): Config {
  const file = found ?? new ConfigFile('defaults', '.', {}, env);
  const keys = file.parse(settingsKeys, Object.keys(settingsKeys.shape));
  const store = keys.store ?? storeFromEnvironment(env);

  return {
    name: keys.name,
    store,
    sources: [],
    sinks: [],
    columnCatalog: undefined,
    hasFile: found !== undefined,
    reportSettings: toGivenSettings(keys),
    app: keys.app,
    keepRuns: keys.keep_runs,
    tablesPerShard: keys.tables_per_shard,
    retries: { attempts: keys.retries.attempts, busyAttempts: keys.retries.busy_attempts },
    webhookUrl: undefined,
    alerts: [],
    network: networkSettings(env),
    secrets: ambientSecrets(store, env),
    warnings: [...new Set(file.warnings)],
  };
}

export function loadConfig(file: ConfigFile | undefined): Config {
  if (file === undefined) {
    throw new LakemapError(
      'usage',
      `There is no ${DEFAULT_CONFIG_FILE} here. Write one with \`lakemap init\`, name one with -c FILE, or read an export with \`lakemap harvest --from DIR\`.`,
    );
  }

  if (file.keys.includes('source') && !file.keys.includes('sources')) return loadRecipe(file);

  const keys = file.parse(harvestKeys, file.keys);

  return withSources(toSources(keys, file), keys, file);
}

/** Loads the config with one export folder in place of its sources, whose keys are not checked. */
export function exportConfig(
  folder: string,
  found: ConfigFile | undefined,
  env: Environment,
  { name, encoding }: { name?: string; encoding?: string } = {},
): Config {
  const file = found ?? new ConfigFile('defaults', '.', {}, env);
  const keys = file.parse(
    recipeKeys.omit({ source: true }),
    file.keys.filter((key) => key !== 'source' && key !== 'sources'),
  );

  // The folder is named on the command line, and so is relative to the working directory.
  const given = exportFolder.keys.safeParse({ path: resolve(folder), encoding });
  if (!given.success)
    throw new LakemapError('usage', `--encoding ${given.error.issues[0]?.message}`);

  const source = exportFolder.configure(given.data, {
    file,
    at: ['--from'],
    name,
    failSafeThreshold: keys.fail_safe_threshold,
    isRecipe: false,
    takenIds: [],
  });

  return { ...withSources([source], keys, file), hasFile: found !== undefined };
}

export function selectSources(config: Config, ids: string[] | undefined): Source[] {
  const known = config.sources.map((source) => source.id);
  const unknown = ids?.find((id) => !known.includes(id));

  if (unknown !== undefined) {
    throw new LakemapError(
      'usage',
      `The config has no source named ${unknown}. It has: ${known.join(', ')}.${didYouMean(unknown, known)}`,
    );
  }

  return config.sources.filter((source) => ids?.includes(source.id) ?? true);
}

/** Equal for two configs that would build the same map. Credentials are not hashed. */
export function hashConfig(config: Config, sources = config.sources): string {
  const { duplicates = DEFAULT_SETTINGS.duplicates } = config.reportSettings;

  return digest(JSON.stringify([sources.map(describeReads), duplicates]));
}

function toSources(keys: z.output<typeof harvestKeys>, file: ConfigFile): Source[] {
  const context = { file, failSafeThreshold: keys.fail_safe_threshold, isRecipe: false };
  const names = keys.sources.flatMap(({ name }) => name ?? []);
  const sources: Source[] = [];

  for (const [index, source] of keys.sources.entries()) {
    const takenIds = [...names, ...sources.map(({ id }) => id)];

    sources.push(toSource(source, { ...context, at: ['sources', index, 'config'], takenIds }));
  }

  for (const [index, { id }] of sources.entries()) {
    const isTaken =
      sources.slice(0, index).some((other) => other.id === id) ||
      sources.toSpliced(index, 1).some((other) => idsReservedBy(other).includes(id));

    if (isTaken) {
      throw file.error(
        ['sources', index, 'name'],
        `two sources are called ${id}. Give each its own name.`,
      );
    }
  }

  return sources;
}

function toSource(
  { name, ...entry }: SourceEntry,
  context: Omit<ConfigureContext, 'name'>,
): Source {
  // The schema has already refused any type that is not registered.
  return (definitionOf(entry) as SourceDefinition).configure(entry.config, { ...context, name });
}

function idsReservedBy({ reservedIds = [], companions = [] }: Source): string[] {
  return [...reservedIds, ...companions.map(({ id }) => id)];
}

function loadRecipe(file: ConfigFile): Config {
  const keys = file.parse(recipeKeys, file.keys);
  const { source, pipeline_name, fail_safe_threshold: failSafeThreshold } = keys;

  const context = {
    file,
    at: ['source', 'config'],
    failSafeThreshold,
    isRecipe: true,
    takenIds: [],
  };
  const sources = [toSource({ ...source, name: source.name ?? pipeline_name }, context)];

  if (keys.sinks.length === 0 && !keys.sink && file.env.DATAHUB_GMS_URL) {
    file.warn(
      ['sink'],
      'is not given, so nothing is published. To publish to DATAHUB_GMS_URL, add "sink: { type: datahub-rest }".',
    );
  }

  return withSources(sources, keys, file);
}

/** The whole config: these sources, and the sinks and settings that the file has. */
function withSources(sources: Source[], keys: TopLevelKeys, file: ConfigFile): Config {
  const sinks = toSinkConfigs(
    [...keys.sinks, ...(keys.sink ? [keys.sink] : [])],
    file,
    (index) => (index < keys.sinks.length ? ['sinks', index] : ['sink']),
    {
      name: keys.pipeline_name,
      runId: keys.run_id,
      transformers: toTransformers(keys.transformers, file),
    },
  );

  const unpublishable = sources
    .flatMap(withCompanions)
    .find((source) => !PUBLISHED_PLATFORMS.includes(platformOf(source) ?? ''));

  if (sinks.length > 0 && unpublishable) {
    throw file.error(
      [keys.sink ? 'sink' : 'sinks'],
      `no sink can publish ${unpublishable.id}, whose type is ${unpublishable.type}. Harvest it with a config that has no sinks.`,
    );
  }

  const columnCatalog = toColumnCatalog(keys.datahub_api, sinks, file);
  const settings = loadSettings(file, file.env);
  const alerts = toAlertRules(keys.alerts, keys.webhook_url, file);

  const secrets = [...sources, ...sinks, columnCatalog].flatMap((each) => each?.secrets ?? []);
  const webhooks = [keys.webhook_url, ...alerts.map(({ webhookUrl }) => webhookUrl)];
  for (const secret of [...webhooks, ...secrets]) settings.secrets.add(secret);

  return { ...settings, sources, sinks, columnCatalog, webhookUrl: keys.webhook_url, alerts };
}

function storeFromEnvironment(env: Environment): string | undefined {
  const url = storeUrl.safeParse(env.LAKEMAP_STORE);
  if (url.success) return url.data;

  throw new LakemapError('usage', `LAKEMAP_STORE ${url.error.issues[0]?.message}`);
}

export function ambientSecrets(store: string | undefined, env: Environment): Secrets {
  const secrets = new Secrets();

  secrets.add(env.TEMPORAL_API_KEY);
  secrets.add(env.PGPASSWORD);
  secrets.add(env.LAKEMAP_ACCESS_TOKEN);

  for (const secret of proxySecrets(networkSettings(env))) secrets.add(secret);
  for (const password of store === undefined ? [] : passwordsIn(store)) secrets.add(password);

  return secrets;
}
