// Re-exported until every importer names the new modules.
export type { WarehouseConfig } from './databricks/config/settings.js';
export type { ExportConfig } from './export/config.js';
export { glueIdOf as glueHalfOf } from './export/source.js';
export {
  describeReads,
  type Source as SourceConfig,
  withCompanions as withHalves,
} from './source.js';
