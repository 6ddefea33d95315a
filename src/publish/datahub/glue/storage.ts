import { readTablesAt } from '../../../features/inventory/store/locations.js';
import { groupBy } from '../../../model/collections.js';
import type { ColumnPair } from '../../../model/lineage.js';
import { normaliseLocation } from '../../../model/locations.js';
import { compareText } from '../../../text/phrases.js';
import type { SourceView } from '../../source-view.js';
import type { Lister } from '../entity.js';
import { plainPath } from '../field-paths.js';
import { rulesOf, storageUrn } from '../naming.js';
import { folderRecord, type Upstream } from '../upstream-lineage.js';
import { findDatasets, type GlueDataset, listDatasets } from './datasets.js';
import { fieldsOfColumn, shownColumns } from './fields.js';

// The map has one storage edge for a table, however many sources report it. Each of those has its
// own URNs and its own direction, so these edges are made from the table as the source reports it.

/** A table and its files. Each pair of columns leads from the files to the table. */
interface StorageLink {
  table: GlueDataset;
  files: string;
  columns: ColumnPair[];
}

/** By a table's key, the edge from its files, where lineage is to run that way. */
export async function inflowsFromStorage(
  sourceView: SourceView,
  datasets: GlueDataset[],
): Promise<Map<string, Upstream[]>> {
  if (sourceView.source.reads.storageLineage?.direction !== 'upstream') return new Map();

  return new Map(
    (await storageLinksOf(sourceView, datasets)).map(({ table, files, columns }) => [
      table.key,
      [{ dataset: files, manner: 'copy', columns }],
    ]),
  );
}

/**
 * Edges from tables to their files, which are an aspect of the files. Several can share a folder.
 */
export const listStorageLineage: Lister = async function* (sourceView, after) {
  if (sourceView.source.reads.storageLineage?.direction !== 'downstream') return;

  for await (const { items, cursor } of listDatasets(sourceView, after)) {
    const links = await storageLinksOf(sourceView, await storedAlongside(sourceView, items));

    const records = [...groupBy(links, ({ files }) => files)].flatMap(
      ([urn, alike]) => folderRecord(urn, alike.map(fromTable)) ?? [],
    );

    yield { items: records, cursor };
  }
};

function fromTable({ table, columns }: StorageLink): Upstream {
  return {
    dataset: table.urn,
    manner: 'copy',
    columns: columns.map(({ source, target }) => ({ source: target, target: source })),
  };
}

/** These tables, and the source's others at the same locations, in a stable order. */
async function storedAlongside(
  sourceView: SourceView,
  datasets: GlueDataset[],
): Promise<GlueDataset[]> {
  const locations = datasets.flatMap(({ storagePath }) => storagePath ?? []);
  const stored = await readTablesAt(sourceView.view, new Set(locations.map(normaliseLocation)));
  const keys = [...stored.values()].flat().map(({ key }) => key);

  return (await findDatasets(sourceView, keys)).sort((a, b) => compareText(a.key, b.key));
}

async function storageLinksOf(
  sourceView: SourceView,
  tables: GlueDataset[],
): Promise<StorageLink[]> {
  const rules = rulesOf(sourceView);
  const includeColumns = sourceView.source.reads.storageLineage?.includeColumns;
  const keys = tables.map(({ key }) => key);
  const catalogued = await sourceView.recordsOf('storage_columns', keys);

  return tables.flatMap((table) => {
    const files = storageUrn(table, rules);
    if (files === undefined) return [];

    const columns = includeColumns ? pairsOf(table, catalogued.get(table.key)) : [];

    return { table, files, columns };
  });
}

/** Where DataHub has no schema for the files, they are taken to have all of the table's columns. */
function pairsOf(table: GlueDataset, inFiles: string[] | undefined): ColumnPair[] {
  const spellings = inFiles && new Map(inFiles.map((name) => [name.toLowerCase(), name]));

  return (shownColumns(table) ?? []).flatMap((column) => {
    const spelling = spellings ? spellings.get(column.name.toLowerCase()) : column.name;
    if (spelling === undefined) return [];

    return fieldsOfColumn(column)
      .map(({ fieldPath }) => plainPath(fieldPath))
      .map((path) => ({ source: spelling + path.slice(column.name.length), target: path }));
  });
}
