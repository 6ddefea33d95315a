import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Paged, RunEntry } from '../../server/api-types.js';
import { None, Unknown } from '../components/badge.js';
import { Card } from '../components/card.js';
import { DataTable } from '../components/data-table.js';
import { Page } from '../components/page.js';
import { Empty, Loaded } from '../components/states.js';
import { usePagedApi } from '../data/queries.js';
import { ScanButton } from '../scan/scan-button.js';
import { ScanProgress } from '../scan/scan-progress.js';
import { counted, formatCount, formatTime } from '../text/format.js';
import { durationOf, RUN_KINDS, StatusBadge } from './run-words.js';

const NUMBERS = ['Took', 'Tables', 'Edges', 'Groups', 'Warnings'];

export function RunsPage(): ReactNode {
  const query = usePagedApi<Paged<RunEntry>>('/runs', {}, 25);

  return (
    <Page
      title="Runs"
      lead="Every scan and detection, whether it was started here, from the command line or by a schedule."
      actions={<ScanButton />}
    >
      <ScanProgress />
      <Card flush>
        <Loaded query={query}>
          {(page) => (
            <DataTable
              label="Runs"
              headings={['Run', 'Kind', 'Status', 'Started', ...NUMBERS]}
              numeric={NUMBERS}
              page={page}
              empty={
                <Empty title="No runs yet" icon="refresh">
                  The first scan will appear here.
                </Empty>
              }
            >
              {page.items.map((run) => (
                <RunRow key={run.run} run={run} />
              ))}
            </DataTable>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function RunRow({ run }: { run: RunEntry }): ReactNode {
  const { counts } = run;

  return (
    <tr>
      <td>
        <Link className="strong" href={`/runs/${run.run}`}>
          Run {run.run}
        </Link>
      </td>
      <td>
        {RUN_KINDS[run.kind]}
        {run.resumed && <None>, resumed</None>}
      </td>
      <td>
        <StatusBadge status={run.status} />{' '}
        {run.unread_count > 0 && <Unknown>{counted(run.unread_count, 'scope')} unread</Unknown>}
      </td>
      <td>{formatTime(run.started_at)}</td>
      <td className="number">{durationOf(run) ?? <None>–</None>}</td>
      {(['tables', 'edges', 'duplicate_groups'] as const).map((key) => (
        <td key={key} className="number">
          {counts ? formatCount(counts[key]) : <None>–</None>}
        </td>
      ))}
      <td className="number">{formatCount(run.warning_count)}</td>
    </tr>
  );
}
