import type { ConfigFile } from '../../../config/config-file.js';
import type { ColumnCatalogConfig } from '../../column-catalog.js';
import type { SinkDestination } from '../../sink-config.js';
import { type ServerKeys, toDataHubServer } from './server.js';
import type { DataHubRestSettings } from './sink.js';

/** The DataHub that `datahub_api` names, or else that of the first `datahub-rest` sink. */
export function toColumnCatalog(
  api: ServerKeys | undefined,
  sinks: SinkDestination[],
  file: ConfigFile,
): ColumnCatalogConfig | undefined {
  const server = api
    ? toDataHubServer(api, { file, at: ['datahub_api'] })
    : sinks.find((sink): sink is DataHubRestSettings => sink.type === 'datahub-rest')?.server;

  return (
    server && {
      secrets: server.secrets,
      open: async (parts) => new (await import('../schemas.js')).DataHubSchemas(server, parts),
    }
  );
}
