import type { ReactNode } from 'react';
import type { TablePage } from '../../server/api-types.js';
import { ConsumerLink } from '../components/consumer-link.js';
import { TableLinks } from '../components/table-link.js';
import { lineageAddress } from '../navigation/addresses.js';
import { formatDay, inWords } from '../text/format.js';

/** The write that made a table. */
export function Origin({ origin }: { origin: NonNullable<TablePage['origin']> }): ReactNode {
  const { kind, from, by, at, is_shallow, is_filtered } = origin;
  const what = [is_shallow && 'shallow', is_filtered && 'filtered', kind ?? 'written'];

  return (
    <div className="origin">
      <span>
        {inWords(what.filter(Boolean).join(' '))} on {formatDay(at)}
      </span>
      {by && (
        <span>
          by <ConsumerLink consumer={by} />
        </span>
      )}
      {from.length > 0 && (
        <div className="through">
          from <TableLinks names={from} addressOf={lineageAddress} />
        </div>
      )}
    </div>
  );
}
