import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ReportedConsumer } from '../../server/api-types.js';
import { consumerAddress } from '../navigation/addresses.js';
import { inWords } from '../text/format.js';
import { Badge } from './badge.js';
import { Icon } from './icon.js';

type Consumer = Pick<ReportedConsumer, 'kind' | 'id' | 'name' | 'url' | 'last_seen'> &
  Partial<ReportedConsumer>;

/** Its kind and its name, which leads to its lineage, and a link into its workspace. */
export function ConsumerLink({ consumer }: { consumer: Consumer }): ReactNode {
  const { kind, id, name, url, is_deleted, last_seen } = consumer;
  const label = name ?? id;

  return (
    <span className="consumer">
      <span className="muted">{inWords(kind)}</span>{' '}
      {/* A graph is made of what was seen to run, so a job that is only defined has none. */}
      {last_seen === null ? (
        <b>{label}</b>
      ) : (
        <Link className="table-link" href={consumerAddress(consumer)}>
          <b>{label}</b>
        </Link>
      )}{' '}
      {isWebAddress(url) && (
        <a
          className="external"
          href={url}
          target="_blank"
          rel="noreferrer"
          aria-label={`Open ${label} in its workspace`}
          title="Open in its workspace"
        >
          <Icon name="external" />
        </a>
      )}{' '}
      {is_deleted && <Badge>Deleted</Badge>}
    </span>
  );
}

/** A source supplies the address, and another scheme, such as `javascript:`, could run code. */
export function isWebAddress(url: string | null | undefined): url is string {
  return /^https?:\/\//i.test(url ?? '');
}
