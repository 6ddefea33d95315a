import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ApiError } from '../data/client.js';
import { Card } from './card.js';
import { Button } from './controls.js';
import { Icon, type IconName } from './icon.js';
import { Notice } from './notice.js';

export function Loading(): ReactNode {
  return (
    <div className="loading inline muted" role="status">
      <span className="spinner" />
      Loading…
    </div>
  );
}

interface EmptyProps {
  title: string;
  icon?: IconName;
  children?: ReactNode;
}

export function Empty({ title, icon, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      {icon && (
        <span className="empty-icon">
          <Icon name={icon} />
        </span>
      )}
      <strong>{title}</strong>
      {children && <div className="muted">{children}</div>}
    </div>
  );
}

export function EmptyCard(props: EmptyProps): ReactNode {
  return (
    <Card>
      <Empty {...props} />
    </Card>
  );
}

export function Failure({ error, retry }: { error: Error; retry: () => void }): ReactNode {
  if (error instanceof ApiError && error.status === 404)
    return (
      <Empty title="Not found" icon="search">
        {error.message}
      </Empty>
    );

  return (
    <Notice
      tone="bad"
      title="This could not be loaded"
      action={<Button onClick={() => retry()}>Try again</Button>}
    >
      {error.message}
    </Notice>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** What is already on screen stays there if a refresh fails. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  const isGone = query.error instanceof ApiError && query.error.status === 404;
  if (query.data !== undefined && !isGone) return children(query.data);

  return query.error ? <Failure error={query.error} retry={query.refetch} /> : <Loading />;
}
