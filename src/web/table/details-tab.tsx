import type { ReactNode } from 'react';
import type { TablePage } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { DataTable } from '../components/data-table.js';
import { Fact } from '../components/facts.js';
import { LongList } from '../components/long-list.js';
import { TableLink, TableLinks } from '../components/table-link.js';
import { formatTime } from '../text/format.js';
import { Absence } from './absence.js';
import { TagList } from './tag-list.js';

const FIRST_SHOWN = 20;

export function DetailsTab({ table }: { table: TablePage }): ReactNode {
  const properties = Object.entries(table.properties);

  const tagsOf = (kind: 'schema_tags' | 'catalog_tags'): ReactNode =>
    table[kind].length > 0 ? <TagList tags={table[kind]} /> : <Absence table={table} of={kind} />;

  const overlaps = (relation: 'inside' | 'contains'): ReactNode => {
    const names = table.storage_overlaps.flatMap((each) =>
      each.relation === relation ? each.table : [],
    );

    return names.length > 0 && <TableLinks names={names} />;
  };

  return (
    <>
      <Card>
        <dl className="facts">
          <Fact name="Full name">
            <code>{table.full_name}</code>
          </Fact>
          <Fact name="Source">{table.sources.join(', ')}</Fact>
          <Fact name="Instance">
            {[table.platform_instance, table.env].filter(Boolean).join(', ')}
          </Fact>
          <Fact name="Created">{table.created_at && formatTime(table.created_at)}</Fact>
          <Fact name="Location">{table.location && <code>{table.location}</code>}</Fact>
          <Fact name="Points to">{table.points_to && <code>{table.points_to}</code>}</Fact>
          <Fact name="Stored within">{overlaps('contains')}</Fact>
          <Fact name="Its folder also holds">{overlaps('inside')}</Fact>
          <Fact name="Partitioned by">{table.partition_columns.join(', ')}</Fact>
          <Fact name="Primary key">
            {table.primary_key.join(', ') || <Absence table={table} of="keys" />}
          </Fact>
          {table.foreign_keys.map(({ name, columns, parent_table, parent_columns }) => (
            <Fact key={name} name="Foreign key">
              {columns.join(', ')} →{' '}
              {parent_table === null ? (
                'a hidden table'
              ) : (
                <>
                  <TableLink name={parent_table} /> ({parent_columns.join(', ')})
                </>
              )}
            </Fact>
          ))}
          <Fact name="Schema tags">{tagsOf('schema_tags')}</Fact>
          <Fact name="Catalog tags">{tagsOf('catalog_tags')}</Fact>
          <Fact name="S3 tags">
            {table.storage_tags.length > 0 && <TagList tags={table.storage_tags} />}
          </Fact>
        </dl>
      </Card>
      {properties.length > 0 && (
        <Card title="Properties" flush>
          <LongList
            items={properties}
            noun="value"
            first={FIRST_SHOWN}
            textOf={(pair) => pair.join(' ')}
          >
            {(shown) => (
              <DataTable
                label="Properties"
                className="even"
                rows={shown}
                columns={{
                  name: ([name]) => <code>{name}</code>,
                  value: ([, value]) => <code>{value}</code>,
                }}
              />
            )}
          </LongList>
        </Card>
      )}
      {table.profiles.length > 0 && <Profiles profiles={table.profiles} />}
    </>
  );
}

function Profiles({ profiles }: Pick<TablePage, 'profiles'>): ReactNode {
  return (
    <Card title="Stored statistics" flush>
      <LongList
        items={profiles.toReversed()}
        noun="partition"
        first={FIRST_SHOWN}
        textOf={partitionOf}
      >
        {(shown) => (
          <DataTable
            label="Stored statistics"
            rows={shown}
            columns={{
              partition: partitionOf,
              rows: ({ row_count }) => row_count ?? 'Not given',
              'columns measured': ({ columns }) => columns.length,
            }}
            numeric={['rows', 'columns measured']}
          />
        )}
      </LongList>
    </Card>
  );
}

function partitionOf({ partition }: TablePage['profiles'][number]): string {
  const pairs = Object.entries(partition ?? {}).map((pair) => pair.join('='));

  return pairs.join('/') || 'Whole table';
}
