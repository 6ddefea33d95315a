import type { Table } from '../../model/inventory.js';
import type { Edge, LineageNode, StorageLineage } from '../../model/lineage.js';
import { datasetName, fullName } from '../../model/names.js';
import { isExternalType } from '../../model/table-types.js';
import type { KnownTable } from './resolve-ends.js';

/** The edge from an external table's folder. A managed table's folder is internal to Databricks. */
export function externalTableEdge(location: string, table: KnownTable): Edge | undefined {
  if (!isExternalType(table.type)) return undefined;

  const own: LineageNode = { name: table.fullName, kind: 'table', type: table.type };

  return storageEdge(locationNode(location), own);
}

export function glueStorageEdge(location: string, table: Table, settings: StorageLineage): Edge {
  const own: LineageNode = { name: fullName(table.name), kind: 'table', type: table.type };
  const files = table.format === 'ICEBERG' ? icebergNode(table) : locationNode(location);

  const columns = settings.includeColumns ? (table.columns ?? []) : [];
  const edge =
    settings.direction === 'upstream' ? storageEdge(files, own) : storageEdge(own, files);

  return { ...edge, columns: columns.map(({ name }) => ({ source: name, target: name })) };
}

function storageEdge(source: LineageNode, target: LineageNode): Edge {
  return { source, target, kind: 'LOCATION', origins: ['storage_path'], columns: [] };
}

function locationNode(name: string): LineageNode {
  return { name, kind: 'location', type: null };
}

/** An Iceberg table is defined by its metadata, and not by the files in its folder. */
function icebergNode({ name, stamp }: Table): LineageNode {
  const dataset = {
    platform: 'iceberg',
    instance: stamp?.instance,
    name: `${name.schema}.${name.table}`,
  };

  return { name: datasetName(dataset), kind: 'external', type: null, env: stamp?.env };
}
