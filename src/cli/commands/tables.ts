import { listTableMatches, type TableMatch } from '../../features/inventory/listing-report.js';
import { listTables, type TableSearch } from '../../features/inventory/store/tables.js';
import type { View } from '../../store/schema.js';
import { fieldGrid } from '../../text/grid.js';
import { formatBytes } from '../../text/phrases.js';
import { type Presentation, printList } from '../output/results.js';
import { textTable } from '../output/text-table.js';
import { type Reading, remarkOnGaps } from '../reading.js';

const GRID: Presentation<TableMatch> = {
  ...fieldGrid(['full_name', 'table_type', 'column_count', 'bytes'], (table: TableMatch) => [
    table,
  ]),

  text: (matches, width) =>
    textTable(
      matches.map(({ full_name, table_type, column_count, bytes }) => [
        full_name,
        table_type,
        column_count,
        bytes === null ? null : formatBytes(bytes),
      ]),
      { headings: ['full_name', 'table_type', 'column_count', 'size'], width },
    ),
};

export async function tables(
  { cli, view }: Reading,
  text: string | undefined,
  { column }: { column?: string },
): Promise<void> {
  let search: TableSearch = { name: text, column };

  if (text !== undefined && column === undefined && !(await hasMatch(view, search))) {
    search = { column: text };
    if (await hasMatch(view, search))
      cli.remark(`No table's name holds "${text}". These have a column that does:`);
  }

  const count = await printList(cli, listTableMatches(view, search), GRID);
  const hasGaps = await remarkOnGaps(cli, view, ['tables']);

  if (count === 0 && view.run > 0 && !hasGaps) cli.remark('No table matches.');
}

async function hasMatch(view: View, search: TableSearch): Promise<boolean> {
  for await (const page of listTables(view, search)) {
    if (page.length > 0) return true;
  }

  return false;
}
