import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { SearchResult } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { DataTable } from '../components/data-table.js';
import { Page } from '../components/page.js';
import { Empty, Loaded } from '../components/states.js';
import { Tabs } from '../components/tabs.js';
import { PAGE_SIZE, useSearch } from '../data/queries.js';
import { address, useAddress, usePaging } from '../navigation/addresses.js';
import { Crumbs } from './crumbs.js';
import { TABLE_LIST } from './listings.js';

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
            showsColumns ? (
              <ColumnList columns={columns} />
            ) : (
              <DataTable rows={tables} {...TABLE_LIST} />
            )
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
      rows={columns}
      columns={{
        column: ({ name }) => (
          <Link href={address('/explorer', { column: name })}>
            <code>{name}</code>
          </Link>
        ),
        tables: (column) => column.table_count,
      }}
      numeric={['tables']}
      empty="No columns found"
    />
  );
}
