import { reportTable, type TableReport } from '../../features/inventory/table-report.js';
import { keyFromTyped, noSuchTable } from '../../features/inventory/typed-names.js';
import { FEATURES } from '../../model/features.js';
import { fieldGrid } from '../../text/grid.js';
import { type Presentation, printOne } from '../output/results.js';
import { tableText } from '../output/table-text.js';
import { type Reading, remarkOnGaps } from '../reading.js';

const SHOWN_FEATURES = FEATURES.filter(
  (feature) =>
    !['catalogs', 'column_lineage', 'query_history', 'table_properties', 'jobs'].includes(feature),
);

const PRESENTATION: Presentation<TableReport> = {
  ...fieldGrid(
    ['full_name', 'position', 'name', 'type_name', 'nullable', 'comment'],
    ({ full_name, columns }) => columns.map((column) => ({ full_name, ...column })),
  ),
  itemText: tableText,
};

export async function show({ cli, view }: Reading, typed: string): Promise<void> {
  const table = await reportTable(view, keyFromTyped(typed));

  if (table === undefined) {
    await remarkOnGaps(cli, view, ['tables']);

    throw await noSuchTable(view, typed);
  }

  await printOne(cli, table, PRESENTATION);
  await remarkOnGaps(cli, view, SHOWN_FEATURES, { catalog: table.catalog, schema: table.schema });
}
