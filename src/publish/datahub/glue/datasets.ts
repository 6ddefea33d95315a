import type { TableName } from '../../../model/names.js';
import type { Cursor, Page } from '../../../model/reads.js';
import type { OwnTable, SourceView } from '../../source-view.js';
import { rulesOf, tableUrn } from '../naming.js';
import { duplicateUrnWarning, withoutDuplicateUrns } from './duplicate-urns.js';

/** A table, under the URN that it is published by. */
export interface GlueDataset extends OwnTable {
  urn: string;
}

export async function* listDatasets(
  sourceView: SourceView,
  after: Cursor | undefined,
): AsyncGenerator<Page<GlueDataset>> {
  for await (const { items: tables, cursor } of sourceView.tables(after)) {
    const items = await toDatasets(sourceView, tables);

    yield { items, cursor, notes: [duplicateUrnWarning(tables.length - items.length, 'table')] };
  }
}

/** The datasets for these table keys, without backfilled columns. */
export async function findDatasets(sourceView: SourceView, keys: string[]): Promise<GlueDataset[]> {
  return toDatasets(sourceView, await sourceView.ownTables(keys));
}

function toDatasets(sourceView: SourceView, tables: OwnTable[]): Promise<GlueDataset[]> {
  const rules = rulesOf(sourceView);
  const datasets = tables.map((table) => ({ ...table, urn: tableUrn(table, rules) }));

  return withoutDuplicateUrns(sourceView, 'tables', datasets, (name, { stamp }) =>
    tableUrn({ name: name as TableName, stamp }, rules),
  );
}
