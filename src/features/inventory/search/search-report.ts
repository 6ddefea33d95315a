import { z } from 'zod';
import { searchable } from '../../../model/names.js';
import { type PageRequest, paged, pageOf } from '../../../model/paging.js';
import type { View } from '../../../store/schema.js';
import { SizedTableEntry, sizedPage } from '../listing-report.js';
import { NameCount, type NameIndex } from './name-index.js';
import type { ContentIndex } from './table-contents.js';
import { Namespace, type TableIndex } from './table-index.js';

const TableColumn = z.object({ table: z.string(), column: z.string() });

type TableColumn = z.infer<typeof TableColumn>;

const WHILE_INDEXING = 'Null for some seconds after a run, while columns and tags are indexed.';

export const SearchResult = z.object({
  tables: paged(SizedTableEntry),
  namespaces: paged(Namespace).describe('Catalogs and schemas.'),
  columns: paged(NameCount).nullable().describe(WHILE_INDEXING),
  table_columns: paged(TableColumn).describe('For a text such as `orders.amount`.'),
  tags: paged(NameCount).nullable().describe(WHILE_INDEXING),
});

export type SearchResult = z.infer<typeof SearchResult>;

export async function reportSearch(
  view: View,
  index: TableIndex,
  contents: ContentIndex | undefined,
  text: string,
  page: PageRequest,
): Promise<SearchResult> {
  return {
    tables: await sizedPage(view, index.entriesAt(pageOf(index.search(text), page))),
    namespaces: pageOf(index.searchNamespaces(text), page),
    columns: contents?.columns.search(text, page) ?? null,
    table_columns: pageOf(contents ? findTableColumns(index, contents.columns, text) : [], page),
    tags: contents?.tags.search(text, page) ?? null,
  };
}

/** Each way to take a text as the end of a table's name, a dot, and the start of a column's path. */
export function tableAndColumnIn(typed: string): TableColumn[] {
  const text = searchable(typed.trim());

  return [...text.matchAll(/(?<=.)\.(?=.)/g)].map(({ index }) => ({
    table: text.slice(0, index),
    column: text.slice(index + 1),
  }));
}

function findTableColumns(index: TableIndex, columns: NameIndex, text: string): TableColumn[] {
  return tableAndColumnIn(text).flatMap((wanted) =>
    index.endingIn(wanted.table).flatMap((position) =>
      columns
        .namesOf(position)
        .filter((column) => searchable(column).startsWith(wanted.column))
        .map((column) => ({ table: index.tables[position]?.full_name ?? '', column })),
    ),
  );
}
