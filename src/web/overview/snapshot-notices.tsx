import type { ReactNode } from 'react';
import type { Overview } from '../../server/api-types.js';
import { Notice } from '../components/notice.js';

const CURE = 'Ask an admin to run the statements of `lakemap sql snapshot`, and then scan again.';

/** A run is only as fresh as the snapshots that it read. */
export function SnapshotNotices({ snapshots }: Pick<Overview, 'snapshots'>): ReactNode {
  return snapshots.map(({ source, is_stale, message }) => (
    <Notice
      key={source}
      tone={is_stale ? 'warning' : 'accent'}
      title={`${source} was read from a snapshot${is_stale ? ' that is out of date' : ''}`}
    >
      {is_stale ? `${message} ${CURE}` : message}
    </Notice>
  ));
}
