import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Paged, SchemaEntry, TableEntry } from '../../server/api-types.js';
import { None } from '../components/badge.js';
import { Card } from '../components/card.js';
import { DataTable } from '../components/data-table.js';
import { Page } from '../components/page.js';
import { Loaded } from '../components/states.js';
import { TableLink } from '../components/table-link.js';
import { useOverview, usePagedApi } from '../data/queries.js';
import { address } from '../navigation/addresses.js';
import { UnreadScopes } from '../runs/unread-scopes.js';
import { counted, formatCount, inWords } from '../text/format.js';
import { Crumbs } from './crumbs.js';

export function CatalogView({ catalog }: { catalog: string }): ReactNode {
  const query = usePagedApi<Paged<SchemaEntry>>('/schemas', { catalog });

  return (
    <Page
      title={catalog}
      above={<Crumbs />}
      lead={query.data && `A catalog of ${counted(query.data.total, 'schema')}`}
    >
      <UnreadIn catalog={catalog} />
      <Card flush>
        <Loaded query={query}>
          {(page) => (
            <DataTable
              label="Schemas"
              headings={['Schema', 'Tables']}
              numeric={['Tables']}
              page={page}
              empty="No schemas in the map"
            >
              {page.items.map(({ name, table_count }) => (
                <tr key={name}>
                  <td>
                    <Link className="strong" href={address('/explorer', { catalog, schema: name })}>
                      {name}
                    </Link>
                  </td>
                  <td className="number">{formatCount(table_count)}</td>
                </tr>
              ))}
            </DataTable>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

export function SchemaView({ catalog, schema }: { catalog: string; schema: string }): ReactNode {
  const query = usePagedApi<Paged<TableEntry>>('/tables', { catalog, schema });

  return (
    <Page
      title={schema}
      documentTitle={`${catalog}.${schema}`}
      above={<Crumbs catalog={catalog} />}
      lead={query.data && `A schema of ${counted(query.data.total, 'table')}`}
    >
      <UnreadIn catalog={catalog} schema={schema} />
      <Card flush>
        <Loaded query={query}>{(page) => <TableList page={page} />}</Loaded>
      </Card>
    </Page>
  );
}

export function ColumnView({ column }: { column: string }): ReactNode {
  const query = usePagedApi<Paged<TableEntry>>('/tables', { column });

  return (
    <Page
      title={column}
      above={<Crumbs />}
      lead={query.data && `A column of ${counted(query.data.total, 'table')}`}
    >
      <Card flush>
        <Loaded query={query}>{(page) => <TableList page={page} />}</Loaded>
      </Card>
    </Page>
  );
}

export function TableList({ page }: { page: Paged<TableEntry> }): ReactNode {
  return (
    <DataTable
      label="Tables"
      headings={['Table', 'Type', 'Columns']}
      numeric={['Columns']}
      page={page}
      empty="No tables found"
    >
      {page.items.map((table) => (
        <tr key={table.full_name}>
          <td>
            <TableLink name={table.full_name} />
          </td>
          <td className="muted">{inWords(table.table_type)}</td>
          <td className="number">
            {table.column_count > 0 ? formatCount(table.column_count) : <None>Not listed</None>}
          </td>
        </tr>
      ))}
    </DataTable>
  );
}

function UnreadIn({ catalog, schema }: { catalog: string; schema?: string }): ReactNode {
  const scopes = (useOverview().data?.unread ?? []).filter(
    (scope) => scope.catalog === catalog && (!schema || !scope.schema || scope.schema === schema),
  );

  return <UnreadScopes scopes={scopes} total={scopes.length} />;
}
