import type { Column } from './columns.js';
import type { DatasetName, TableName } from './names.js';

/** Says that a table is only another name for data that is kept elsewhere. */
export interface Link {
  origin: 'resource_link' | 'federation';
  /** The source that reports the table. */
  reporter: string;
  target: { table: TableName } | { dataset: DatasetName };
  /** As DataHub has them, for a target that no source harvests. */
  targetColumns?: Column[] | undefined;
  /** Tells a dataset from those with the same name on other servers. */
  server?: string;
  /** Where the remote database keeps it. */
  remote?: { connection: string; database: string | null };
  draws: 'nothing' | 'edge' | 'column_edges';
  wantsBackfill: boolean;
}

/** The code of the warning that the connections of foreign catalogs could not be listed. */
export const CONNECTIONS_UNREAD = 'connections_unread';

/** A Unity catalog that mirrors another system. Only the options that locate that system are kept. */
export interface ForeignCatalog {
  connection: string;
  /** Null when the reader may not see the connection. */
  connectionType: string | null;
  options: Record<string, string>;
  connectionOptions: Record<string, string>;
}

/** What the config says of a connection, other than how to sign in to it. */
export interface ConnectionDetails {
  platform?: string;
  instance?: string;
  env?: string;
  database?: string;
  region?: string;
  account?: string;
  lowerCase: boolean;
}

export interface FederationSettings {
  draws: Link['draws'];
  marksCatalogs: boolean;
  wantsBackfill: boolean;
  connections: Record<string, ConnectionDetails>;
}
