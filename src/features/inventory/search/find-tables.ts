// Searches the store itself, so that a single command need not build the indexes.

import type { z } from 'zod';
import { searchable } from '../../../model/names.js';
import type { View } from '../../../store/schema.js';
import { SizedTableEntry } from '../listing-report.js';
import { withSizes } from '../sizes.js';
import { listTables, readTables } from '../store/tables.js';
import { tableAndColumnIn } from './search-report.js';
import { columnPaths, loadTags } from './table-contents.js';

export const TableMatch = SizedTableEntry.pick({
  full_name: true,
  table_type: true,
  column_count: true,
  bytes: true,
});

export type TableMatch = z.infer<typeof TableMatch>;

/** Each is a part of what it names. */
export interface TableSearch {
  name?: string | undefined;
  column?: string | undefined;
  tag?: string | undefined;
}

export async function* listTableMatches(
  view: View,
  { name, column, tag }: TableSearch,
): AsyncGenerator<TableMatch[]> {
  const tagsOf = tag === undefined ? undefined : await loadTags(view);
  const holds = (part: string | undefined, names: () => string[]): boolean =>
    part === undefined || names().some((each) => searchable(each).includes(searchable(part)));

  for await (const page of listTables(view, { name, mentioning: column })) {
    const keys = column === undefined && tag === undefined ? [] : page.map(({ key }) => key);
    const tables = await readTables(view, keys);

    const matches = page.flatMap(({ key, fullName, type, columnCount }) => {
      const table = tables.get(key);
      const isMatch =
        table === undefined ||
        (holds(column, () => columnPaths(table)) && holds(tag, () => tagsOf?.(table.name) ?? []));

      return isMatch ? { full_name: fullName, table_type: type, column_count: columnCount } : [];
    });

    yield await withSizes(view, matches);
  }
}

/** The first meaning of a text that finds anything: a name, a column, `table.column`, or a tag. */
export async function meaningOf(view: View, text: string): Promise<TableSearch> {
  const qualified = tableAndColumnIn(text).map(({ table, column }) => ({ name: table, column }));

  for (const search of [{ name: text }, { column: text }, ...qualified.reverse(), { tag: text }]) {
    for await (const page of listTableMatches(view, search)) if (page.length > 0) return search;
  }

  return { name: text };
}
