import {
  HIVE_METASTORE,
  isHiveCatalog,
  type TableName,
  withInstance,
  withoutInstance,
} from '../../model/names.js';
import type { Probe } from '../../model/probe.js';
import type { ReadSettings, UnityConfig } from './config/reads.js';

/** Volumes are Unity Catalog's, and the same from every workspace. */
const WORKSPACE_PATH = /^dbfs:\/(?!\/|Volumes\/)/i;

/** Turns the names that Databricks gives into names that are unique across the map. */
export interface MapNames {
  table(name: TableName): TableName;
  path(path: string): string;
}

/** Each workspace has a Hive metastore of its own, and files of its own at the same dbfs:/ paths. */
export function mapNames({ reads, workspace }: UnityConfig, { hive }: Probe): MapNames {
  // The workspace whose metastore has the plain name also keeps its plain paths.
  const host =
    workspace && hive && hive.catalog !== HIVE_METASTORE && new URL(workspace.origin).host;

  return {
    table(name) {
      const catalog = withInstance(name.catalog, reads.filters.instance);

      return { ...name, catalog: hive && isHiveCatalog(catalog) ? hive.catalog : catalog };
    },
    path: (path) => (host ? path.replace(WORKSPACE_PATH, `dbfs://${host}/`) : path),
  };
}

/** The name by which Databricks knows an object of the map. */
export function sourceName<Name extends { catalog: string }>(
  name: Name,
  reads: ReadSettings,
): Name {
  return { ...name, catalog: withoutInstance(name.catalog, reads.filters.instance) };
}
