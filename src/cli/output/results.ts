import { chunk } from 'es-toolkit/array';
import { toCsv } from '../../text/csv.js';
import type { Grid } from '../../text/grid.js';
import type { Invocation } from '../invocation.js';
import { textTable } from './text-table.js';

/** How a result looks as CSV, and as text if that is not simply the same grid aligned. */
export interface Presentation<Item> extends Grid<Item> {
  text?(items: Item[], width: number | undefined): string;
  /** In place of `text`, where each item is a block of its own. */
  itemText?(item: Item, width: number | undefined): string;
}

const ITEMS_PER_WRITE = 2000;

/** Prints a list as it is read, unless it has to be aligned. Returns the number of items. */
export async function printList<Item>(
  cli: Invocation,
  pages: AsyncIterable<Item[]> | Item[][],
  presentation: Presentation<Item>,
): Promise<number> {
  const { format } = cli.options;
  const held: Item[][] = [];
  let count = 0;

  if (format === 'csv') await cli.print(toCsv([presentation.headings]));

  for await (const items of pages) {
    if (cli.io.stdout.destroyed) break;

    if (format === 'table') held.push(items);
    if (format === 'csv') await cli.print(toCsv(items.flatMap(presentation.rows)));
    if (format === 'json') {
      const lines = items.map((item) => `\n  ${JSON.stringify(item)}`);
      if (lines.length > 0) await cli.print((count === 0 ? '[' : ',') + lines.join(','));
    }

    count += items.length;
  }

  if (format === 'json') await cli.print(count === 0 ? '[]\n' : '\n]\n');
  if (format === 'table' && count > 0) await cli.print(toText(cli, held.flat(), presentation));

  return count;
}

export function printOne<Item>(
  cli: Invocation,
  item: Item,
  presentation: Presentation<Item>,
): Promise<void> {
  const { format } = cli.options;

  if (format === 'json') return cli.print(`${JSON.stringify(item, null, 2)}\n`);
  if (format === 'csv')
    return cli.print(toCsv([presentation.headings, ...presentation.rows(item)]));

  return cli.print(toText(cli, [item], presentation));
}

/** Prints a report with one list that can be too long for a single string. In JSON it comes last. */
export async function printWithList<Key extends string, Item>(
  cli: Invocation,
  report: Record<NoInfer<Key>, Item[]>,
  key: Key,
  grid: Grid<Item>,
  text: (width: number | undefined) => string,
): Promise<void> {
  const { format } = cli.options;
  if (format === 'table') return cli.print(text(terminalWidth(cli)));

  const { [key]: items, ...rest } = report;
  const opening = JSON.stringify({ ...rest, [key]: [] }, null, 2).slice(0, -'[]\n}'.length);

  if (format === 'json') await cli.print(opening);
  await printList(cli, chunk(items, ITEMS_PER_WRITE), grid);
  if (format === 'json') await cli.print('}\n');
}

export function terminalWidth({ io: { stdout } }: Invocation): number | undefined {
  return stdout.isTTY ? stdout.columns : undefined;
}

function toText<Item>(
  cli: Invocation,
  items: Item[],
  { headings, rows, text, itemText }: Presentation<Item>,
): string {
  const width = terminalWidth(cli);
  if (itemText) return items.map((item) => itemText(item, width)).join('\n');

  return text ? text(items, width) : textTable(items.flatMap(rows), { headings, width });
}
