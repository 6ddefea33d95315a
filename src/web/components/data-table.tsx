import { Children, type ReactNode } from 'react';
import type { Paged } from '../../server/api-types.js';
import { Pager } from './pager.js';
import { Empty } from './states.js';

interface Props {
  label: string;
  headings: string[];
  /** The headings of the columns that hold numbers. */
  numeric?: string[];
  className?: string;
  /** Shown in place of a table with no rows. A string is used as a title. */
  empty?: ReactNode;
  /** Adds a pager, if the rows are one page of a longer list. */
  page?: Omit<Paged<unknown>, 'items'>;
  children: ReactNode;
}

export function DataTable(props: Props): ReactNode {
  const { label, headings, numeric = [], className = '', empty, page, children } = props;

  if (empty && (page?.total ?? Children.count(children)) === 0)
    return typeof empty === 'string' ? <Empty title={empty} /> : empty;

  return (
    <>
      <table className={`data-table ${className}`} aria-label={label}>
        <thead>
          <tr>
            {headings.map((text) => (
              <th key={text} scope="col" className={numeric.includes(text) ? 'number' : undefined}>
                {text}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
      {page && <Pager of={page} />}
    </>
  );
}
