import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Paged, SchemaEntry, TableEntry } from '../../server/api-types.js';
import { None } from '../components/badge.js';
import { type Columns, QueryTable } from '../components/data-table.js';
import { Notice } from '../components/notice.js';
import { Page } from '../components/page.js';
import { EmptyCard } from '../components/states.js';
import { TableLink } from '../components/table-link.js';
import { useOverview, usePagedApi } from '../data/queries.js';
import { address, columnAddress } from '../navigation/addresses.js';
import { UnreadScopes } from '../runs/unread-scopes.js';
import { counted, formatBytes, inWords } from '../text/format.js';
import { Crumbs } from './crumbs.js';

type Listing<Item> = Paged<Item> & { exists: boolean };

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
  const query = usePagedApi<Listing<SchemaEntry>>('/schemas', { catalog });
  if (query.data?.exists === false)
    return <NotInMap kind="catalog" name={catalog} catalog={catalog} />;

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
  const query = usePagedApi<Listing<TableEntry>>('/tables', { catalog, schema });
  if (query.data?.exists === false)
    return <NotInMap kind="schema" name={`${catalog}.${schema}`} catalog={catalog} />;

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

export function TablesWith({ kind, name }: { kind: 'column' | 'tag'; name: string }): ReactNode {
  const query = usePagedApi<Listing<TableEntry>>('/tables', { [kind]: name });
  if (query.data?.exists === false) return <NotInMap kind={kind} name={name} />;

  const tables = counted(query.data?.total ?? 0, 'table');
  const toColumn: Columns<TableEntry> = {
    table: ({ full_name }) => <TableLink name={full_name} href={columnAddress(full_name, name)} />,
  };

  return (
    <Page
      title={name}
      above={<Crumbs />}
      lead={
        query.data &&
        (kind === 'column'
          ? `A column of ${tables}`
          : `A tag of ${tables}, on the table, a column, its schema or its catalog`)
      }
    >
      <QueryTable
        query={query}
        {...TABLE_LIST}
        columns={{ ...TABLE_COLUMNS, ...(kind === 'column' && toColumn) }}
      />
    </Page>
  );
}

function NotInMap({
  kind,
  name,
  catalog,
}: {
  kind: string;
  name: string;
  catalog?: string;
}): ReactNode {
  return (
    <Page title="Not found" above={<Crumbs />}>
      {catalog && <UnreadIn catalog={catalog} />}
      <EmptyCard title={`There is no ${kind} ${name}`} icon="search">
        It may have been dropped, or be hidden from lakemap.
      </EmptyCard>
    </Page>
  );
}

function UnreadIn({ catalog, schema }: { catalog: string; schema?: string }): ReactNode {
  const { unread = [], unread_count = 0 } = useOverview().data ?? {};
  const scopes = unread.filter(
    (scope) => scope.catalog === catalog && (!schema || !scope.schema || scope.schema === schema),
  );

  // The overview lists only the first of them.
  if (scopes.length === 0 && unread_count > unread.length) {
    return (
      <Notice tone="warning" title="Many scopes could not be read, perhaps some here">
        <Link href="/runs">The run’s page lists them.</Link>
      </Notice>
    );
  }

  return <UnreadScopes scopes={scopes} total={scopes.length} />;
}
