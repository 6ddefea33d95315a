import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { CatalogEntry, Paged } from '../../server/api-types.js';
import { None, Unknown } from '../components/badge.js';
import { type Columns, QueryTable } from '../components/data-table.js';
import { Metered } from '../components/meter.js';
import { Empty } from '../components/states.js';
import { usePagedApi } from '../data/queries.js';
import { address } from '../navigation/addresses.js';
import { formatCount, formatPercent } from '../text/format.js';

const COLUMNS: Columns<CatalogEntry> = {
  catalog: ({ name, is_unread }) => (
    <>
      <Link className="strong" href={address('/explorer', { catalog: name })}>
        {name}
      </Link>{' '}
      {is_unread && <Unknown>Not fully read</Unknown>}
    </>
  ),
  schemas: (catalog) => catalog.schema_count,
  tables: (catalog) => catalog.table_count,
  columns: (catalog) => catalog.column_count,
  'in groups to review': ({ name, duplicate_count }) =>
    duplicate_count > 0 ? (
      <Link href={address('/duplicates', { catalog: name })}>{formatCount(duplicate_count)}</Link>
    ) : (
      <None>0</None>
    ),
  'share of its tables': ({ duplicate_count, table_count }) => {
    const share = duplicate_count / (table_count || 1);

    return <Metered share={share} text={formatPercent(share)} />;
  },
};

export function CatalogList({ title, pageSize }: { title?: string; pageSize: number }): ReactNode {
  return (
    <QueryTable
      title={title}
      label="Catalogs"
      query={usePagedApi<Paged<CatalogEntry>>('/catalogs', {}, pageSize)}
      columns={COLUMNS}
      numeric={['schemas', 'tables', 'columns', 'in groups to review']}
      empty={
        <Empty title="No catalogs">The sources showed none that the config’s filters let in.</Empty>
      }
    />
  );
}
