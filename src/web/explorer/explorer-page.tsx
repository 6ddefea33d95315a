import type { ReactNode } from 'react';
import { Page } from '../components/page.js';
import { useTable } from '../data/queries.js';
import { useAddress } from '../navigation/addresses.js';
import { TableView } from '../table/table-view.js';
import { partsOf } from '../text/names.js';
import { CatalogList } from './catalog-list.js';
import { CatalogView, SchemaView, TablesWith } from './listings.js';
import { SearchView } from './search-view.js';
import { Tree } from './tree.js';

export function ExplorerPage(): ReactNode {
  const address = useAddress();
  const name = address.get('table');
  const table = useTable(name).data;

  const place = name
    ? partsOf(name)
    : [address.get('catalog'), address.get('schema')].filter((part) => part !== undefined);

  return (
    <div className="explorer">
      <Tree place={place} table={table} />
      <Selection />
    </div>
  );
}

function Selection(): ReactNode {
  const address = useAddress();
  const [table, column, tag, text, catalog, schema] = [
    'table',
    'column',
    'tag',
    'q',
    'catalog',
    'schema',
  ].map(address.get);

  if (table) return <TableView key={table} name={table} />;
  if (column) return <TablesWith key={column} kind="column" name={column} />;
  if (tag) return <TablesWith key={tag} kind="tag" name={tag} />;
  if (text) return <SearchView key={text} text={text} />;
  if (catalog && schema)
    return <SchemaView key={`${catalog}.${schema}`} catalog={catalog} schema={schema} />;
  if (catalog) return <CatalogView key={catalog} catalog={catalog} />;

  return (
    <Page
      title="Explorer"
      lead={
        <>
          Browse the catalogs, or press <kbd>/</kbd> to search for a table, a column or a tag.
        </>
      }
    >
      <CatalogList pageSize={50} />
    </Page>
  );
}
