import { maskCredentials } from '../../../credentials/mask-credentials.js';
import type { JobNode, RemoteDatabase } from '../../../model/jobs.js';
import type { DatasetName } from '../../../model/names.js';

const PLATFORMS = new Map([
  ['postgresql', 'postgres'],
  ['mysql', 'mysql'],
  ['mariadb', 'mysql'],
  ['sqlserver', 'mssql'],
  ['redshift', 'redshift'],
  ['oracle', 'oracle'],
  ['snowflake', 'snowflake'],
]);

const DEFAULT_SCHEMAS = new Map([
  ['postgres', 'public'],
  ['redshift', 'public'],
  ['mssql', 'dbo'],
]);

export function platformOfEngine(engine: string | undefined): string | undefined {
  return PLATFORMS.get(engine?.toLowerCase() ?? '');
}

/** Takes from a JDBC URL only what names the database. The rest can hold a password. */
export function parseJdbcUrl(
  written: string,
): Pick<RemoteDatabase, 'platform' | 'name'> | undefined {
  // Mask first, since a password can hold any of the characters at which the URL is split.
  const url = maskCredentials(written);

  const platform = platformOfEngine(/^jdbc:(\w+):/i.exec(url)?.[1]);
  if (platform === undefined) return undefined;

  const asSetting = /[;?&](?:databaseName|database|db)=([^;&]+)/i.exec(url)?.[1];

  const address =
    url
      .replace(/^[^?;]*@/, '')
      .split(/[?;]/)[0]
      ?.replace(/^(.*?\/\/)/, '') ?? '';
  const inPath =
    /\/([^/]+)\/?$/.exec(address)?.[1] ??
    (platform === 'oracle' ? /:\d+:(\w+)$/.exec(address)?.[1] : undefined);

  return { platform, name: asSetting ?? inPath ?? null };
}

export function isQuery(dbtable: string): boolean {
  return /^\s*(\(|(select|with)\s)/i.test(dbtable);
}

/** The name is in lower case, to match a foreign catalog's name for the same table. */
export function datasetIn(database: RemoteDatabase, dbtable: string): DatasetName {
  return { ...database, name: qualifiedName(database, dbtable).toLowerCase() };
}

export function remoteTable(
  database: RemoteDatabase,
  dbtable: string,
): Pick<JobNode, 'ends' | 'spelling'> {
  const dataset = datasetIn(database, dbtable);
  const written = qualifiedName(database, dbtable);

  return { ends: [{ dataset }], spelling: written === dataset.name ? undefined : written };
}

function qualifiedName({ name, platform }: RemoteDatabase, dbtable: string): string {
  const parts = dbtable.split('.').map((part) => part.trim().replace(/^["`[]|["`\]]$/g, ''));

  const schema = parts.length === 1 ? DEFAULT_SCHEMAS.get(platform) : undefined;
  const isWhole = parts.length >= (platform === 'mysql' ? 2 : 3);

  return [isWhole ? null : name, schema, ...parts].filter(Boolean).join('.');
}
