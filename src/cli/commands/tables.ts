import { listTableMatches, type TableMatch } from '../../features/inventory/listing-report.js';
import { listTables, type TableSearch } from '../../features/inventory/store/tables.js';
import type { View } from '../../store/schema.js';
import { fieldGrid } from '../../text/grid.js';
import type { ExitCode } from '../exit-codes.js';
import type { Invocation } from '../invocation.js';
import { type Presentation, printList } from '../output/results.js';
import { readStore, remarkOnGaps } from '../reading.js';

const PRESENTATION: Presentation<TableMatch> = fieldGrid(
  ['full_name', 'table_type', 'column_count'],
  (table) => [table],
);

export function tables(
  cli: Invocation,
  text: string | undefined,
  { column }: { column?: string },
): Promise<ExitCode> {
  return readStore(cli, async (view) => {
    let search: TableSearch = { name: text, column };

    if (text !== undefined && column === undefined && !(await hasMatch(view, search))) {
      search = { column: text };
      if (await hasMatch(view, search))
        cli.remark(`No table's name holds "${text}". These have a column that does:`);
    }

    const count = await printList(cli, listTableMatches(view, search), PRESENTATION);
    const hasGaps = await remarkOnGaps(cli, view, ['tables']);

    if (count === 0 && view.run > 0 && !hasGaps) cli.remark('No table matches.');
  });
}

async function hasMatch(view: View, search: TableSearch): Promise<boolean> {
  for await (const page of listTables(view, search)) {
    if (page.length > 0) return true;
  }

  return false;
}
