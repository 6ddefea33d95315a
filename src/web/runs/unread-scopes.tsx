import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunPage } from '../../server/api-types.js';
import { LongList } from '../components/long-list.js';
import { Message, Notice } from '../components/notice.js';
import { counted, formatCount, formatTime, inWords } from '../text/format.js';

type Scope = RunPage['unread'][number];

const FIRST_SHOWN = 3;

interface Props {
  scopes: Scope[];
  total: number;
  /** True if the scopes belong to a run that a later scan has replaced. */
  isPast?: boolean;
}

export function UnreadScopes({ scopes, total, isPast }: Props): ReactNode {
  if (total === 0) return null;

  // Unread tables come first. They often cause the other gaps, and only their message has the cure.
  const tablesFirst = scopes.toSorted(
    (a, b) => Number(b.feature === 'tables') - Number(a.feature === 'tables'),
  );

  return (
    <Notice
      tone="warning"
      title={`${counted(total, 'scope')} could not be read${isPast ? ' at the time' : ', so the map may be incomplete or old there'}`}
    >
      <div className="names">
        <LongList items={tablesFirst} noun="scope" first={FIRST_SHOWN} textOf={textOf}>
          {(shown) => <Scopes scopes={shown} />}
        </LongList>
        {total > scopes.length && (
          <p>
            Another {formatCount(total - scopes.length)} are on the{' '}
            <Link href="/runs">run’s page</Link>.
          </p>
        )}
      </div>
    </Notice>
  );
}

function textOf({ source, catalog, schema, feature, reason }: Scope): string {
  return [source, `${catalog}.${schema}`, inWords(feature), reason].join(' ');
}

function Scopes({ scopes }: { scopes: Scope[] }): ReactNode {
  return (
    <ul className="bullets">
      {scopes.map(({ source, catalog, schema, feature, reason, last_good_read }) => (
        <li key={JSON.stringify([source, catalog, schema, feature])}>
          <b>
            {inWords(feature)} of {[catalog, schema].filter(Boolean).join('.') || source}.
          </b>{' '}
          <Message text={reason} />{' '}
          <span className="muted">
            {last_good_read
              ? `Last harvested on ${formatTime(last_good_read)}.`
              : 'Never harvested.'}
          </span>
        </li>
      ))}
    </ul>
  );
}
