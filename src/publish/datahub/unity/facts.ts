import type { InventoryContent } from '../../../model/inventory.js';
import { keyOf } from '../../../model/names.js';
import { isViewType, METRIC_VIEW_TYPE } from '../../../model/table-types.js';
import type { OwnTable, SourceView } from '../../source-view.js';
import { type Lineage, lineageInto } from '../lineage.js';
import { type Namer, namerFor } from '../naming.js';

/** All that the store has of one table. */
export interface DatasetDetails {
  table: OwnTable;
  details: InventoryContent['table_properties'] | undefined;
  view: InventoryContent['views'] | undefined;
  metricView: InventoryContent['metric_views'] | undefined;
  keys: InventoryContent['keys'] | undefined;
  tags: InventoryContent['table_tags'];
  columnTags: InventoryContent['column_tags'];
  lineage: Lineage;
  /** Knows the tables that its foreign keys point at. */
  namer: Namer;
}

export async function gatherFacts(
  sourceView: SourceView,
  tables: OwnTable[],
): Promise<DatasetDetails[]> {
  const keysOf = (some: OwnTable[]): string[] => some.map(({ key }) => key);
  const all = keysOf(tables);
  const ofViews = keysOf(tables.filter(({ type }) => isViewType(type)));
  const ofMetricViews = keysOf(tables.filter(({ type }) => type === METRIC_VIEW_TYPE));

  const details = await sourceView.recordsOf('table_properties', all);
  const views = await sourceView.recordsOf('views', ofViews);
  const metricViews = await sourceView.recordsOf('metric_views', ofMetricViews);
  const keys = await sourceView.recordsOf('keys', all);
  const tags = await sourceView.recordsOf('table_tags', all);
  const columnTags = await sourceView.recordsOf('column_tags', all);
  const lineages = await lineageInto(sourceView, all);

  const parents = [...keys.values()].flatMap(({ foreignKeys }) =>
    foreignKeys.flatMap(({ parent }) => (parent ? keyOf(parent.table) : [])),
  );
  const namer = await namerFor(sourceView, parents);

  return tables.map((table) => ({
    table,
    details: details.get(table.key),
    view: views.get(table.key),
    metricView: metricViews.get(table.key),
    keys: keys.get(table.key),
    tags: tags.get(table.key) ?? [],
    columnTags: columnTags.get(table.key) ?? [],
    lineage: lineages.get(table.key) ?? { inflows: [], queries: [] },
    namer,
  }));
}
