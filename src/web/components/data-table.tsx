import type { UseQueryResult } from '@tanstack/react-query';
import { upperFirst } from 'es-toolkit/string';
import type { ReactNode } from 'react';
import type { Paged } from '../../server/api-types.js';
import { formatCount } from '../text/format.js';
import { Card } from './card.js';
import { Pager } from './pager.js';
import { Empty, Loaded } from './states.js';

interface TableProps {
  label: string;
  headings: string[];
  /** The headings of the columns to align to the right. */
  numeric?: string[];
  className?: string;
  children: ReactNode;
}

/** For a table that draws its own rows. Most tables can use `DataTable`. */
export function Table({ label, headings, numeric, className, children }: TableProps): ReactNode {
  return (
    <table className={className} aria-label={label}>
      <thead>
        <tr>
          {headings.map((text) => (
            <th key={text} scope="col" className={numeric?.includes(text) ? 'number' : undefined}>
              {text}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

/** Each heading, which is shown capitalised, with its cell. A number is formatted as a count. */
export type Columns<Row> = Record<string, (row: Row) => ReactNode>;

interface Props<Row> extends Omit<TableProps, 'headings' | 'children'> {
  /** One page of a longer list gets a pager. */
  rows: Row[] | Paged<Row>;
  columns: Columns<Row>;
  /** Needed only if rows can move while a cell holds the focus or some state. */
  keyOf?: (row: Row) => string | number;
  /** Shown in place of a table with no rows. A string is used as a title. */
  empty?: ReactNode;
}

export function DataTable<Row>({
  rows,
  columns,
  numeric = [],
  keyOf,
  empty,
  className = '',
  ...table
}: Props<Row>): ReactNode {
  const { items, total } = 'items' in rows ? rows : { items: rows, total: rows.length };

  if (empty && total === 0) return typeof empty === 'string' ? <Empty title={empty} /> : empty;

  return (
    <>
      <Table
        {...table}
        className={`stacks ${className}`}
        headings={Object.keys(columns).map(upperFirst)}
        numeric={numeric.map(upperFirst)}
      >
        {items.map((row, index) => (
          <tr key={keyOf?.(row) ?? index}>
            {Object.entries(columns).map(([heading, cellOf]) => {
              const cell = cellOf(row);

              return (
                <td
                  key={heading}
                  data-heading={upperFirst(heading)}
                  className={numeric.includes(heading) ? 'number' : undefined}
                >
                  {typeof cell === 'number' ? formatCount(cell) : cell}
                </td>
              );
            })}
          </tr>
        ))}
      </Table>
      {'items' in rows && <Pager of={rows} />}
    </>
  );
}

interface QueryProps<Row> extends Omit<Props<Row>, 'rows'> {
  title?: string;
  query: UseQueryResult<Paged<Row>>;
}

/** A card that holds the page of a list that a query loads. */
export function QueryTable<Row>({ title, query, ...table }: QueryProps<Row>): ReactNode {
  return (
    <Card title={title} flush>
      <Loaded query={query}>{(page) => <DataTable rows={page} {...table} />}</Loaded>
    </Card>
  );
}
