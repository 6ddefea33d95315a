import {
  type InventoryContent,
  type InventoryKind,
  isViewType,
  METRIC_VIEW_TYPE,
} from '../../../model/inventory.js';
import { keyOf } from '../../../model/names.js';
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
  estate: SourceView,
  tables: OwnTable[],
): Promise<DatasetDetails[]> {
  const read = <Kind extends InventoryKind>(
    kind: Kind,
    mayHave: (type: string) => boolean = () => true,
  ): Promise<Map<string, InventoryContent[Kind]>> =>
    estate.recordsOf(
      kind,
      tables.filter(({ type }) => mayHave(type)).map(({ key }) => key),
    );

  const details = await read('table_properties');
  const views = await read('views', isViewType);
  const metricViews = await read('metric_views', (type) => type === METRIC_VIEW_TYPE);
  const keys = await read('keys');
  const tags = await read('table_tags');
  const columnTags = await read('column_tags');

  const lineages = await lineageInto(
    estate,
    tables.map(({ key }) => key),
  );

  const parents = [...keys.values()].flatMap(({ foreignKeys }) =>
    foreignKeys.flatMap(({ parent }) => (parent ? keyOf(parent.table) : [])),
  );
  const namer = await namerFor(estate, parents);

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
