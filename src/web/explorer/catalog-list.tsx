import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { CatalogEntry, Paged } from '../../server/api-types.js';
import { None, Unknown } from '../components/badge.js';
import { Card } from '../components/card.js';
import { DataTable } from '../components/data-table.js';
import { Meter } from '../components/meter.js';
import { Empty, Loaded } from '../components/states.js';
import { usePagedApi } from '../data/queries.js';
import { address } from '../navigation/addresses.js';
import { formatCount, formatPercent } from '../text/format.js';

const NUMBERS = ['Schemas', 'Tables', 'Columns', 'In groups to review'];

export function CatalogList({ title, pageSize }: { title?: string; pageSize: number }): ReactNode {
  const query = usePagedApi<Paged<CatalogEntry>>('/catalogs', {}, pageSize);

  return (
    <Card title={title} flush>
      <Loaded query={query}>
        {(page) => (
          <DataTable
            label="Catalogs"
            headings={['Catalog', ...NUMBERS, 'Share of its tables']}
            numeric={NUMBERS}
            page={page}
            empty={
              <Empty title="No catalogs">
                The sources showed none that the config’s filters let in.
              </Empty>
            }
          >
            {page.items.map((catalog) => (
              <CatalogRow key={catalog.name} catalog={catalog} />
            ))}
          </DataTable>
        )}
      </Loaded>
    </Card>
  );
}

function CatalogRow({ catalog }: { catalog: CatalogEntry }): ReactNode {
  const { name, duplicate_count, table_count } = catalog;
  const share = duplicate_count / (table_count || 1);

  return (
    <tr>
      <td>
        <Link className="strong" href={address('/explorer', { catalog: name })}>
          {name}
        </Link>{' '}
        {catalog.is_unread && <Unknown>Not fully read</Unknown>}
      </td>
      <td className="number">{formatCount(catalog.schema_count)}</td>
      <td className="number">{formatCount(table_count)}</td>
      <td className="number">{formatCount(catalog.column_count)}</td>
      <td className="number">
        {duplicate_count > 0 ? (
          <Link href={address('/duplicates', { catalog: name })}>
            {formatCount(duplicate_count)}
          </Link>
        ) : (
          <None>0</None>
        )}
      </td>
      <td className="meter-cell">
        <div className="metered">
          <Meter share={share} />
          <span>{formatPercent(share)}</span>
        </div>
      </td>
    </tr>
  );
}
