import type { Properties, Table } from '../../model/inventory.js';
import { isHiveCatalog, parseGlueCatalog, type TableName } from '../../model/names.js';
import { isViewType, POINTER_TYPES } from '../../model/table-types.js';

/** Written by Spark's ANALYZE, by Hive and by a Glue crawler. Spark prefers its own to Hive's too. */
const SIZE_PARAMETERS = ['spark.sql.statistics.totalSize', 'totalSize', 'sizeKey'];

/** These formats list their files in a log, and the metastore's figures do not follow it. */
const LOGGED_FORMAT = /delta|iceberg|hudi/i;

export function mayStateSize({ catalog }: TableName): boolean {
  return isHiveCatalog(catalog) || parseGlueCatalog(catalog) !== undefined;
}

/** The size in bytes that a Glue or Hive table's parameters give. -1 and 0 stand for unknown. */
export function statedSize({ name, type, format, properties = {} }: Table): number | undefined {
  if (isViewType(type) || POINTER_TYPES.includes(type) || !mayStateSize(name)) return undefined;

  const parameters = isHiveCatalog(name.catalog) ? hiveParameters(properties) : properties;
  const formats = [format, parameters.table_type, parameters['spark.sql.sources.provider']];
  if (formats.some((each) => LOGGED_FORMAT.test(each ?? ''))) return undefined;

  return SIZE_PARAMETERS.map((key) => parameters[key]?.trim() ?? '')
    .filter((written) => /^\d+$/.test(written))
    .map(Number)
    .find((bytes) => bytes > 0);
}

/** DESCRIBE lists the parameters as "[a=1, b=2]", and takes the size out of them into "Statistics". */
function hiveParameters(details: Properties): Properties {
  const listed = (details['Table Properties'] ?? '').matchAll(/(?:^\[|, )([\w.]+)=([^,\]]*)/g);
  const parameters = Object.fromEntries([...listed].map(([, key, value]) => [key, value]));
  const totalSize = /^(\d+) bytes/.exec(details.Statistics ?? '')?.[1];

  return totalSize === undefined ? parameters : { ...parameters, totalSize };
}
