import type { ReactNode } from 'react';
import type { TablePage } from '../../server/api-types.js';
import { None, Unknown } from '../components/badge.js';

type Feature = TablePage['not_provided'][number];

/** Explains an empty value: there is none, it could not be read, or the source does not provide it. */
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
