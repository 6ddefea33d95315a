import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Paged, RunEntry } from '../../server/api-types.js';
import { None, Unknown } from '../components/badge.js';
import { type Columns, QueryTable } from '../components/data-table.js';
import { Page } from '../components/page.js';
import { Empty } from '../components/states.js';
import { usePagedApi } from '../data/queries.js';
import { ScanButton } from '../scan/scan-button.js';
import { ScanProgress } from '../scan/scan-progress.js';
import { counted, formatTime } from '../text/format.js';
import { durationOf, RUN_KINDS, StatusBadge } from './run-words.js';

const NO_VALUE = <None>–</None>;

const COLUMNS: Columns<RunEntry> = {
  run: ({ run }) => (
    <Link className="strong" href={`/runs/${run}`}>
      Run {run}
    </Link>
  ),
  kind: ({ kind, resumed }) => (
    <>
      {RUN_KINDS[kind]}
      {resumed && <None>, resumed</None>}
    </>
  ),
  status: ({ status, unread_count }) => (
    <>
      <StatusBadge status={status} />{' '}
      {unread_count > 0 && <Unknown>{counted(unread_count, 'scope')} unread</Unknown>}
    </>
  ),
  started: (run) => formatTime(run.started_at),
  took: (run) => durationOf(run) ?? NO_VALUE,
  tables: (run) => run.counts?.tables ?? NO_VALUE,
  edges: (run) => run.counts?.edges ?? NO_VALUE,
  groups: (run) => run.counts?.duplicate_groups ?? NO_VALUE,
  warnings: (run) => run.warning_count,
};

export function RunsPage(): ReactNode {
  return (
    <Page
      title="Runs"
      lead="Every scan and detection, whether it was started here, from the command line or by a schedule."
      actions={<ScanButton />}
    >
      <ScanProgress />
      <QueryTable
        label="Runs"
        query={usePagedApi<Paged<RunEntry>>('/runs', {}, 25)}
        columns={COLUMNS}
        numeric={['took', 'tables', 'edges', 'groups', 'warnings']}
        keyOf={({ run }) => run}
        empty={
          <Empty title="No runs yet" icon="refresh">
            The first scan will appear here.
          </Empty>
        }
      />
    </Page>
  );
}
