import { sortedUnique } from '../text/phrases.js';

export interface RemotePlatform {
  platform: string;
  /** The catalog's option that names the remote database, where names have three parts. */
  databaseOption?: string;
}

const BY_CONNECTION_TYPE = new Map<string, RemotePlatform>([
  ['POSTGRESQL', { platform: 'postgres', databaseOption: 'database' }],
  ['REDSHIFT', { platform: 'redshift', databaseOption: 'database' }],
  ['SQLSERVER', { platform: 'mssql', databaseOption: 'database' }],
  ['SQLDW', { platform: 'mssql', databaseOption: 'database' }],
  ['SNOWFLAKE', { platform: 'snowflake', databaseOption: 'database' }],
  ['TERADATA', { platform: 'teradata', databaseOption: 'database' }],
  ['ORACLE', { platform: 'oracle', databaseOption: 'service_name' }],
  ['BIGQUERY', { platform: 'bigquery', databaseOption: 'dataProjectId' }],
  ['DATABRICKS', { platform: 'databricks', databaseOption: 'catalog' }],
  ['SALESFORCE_DATA_CLOUD', { platform: 'salesforce', databaseOption: 'dataspace' }],
  ['MYSQL', { platform: 'mysql' }],
  ['GLUE', { platform: 'glue' }],
  ['HIVE_METASTORE', { platform: 'hive' }],
]);

export const PLATFORMS = sortedUnique(
  [...BY_CONNECTION_TYPE.values()].map(({ platform }) => platform),
);

export function platformOfType(connectionType: string): RemotePlatform | undefined {
  return BY_CONNECTION_TYPE.get(connectionType.toUpperCase());
}

/** Any name is taken, so that the config can cover a type of connection that is not known here. */
export function platformNamed(platform: string): RemotePlatform {
  return (
    [...BY_CONNECTION_TYPE.values()].find((known) => known.platform === platform) ?? { platform }
  );
}
