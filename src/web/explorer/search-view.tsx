import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { SearchResult } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { DataTable } from '../components/data-table.js';
import { Page } from '../components/page.js';
import { Empty, Loaded } from '../components/states.js';
import { Tabs } from '../components/tabs.js';
import { PAGE_SIZE, useSearch } from '../data/queries.js';
import { address } from '../navigation/addresses.js';
import { useAddress, usePaging } from '../navigation/use-address.js';
import { formatCount } from '../text/format.js';
import { Crumbs } from './crumbs.js';
import { TableList } from './listings.js';

export function SearchView({ text }: { text: string }): ReactNode {
  const showsColumns = useAddress().get('tab') === 'columns';
  const query = useSearch(text, PAGE_SIZE, usePaging(PAGE_SIZE).offset);

  return (
    <Page title={`Results for “${text}”`} above={<Crumbs />}>
      <Tabs
        label="Kinds of result"
        tabs={[
          {
            title: 'Tables',
            href: address('/explorer', { q: text }),
            isCurrent: !showsColumns,
            count: query.data?.tables.total,
          },
          {
            title: 'Columns',
            href: address('/explorer', { q: text, tab: 'columns' }),
            isCurrent: showsColumns,
            count: query.data?.columns?.total,
          },
        ]}
      />
      <Card flush>
        <Loaded query={query}>
          {({ tables, columns }) =>
            showsColumns ? <ColumnList columns={columns} /> : <TableList page={tables} />
          }
        </Loaded>
      </Card>
    </Page>
  );
}

function ColumnList({ columns }: Pick<SearchResult, 'columns'>): ReactNode {
  if (columns === null) return <Empty title="Column names are still being indexed" />;

  return (
    <DataTable
      label="Columns"
      headings={['Column', 'Tables']}
      numeric={['Tables']}
      page={columns}
      empty="No columns found"
    >
      {columns.items.map(({ name, table_count }) => (
        <tr key={name}>
          <td>
            <Link href={address('/explorer', { column: name })}>
              <code>{name}</code>
            </Link>
          </td>
          <td className="number">{formatCount(table_count)}</td>
        </tr>
      ))}
    </DataTable>
  );
}
