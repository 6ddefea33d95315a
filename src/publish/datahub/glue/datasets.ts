import type { TableName } from '../../../model/names.js';
import type { Cursor, Page } from '../../../model/source.js';
import type { OwnTable, SourceView } from '../../source-view.js';
import { rulesOf, tableUrn } from '../naming.js';
import { namesakeWarning, withoutNamesakes } from './namesakes.js';

/** A table, under the URN that it is published by. */
export interface GlueDataset extends OwnTable {
  urn: string;
}

export async function* listDatasets(
  estate: SourceView,
  after: Cursor | undefined,
): AsyncGenerator<Page<GlueDataset>> {
  for await (const { items: tables, cursor } of estate.tables(after)) {
    const items = await toDatasets(estate, tables);

    yield { items, cursor, notes: [namesakeWarning(tables.length - items.length, 'table')] };
  }
}

/** Those of the source's tables with these keys, as it reports them. */
export async function findDatasets(estate: SourceView, keys: string[]): Promise<GlueDataset[]> {
  return toDatasets(estate, await estate.ownTables(keys));
}

function toDatasets(estate: SourceView, tables: OwnTable[]): Promise<GlueDataset[]> {
  const rules = rulesOf(estate);
  const datasets = tables.map((table) => ({ ...table, urn: tableUrn(table, rules) }));

  return withoutNamesakes(estate, 'tables', datasets, (name, { stamp }) =>
    tableUrn({ name: name as TableName, stamp }, rules),
  );
}
