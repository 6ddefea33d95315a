import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link, Redirect } from 'wouter';
import type { RunPage } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { Stat } from '../components/facts.js';
import { Icon } from '../components/icon.js';
import { LongList } from '../components/long-list.js';
import { Notice } from '../components/notice.js';
import { Page } from '../components/page.js';
import { Loaded } from '../components/states.js';
import { apiQuery } from '../data/queries.js';
import { ScanButton } from '../scan/scan-button.js';
import { useStatus } from '../scan/scan-hooks.js';
import { ScanRefusal, Steps } from '../scan/scan-progress.js';
import { counted, formatCount, formatTime, inWords } from '../text/format.js';
import { ChangesCard } from './changes-card.js';
import { PublishingCard } from './publishing-card.js';
import { durationOf, RUN_KINDS, StatusBadge } from './run-words.js';
import { StepTimes } from './step-times.js';
import { UnreadScopes } from './unread-scopes.js';

export function RunDetailsPage({ id }: { id: string }): ReactNode {
  const query = useQuery({
    ...apiQuery<RunPage>(`/runs/${encodeURIComponent(id)}`, { all: true }),
    // Publishing starts after the commit, and `lakemap publish` can start it again at any time.
    refetchInterval: ({ state }) => (state.data?.status === 'running' ? 2000 : 5000),
  });
  const run = query.data;
  const [isResumed, setIsResumed] = useState(false);

  // A failed run resumes under its own number, unless it is too old. A partial run gets a new one.
  if (isResumed && run?.later_run) return <Redirect to={`/runs/${run.later_run}`} />;

  return (
    <Page
      title={`Run ${id}`}
      above={<Link href="/runs">Runs</Link>}
      badges={run && <StatusBadge status={run.status} />}
      lead={run && leadOf(run)}
      actions={
        <>
          {run?.temporal_url && (
            <a className="button" href={run.temporal_url} target="_blank" rel="noreferrer">
              <Icon name="external" />
              Open in Temporal
            </a>
          )}
          {run?.can_resume && <ScanButton resume onStarted={() => setIsResumed(true)} />}
        </>
      }
    >
      <Loaded query={query}>{(run) => <Details run={run} />}</Loaded>
    </Page>
  );
}

function leadOf(run: RunPage): string {
  const duration = durationOf(run);

  return [
    RUN_KINDS[run.kind] + (run.sources.length > 0 ? ` of ${run.sources.join(', ')}` : ''),
    `Started ${formatTime(run.started_at)}`,
    duration && `Took ${duration}`,
    run.resumed && 'Resumed',
  ]
    .filter(Boolean)
    .join(' · ');
}

function Details({ run }: { run: RunPage }): ReactNode {
  const { status } = useStatus();
  const { counts, later_run } = run;
  const hasFallenShort = run.unread_count > 0 || run.error !== null;

  return (
    <>
      {run.can_resume && <ScanRefusal />}
      {later_run !== null && hasFallenShort && (
        <Notice tone="accent" title="A later scan has taken its place">
          What went wrong here may have been mended since.{' '}
          <Link href={`/runs/${later_run}`}>See run {later_run}</Link>
        </Notice>
      )}
      {run.error && (
        <Notice tone="bad" title="This run failed">
          {run.error}
        </Notice>
      )}
      {status?.state === 'running' && status.run === run.run && <Steps status={status} />}
      <UnreadScopes scopes={run.unread} total={run.unread_count} isPast={later_run !== null} />
      {counts && (
        <dl className="stats card">
          <Stat name="Catalogs" value={counts.catalogs} />
          <Stat name="Schemas" value={counts.schemas} />
          <Stat name="Tables" value={counts.tables} />
          <Stat name="Columns" value={counts.columns} />
          <Stat name="Lineage edges" value={counts.edges} />
          <Stat name="Duplicate groups" value={counts.duplicate_groups} />
        </dl>
      )}
      {(run.status === 'complete' || run.status === 'partial') && <ChangesCard run={run.run} />}
      <div className="two-columns top">
        <StepTimes steps={run.steps} />
        <div className="stack">
          <PublishingCard sinks={run.sinks} />
          <Warnings run={run} />
          <Coverage run={run} />
        </div>
      </div>
    </>
  );
}

function Warnings({ run: { warnings } }: { run: RunPage }): ReactNode {
  return (
    <Card title="Warnings">
      {warnings.length === 0 && <p className="muted">None</p>}
      <LongList
        items={warnings}
        noun="warning"
        textOf={({ code, source, message }) => [code, source, message].join(' ')}
      >
        {(shown) =>
          shown.map(({ code, message, source, step }) => (
            <Notice
              key={JSON.stringify([source, step, message])}
              tone="warning"
              title={[inWords(code.replaceAll('-', ' ')), source].filter(Boolean).join(' · ')}
            >
              {message}
            </Notice>
          ))
        }
      </LongList>
    </Card>
  );
}

function Coverage({ run }: { run: RunPage }): ReactNode {
  const { left_out, not_provided, snapshots, usage } = run;
  const sources = [...new Set(not_provided.map(({ source }) => source))];

  const remarks = [
    ...snapshots.map(({ message }) => message),
    usage &&
      `${formatCount(usage.attributed)} of ${counted(usage.statements, 'statement')} were attributed to tables.`,
    ...left_out.map(
      ({ source, message }) => `Left out${source ? ` of ${source}` : ''}: ${message}`,
    ),
    ...sources.map((name) => {
      const features = not_provided.filter(({ source }) => source === name);

      return `Not provided by ${name}: ${features.map(({ feature }) => inWords(feature).toLowerCase()).join(', ')}`;
    }),
  ].filter(Boolean);

  if (remarks.length === 0) return null;

  return (
    <Card title="Coverage">
      <ul className="bullets">
        {[...new Set(remarks)].map((remark) => (
          <li key={remark}>{remark}</li>
        ))}
      </ul>
    </Card>
  );
}
