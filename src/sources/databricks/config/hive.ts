import { HIVE_METASTORE } from '../../../model/names.js';
import type { ConfigureContext } from '../../source.js';
import type { UnityCatalogKeys } from './keys.js';
import type { Workspace } from './workspace.js';

/** Whether `hive_metastore` is read beside Unity Catalog, in its place, or not at all. */
export type HiveMode = 'too' | 'alone' | 'off';

export function resolveHive(
  keys: UnityCatalogKeys,
  { warehouseId }: Workspace,
  { file, at }: ConfigureContext,
): HiveMode {
  const named = keys.catalogs?.map((catalog) => catalog.toLowerCase()) ?? [];
  const isNamed = named.includes(HIVE_METASTORE);
  const path = [...at, 'include_hive_metastore'];

  if (keys.include_hive_metastore === false) {
    if (isNamed) {
      file.warn(path, 'is false, so hive_metastore is not read, though catalogs names it.');
    }

    return 'off';
  }

  if (warehouseId === undefined) {
    if (isNamed || keys.include_hive_metastore) {
      file.warn(
        isNamed ? [...at, 'catalogs'] : path,
        'hive_metastore is not read, because only a SQL warehouse can read it. Set warehouse_id.',
      );
    }

    return 'off';
  }

  if (keys.catalogs === undefined) return 'too';

  if (!isNamed) {
    if (keys.include_hive_metastore) {
      file.warn(path, 'is true, but catalogs leaves hive_metastore out. Add it there to read it.');
    }

    return 'off';
  }

  return named.every((catalog) => catalog === HIVE_METASTORE) ? 'alone' : 'too';
}
