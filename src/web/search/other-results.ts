import type { Paged, SearchResult } from '../../server/api-types.js';
import type { IconName } from '../components/icon.js';
import { address, columnAddress } from '../navigation/addresses.js';
import { counted } from '../text/format.js';

export interface OtherResult {
  name: string;
  icon: IconName;
  note: string;
  href: string;
}

/** What a search found besides tables, by the name of its tab. */
export function otherResults(result: SearchResult): Record<string, Paged<OtherResult>> {
  const { columns, table_columns, tags, namespaces } = result;

  const each = <Item>(
    page: Paged<Item> | null,
    describe: (item: Item) => OtherResult,
  ): Paged<OtherResult> => ({
    ...(page ?? { ...namespaces, total: 0 }),
    items: page?.items.map(describe) ?? [],
  });

  return {
    columns:
      table_columns.total > 0
        ? each(table_columns, ({ table, column }) => ({
            name: column,
            icon: 'column',
            note: `Column of ${table}`,
            href: columnAddress(table, column),
          }))
        : each(columns, ({ name, table_count }) => ({
            name,
            icon: 'column',
            note: `Column of ${counted(table_count, 'table')}`,
            href: address('/explorer', { column: name }),
          })),

    tags: each(tags, ({ name, table_count }) => ({
      name,
      icon: 'tag',
      note: `Tag of ${counted(table_count, 'table')}`,
      href: address('/explorer', { tag: name }),
    })),

    schemas: each(namespaces, ({ catalog, schema, table_count }) => ({
      name: schema === null ? catalog : `${catalog}.${schema}`,
      icon: schema === null ? 'catalog' : 'folder',
      note: `${schema === null ? 'Catalog' : 'Schema'} of ${counted(table_count, 'table')}`,
      href: address('/explorer', { catalog, schema: schema ?? undefined }),
    })),
  };
}
