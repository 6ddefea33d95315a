import {
  type Comparison,
  compareTables,
} from '../../features/duplicates/compare/compare-report.js';
import { groupOf } from '../../features/duplicates/store/groups.js';
import { type ReportedTable, readTables } from '../../features/inventory/store/tables.js';
import { fullName } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import type { ExitCode } from '../exit-codes.js';
import type { Invocation } from '../invocation.js';
import { comparisonText } from '../output/compare-text.js';
import { type Presentation, printOne } from '../output/results.js';
import { keyFromTyped, noSuchTable, readStore, remarkOnGaps } from '../reading.js';

const PRESENTATION: Presentation<Comparison> = {
  headings: ['column', 'status', 'type_a', 'type_b', 'type_match', 'renamed', 'renamed_by'],
  rows: ({ column_diff }) =>
    column_diff.map(({ column, status, type_a, type_b, type_match, renamed }) => [
      column,
      status,
      type_a,
      type_b,
      type_match,
      renamed?.column,
      renamed?.basis,
    ]),
  text: (comparisons, width) => comparisons.map((each) => comparisonText(each, width)).join(''),
};

export function compare(cli: Invocation, typedA: string, typedB: string): Promise<ExitCode> {
  return readStore(cli, async (view, { duplicates: settings }) => {
    const [a, b] = [await findTable(view, typedA), await findTable(view, typedB)];
    const group = await groupOf(view, fullName(a.name));

    await printOne(cli, await compareTables(view, { a, b, settings, group }), PRESENTATION);
    await remarkOnGaps(cli, view, ['tables', 'table_lineage', 'column_lineage']);
  });
}

async function findTable(view: View, typed: string): Promise<ReportedTable> {
  const key = keyFromTyped(typed);
  const table = (await readTables(view, [key])).get(key);
  if (table) return table;

  throw await noSuchTable(view, typed);
}
