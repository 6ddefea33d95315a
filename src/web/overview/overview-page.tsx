import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Overview } from '../../server/api-types.js';
import { Stat } from '../components/facts.js';
import { Command, Notice } from '../components/notice.js';
import { Page } from '../components/page.js';
import { EmptyCard, Loaded } from '../components/states.js';
import { useOverview, useSettings } from '../data/queries.js';
import { CatalogList } from '../explorer/catalog-list.js';
import { UnreadScopes } from '../runs/unread-scopes.js';
import { ScanButton } from '../scan/scan-button.js';
import { ScanProgress } from '../scan/scan-progress.js';
import { counted, formatAge, formatCount, formatTime } from '../text/format.js';
import { Attention } from './attention.js';
import { HistoryCard } from './history-card.js';
import { TopDuplicates } from './top-duplicates.js';

type Counts = NonNullable<Overview['counts']>;

const SNAPSHOT_CURE =
  'Ask an admin to run the statements of `lakemap sql snapshot`, and then scan again.';

export function OverviewPage(): ReactNode {
  const query = useOverview();
  const name = useSettings()?.name;
  const { read_at, run } = query.data ?? {};

  return (
    <Page
      title="Overview"
      actions={<ScanButton />}
      lead={
        read_at && (
          <>
            {name && `${name} · `}Read {formatAge(read_at)}, on {formatTime(read_at)} ·{' '}
            <Link href={`/runs/${run}`}>Run {run}</Link>
          </>
        )
      }
    >
      <ScanProgress />
      <Loaded query={query}>
        {(overview) =>
          overview.counts ? <Estate overview={overview} counts={overview.counts} /> : <Welcome />
        }
      </Loaded>
    </Page>
  );
}

function Estate({ overview, counts }: { overview: Overview; counts: Counts }): ReactNode {
  const settings = useSettings();
  const before = overview.history.at(-2);

  const changeIn = (key: keyof Counts): string | undefined => {
    if (before === undefined) return undefined;

    const change = counts[key] - before.counts[key];
    const size = `${change > 0 ? '+' : '−'}${formatCount(Math.abs(change))}`;

    return `${change === 0 ? 'No change' : size} since run ${before.run}`;
  };

  return (
    <>
      <UnreadScopes scopes={overview.unread} total={overview.unread_count} />
      {overview.is_scan_due && settings && (
        <Notice tone="warning" title="The map is out of date">
          The sources have not been read for more than {counted(settings.stale_after_days, 'day')}.
        </Notice>
      )}
      {overview.snapshots.map(({ source, is_stale, message }) => (
        <Notice
          key={source}
          tone={is_stale ? 'warning' : 'accent'}
          title={`${source} was read from a snapshot${is_stale ? ' that is out of date' : ''}`}
        >
          {is_stale ? `${message} ${SNAPSHOT_CURE}` : message}
        </Notice>
      ))}
      <Attention overview={overview} />
      <dl className="stats card">
        <Stat name="Catalogs" value={counts.catalogs} note={changeIn('catalogs')} />
        <Stat name="Schemas" value={counts.schemas} note={changeIn('schemas')} />
        <Stat name="Tables" value={counts.tables} note={changeIn('tables')} href="/explorer" />
        <Stat name="Columns" value={counts.columns} note={changeIn('columns')} />
        <Stat
          name="Lineage edges"
          value={counts.edges}
          note={
            counts.edges > 0
              ? counted(counts.column_edges, 'column mapping')
              : 'No lineage is known'
          }
          href="/lineage"
        />
        <Stat
          name="Groups to review"
          value={overview.duplicates.groups}
          note={counted(overview.duplicates.copies, 'redundant copy', 'redundant copies')}
          href="/duplicates"
        />
      </dl>
      <div className="two-columns">
        <TopDuplicates duplicates={overview.duplicates} counts={counts} />
        <HistoryCard history={overview.history} />
      </div>
      <CatalogList title="Catalogs" pageSize={15} />
    </>
  );
}

function Welcome(): ReactNode {
  const settings = useSettings();

  return (
    <EmptyCard title="Nothing has been mapped yet" icon="catalog">
      <p>
        A scan reads the tables, lineage, usage and access of your sources, and then looks for
        duplicates. It changes nothing in them.
      </p>
      <ol className="instructions">
        {!settings?.has_sources && (
          <li>
            Name your sources in a config file. <code>lakemap init</code> writes one.
          </li>
        )}
        <li>
          Check that your sources can be read, with <Command text="lakemap doctor" />.
        </li>
        <li>
          {settings?.read_only ? 'Run' : 'Press Scan now, or run'}{' '}
          <Command text="lakemap harvest" />.
        </li>
      </ol>
      <p>
        To look round a sample estate first, run <code>lakemap demo</code>.
      </p>
    </EmptyCard>
  );
}
