import { Fragment, type ReactNode } from 'react';
import type { RunPage } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { LongList } from '../components/long-list.js';
import { Notice } from '../components/notice.js';
import { counted, formatCount } from '../text/format.js';
import { StatusBadge } from './run-words.js';

const FIRST_SHOWN = 5;

export function PublishingCard({ sinks }: Pick<RunPage, 'sinks'>): ReactNode {
  if (sinks.length === 0) return null;

  return (
    <Card title="Publishing">
      {sinks.map(({ sink, status, sent, unchanged, retracted, refused, warnings, error }) => (
        <Fragment key={sink}>
          <div className="row">
            <strong>{sink}</strong>
            <StatusBadge status={status} />
            <span className="muted">
              {counted(sent, 'record')} sent, {formatCount(unchanged)} unchanged,{' '}
              {formatCount(retracted)} retracted, {formatCount(refused)} refused
            </span>
          </div>
          {error && (
            <Notice tone="bad" title={`Publishing to ${sink} failed`}>
              {error}
            </Notice>
          )}
          <LongList
            items={warnings}
            noun="warning"
            first={FIRST_SHOWN}
            textOf={({ message }) => message}
          >
            {(shown) =>
              shown.map(({ message }) => (
                <Notice key={message} tone="warning" title={sink}>
                  {message}
                </Notice>
              ))
            }
          </LongList>
        </Fragment>
      ))}
    </Card>
  );
}
