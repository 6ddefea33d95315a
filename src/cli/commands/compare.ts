import {
  type Comparison,
  compareTables,
} from '../../features/duplicates/compare/compare-report.js';
import { groupOf } from '../../features/duplicates/store/groups.js';
import { fullName } from '../../model/names.js';
import { fieldGrid } from '../../text/grid.js';
import type { ExitCode } from '../exit-codes.js';
import type { Invocation } from '../invocation.js';
import { comparisonText } from '../output/compare-text.js';
import { type Presentation, printOne } from '../output/results.js';
import { readStore, remarkOnGaps, requireTable } from '../reading.js';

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

export function compare(cli: Invocation, typedA: string, typedB: string): Promise<ExitCode> {
  return readStore(cli, async (view, { duplicates: settings }) => {
    const [a, b] = [await requireTable(view, typedA), await requireTable(view, typedB)];
    const group = await groupOf(view, fullName(a.name));

    await printOne(cli, await compareTables(view, { a, b, settings, group }), PRESENTATION);
    await remarkOnGaps(cli, view, ['tables', 'table_lineage', 'column_lineage']);
  });
}
