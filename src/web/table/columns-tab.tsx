import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ReportedColumn, TablePage } from '../../server/api-types.js';
import { AddressField } from '../components/address-field.js';
import { Badge } from '../components/badge.js';
import { Card } from '../components/card.js';
import { type Columns, DataTable } from '../components/data-table.js';
import { Notice } from '../components/notice.js';
import { impactAddress, lineageAddress, useAddress, usePaging } from '../navigation/addresses.js';
import { TagList } from './tag-list.js';

const PAGE_SIZE = 100;
const MOST_WITHOUT_FILTER = 20;

export function ColumnsTab({ table }: { table: TablePage }): ReactNode {
  const text = useAddress().get('find')?.toLowerCase() ?? '';
  const { offset, limit } = usePaging(PAGE_SIZE);

  const isWide = table.columns.length > MOST_WITHOUT_FILTER;
  const columns = table.columns.filter(
    ({ name }) => !isWide || name.toLowerCase().includes(text) || isFieldOf(name, text),
  );

  if (!table.columns_known)
    return (
      <Notice tone="warning" title="The columns are unknown">
        The source lists none for this table, which does not mean that it has none.
      </Notice>
    );

  return (
    <>
      {table.columns_from && (
        <p className="muted">
          Its own source lists no columns, so these were read from <code>{table.columns_from}</code>
          .
        </p>
      )}
      {isWide && (
        <div className="row">
          <AddressField param="find" label="Find a column" />
        </div>
      )}
      <Card flush>
        <DataTable
          label="Columns"
          rows={{
            items: columns.slice(offset, offset + limit),
            total: columns.length,
            offset,
            limit,
          }}
          columns={cellsOf(table, text)}
          keyOf={({ position }) => position}
          numeric={['lineage']}
          className="columns-table"
          empty="No columns found"
        />
      </Card>
    </>
  );
}

function isFieldOf(column: string, path: string): boolean {
  return path.startsWith(`${column.toLowerCase()}.`);
}

function cellsOf(table: TablePage, sought: string): Columns<ReportedColumn> {
  return {
    column: ({ name }) => <code className="strong">{name}</code>,
    type: ({ name, type_name, fields }) =>
      fields ? (
        <details open={isFieldOf(name, sought)}>
          <summary>
            <code>{type_name?.split('<')[0]}&lt;…&gt;</code>
          </summary>
          <Fields fields={fields} />
        </details>
      ) : (
        <code className="type muted">{type_name ?? 'unknown'}</code>
      ),
    notes: ({ name, partition_index, nullable, tags, comment }) => (
      <div className="row tight">
        {table.primary_key.includes(name) && <Badge>Primary key</Badge>}
        {table.foreign_keys.some(({ columns }) => columns.includes(name)) && (
          <Badge>Foreign key</Badge>
        )}
        {partition_index !== null && <Badge>Partition</Badge>}
        {!nullable && <Badge>Not null</Badge>}
        {tags.length > 0 && <TagList tags={tags} />}
        {comment}
      </div>
    ),
    lineage: ({ name }) => (
      <span>
        <Link href={lineageAddress(table.full_name, name)} aria-label={`Trace ${name}`}>
          Trace
        </Link>
        <span className="muted"> · </span>{' '}
        <Link href={impactAddress(table.full_name, name)} aria-label={`Impact of ${name}`}>
          Impact
        </Link>
      </span>
    ),
  };
}

function Fields({ fields }: Required<Pick<ReportedColumn, 'fields'>>): ReactNode {
  return (
    <ul className="nested-fields">
      {fields.map(({ name, type_name, fields }) => (
        <li key={name}>
          <code>
            {name} <span className="muted">{fields ? type_name.split('<')[0] : type_name}</span>
          </code>
          {fields && <Fields fields={fields} />}
        </li>
      ))}
    </ul>
  );
}
