import {
  listTableMatches,
  meaningOf,
  type TableMatch,
} from '../../features/inventory/search/find-tables.js';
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
  { column, tag }: { column?: string; tag?: string },
): Promise<void> {
  const isOpen = text !== undefined && column === undefined && tag === undefined;
  const search = isOpen ? await meaningOf(view, text) : { name: text, column, tag };

  if (search.name !== text)
    cli.remark(
      `No table's name holds "${text}". These have a ${search.tag ? 'tag' : 'column'} that does:`,
    );

  const count = await printList(cli, listTableMatches(view, search), GRID);
  const hasGaps = await remarkOnGaps(cli, view, ['tables']);

  if (count === 0 && view.run > 0 && !hasGaps) cli.remark('No table matches.');
}
