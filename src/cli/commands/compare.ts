import {
  type Comparison,
  compareTables,
} from '../../features/duplicates/compare/compare-report.js';
import { groupOf } from '../../features/duplicates/store/groups.js';
import { requireTable } from '../../features/inventory/typed-names.js';
import { fullName } from '../../model/names.js';
import { fieldGrid } from '../../text/grid.js';
import { comparisonText } from '../output/compare-text.js';
import { type Presentation, printOne } from '../output/results.js';
import { type Reading, remarkOnGaps } from '../reading.js';

const PRESENTATION: Presentation<Comparison> = {
  ...fieldGrid(
    ['column', 'status', 'type_a', 'type_b', 'type_match', 'renamed', 'renamed_by'],
    ({ column_diff }) =>
      column_diff.map(({ renamed, ...rest }) => ({
        ...rest,
        renamed: renamed?.column,
        renamed_by: renamed?.basis,
      })),
  ),
  itemText: comparisonText,
};

export async function compare(
  { cli, view, settings }: Reading,
  typedA: string,
  typedB: string,
): Promise<void> {
  const [a, b] = [await requireTable(view, typedA), await requireTable(view, typedB)];
  const group = await groupOf(view, fullName(a.name));
  const comparison = await compareTables(view, { a, b, group, settings: settings.duplicates });

  await printOne(cli, comparison, PRESENTATION);
  await remarkOnGaps(cli, view, ['tables', 'table_lineage', 'column_lineage']);
}
