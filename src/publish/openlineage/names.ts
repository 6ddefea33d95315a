import type { SourceRecord } from '../../engine/source-records.js';
import { partitionOf } from '../../model/aws.js';
import type { LineageNode } from '../../model/lineage.js';
import { normaliseLocation } from '../../model/locations.js';
import {
  HIVE_METASTORE,
  isHiveCatalog,
  parseGlueCatalog,
  parseTableName,
  type TableName,
  withoutInstance,
} from '../../model/names.js';

export interface DatasetId {
  namespace: string;
  name: string;
}

/** Where an export does not say which workspace it came from. It is what Spark's integration uses. */
const ANY_WORKSPACE = 'unity-catalog';

const URI = /^([a-z][a-z0-9+.-]*:(?:\/\/[^/]*)?)\/*(.*)$/is;

/** `source` is the one that reports the table, or else the one whose lineage names it. */
export function tableId(
  { catalog, schema, table }: TableName,
  source: SourceRecord | undefined,
  unityNamespace: string | undefined,
): DatasetId {
  const glue = parseGlueCatalog(catalog);

  if (glue) {
    return {
      namespace: `arn:${partitionOf(glue.region)}:glue:${glue.region}:${glue.account}`,
      name: `table/${schema}/${table}`,
    };
  }

  const instance = source?.filters.instance;
  const own = isHiveCatalog(catalog) ? HIVE_METASTORE : withoutInstance(catalog, instance);
  const host = source?.host ?? instance;

  return {
    namespace: unityNamespace ?? (host ? `unitycatalog://${host}` : ANY_WORKSPACE),
    name: [own, schema, table].join('.'),
  };
}

export function locationId(location: string): DatasetId {
  const normal = normaliseLocation(location);
  const [, root, path] = URI.exec(normal) ?? [];
  if (root === undefined) return { namespace: 'file', name: normal };

  return root.endsWith(':')
    ? { namespace: root.slice(0, -1), name: `/${path}` }
    : { namespace: root, name: path || '/' };
}

/** `ofTable` names a table, whether or not the map has it. */
export function nodeId(
  { name, kind }: LineageNode,
  ofTable: (table: TableName) => DatasetId,
): DatasetId {
  if (kind === 'location') return locationId(name);

  const table = kind === 'external' ? undefined : parseTableName(name);
  if (table) return ofTable(table);

  // The map does not know the host of another system, so its platform stands for the namespace.
  const [platform = '', ...rest] = name.split(':');

  return { namespace: platform, name: rest.join(':') };
}
