import type { ReactNode } from 'react';
import type { TablePage } from '../../server/api-types.js';
import { None, Unknown } from '../components/badge.js';

type Feature = TablePage['not_provided'][number];

/** Says why a table has none of something: there is none, or nobody could tell. */
export function Absence({ table, of }: { table: TablePage; of: Feature }): ReactNode {
  if (table.unread.some(({ feature }) => feature === of)) return <Unknown />;

  return table.not_provided.includes(of) ? <NotProvided /> : <None />;
}

export function NotProvided(): ReactNode {
  return (
    <span
      className="badge not-provided"
      title="The source does not provide this, or it is switched off"
    >
      Not provided
    </span>
  );
}
