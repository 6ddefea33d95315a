import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Paged, SchemaEntry, TableEntry } from '../../server/api-types.js';
import { None } from '../components/badge.js';
import { type Columns, QueryTable } from '../components/data-table.js';
import { Page } from '../components/page.js';
import { TableLink } from '../components/table-link.js';
import { useOverview, usePagedApi } from '../data/queries.js';
import { address } from '../navigation/addresses.js';
import { UnreadScopes } from '../runs/unread-scopes.js';
import { counted, formatBytes, inWords } from '../text/format.js';
import { Crumbs } from './crumbs.js';

const TABLE_COLUMNS: Columns<TableEntry> = {
  table: ({ full_name }) => <TableLink name={full_name} />,
  type: ({ table_type }) => <span className="muted">{inWords(table_type)}</span>,
  columns: ({ column_count }) => column_count || <None>Not listed</None>,
  size: ({ bytes }) => (bytes === null ? <None>—</None> : formatBytes(bytes)),
};

export const TABLE_LIST = {
  label: 'Tables',
  columns: TABLE_COLUMNS,
  numeric: ['columns', 'size'],
  empty: 'No tables found',
};

export function CatalogView({ catalog }: { catalog: string }): ReactNode {
  const query = usePagedApi<Paged<SchemaEntry>>('/schemas', { catalog });

  return (
    <Page
      title={catalog}
      above={<Crumbs />}
      lead={query.data && `A catalog of ${counted(query.data.total, 'schema')}`}
    >
      <UnreadIn catalog={catalog} />
      <QueryTable
        label="Schemas"
        query={query}
        columns={{
          schema: ({ name }) => (
            <Link className="strong" href={address('/explorer', { catalog, schema: name })}>
              {name}
            </Link>
          ),
          tables: (schema) => schema.table_count,
        }}
        numeric={['tables']}
        empty="No schemas in the map"
      />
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
      <QueryTable query={query} {...TABLE_LIST} />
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
      <QueryTable query={query} {...TABLE_LIST} />
    </Page>
  );
}

function UnreadIn({ catalog, schema }: { catalog: string; schema?: string }): ReactNode {
  const scopes = (useOverview().data?.unread ?? []).filter(
    (scope) => scope.catalog === catalog && (!schema || !scope.schema || scope.schema === schema),
  );

  return <UnreadScopes scopes={scopes} total={scopes.length} />;
}
