import type { ConnectionDetails, FederationSettings, ForeignCatalog } from '../../model/links.js';
import { platformNamed, platformOfType } from '../../model/remote-platforms.js';

/** What a foreign catalog mirrors, by its connection and by what the config says of that. */
export interface Remote {
  connection: string;
  platform: string | null;
  database: string | null;
  host: string | undefined;
  /** Tells this server's tables from those with the same name on other servers. */
  server: string;
  details: ConnectionDetails;
  /** Why its tables cannot be linked, and the cure. */
  problem: string | undefined;
}

/** `tableFormat`, such as POSTGRESQL_FORMAT, gives the type of a connection that is hidden. */
export function remoteOf(
  { connection, connectionType, options, connectionOptions }: ForeignCatalog,
  settings: FederationSettings,
  tableFormat: string | null,
): Remote {
  const configured = new Map(Object.entries(settings.connections)).get(connection.toLowerCase());

  const details = {
    lowerCase: true,
    ...configured,
    region: configured?.region ?? connectionOptions.aws_region,
    account: configured?.account ?? connectionOptions.aws_account_id,
  };

  const type = connectionType ?? /^(.+)_FORMAT$/.exec(tableFormat ?? '')?.[1] ?? '';
  const typed = platformOfType(type);
  const named = details.platform === undefined ? typed : platformNamed(details.platform);
  const option = (typed ?? named)?.databaseOption;

  const fromOptions =
    option &&
    (options[option] ?? (option === 'dataProjectId' ? connectionOptions.projectId : undefined));
  const database = details.database ?? fromOptions ?? null;
  const host = connectionOptions.host?.toLowerCase().replace(/^https?:\/\/|\/.*$/g, '');

  const cure = (key: string): string =>
    `Set ${key} in federation_connection_details.${connection}.`;
  let problem: string | undefined;

  if (connection === '') {
    problem = 'its entry names no connection. Ask for USE CATALOG on it.';
  } else if (named === undefined) {
    const fault = connectionType ? `is of the unknown type ${connectionType}` : 'is hidden';

    problem = `its connection ${connection} ${fault}. ${cure('platform')}`;
  } else if (option && database === null) {
    problem = `it has no option ${option}. ${cure('database')}`;
  }

  return {
    connection,
    platform: named?.platform ?? null,
    database,
    host,
    server: details.instance ?? (host ? `${host}:${connectionOptions.port ?? ''}` : connection),
    details,
    problem,
  };
}
