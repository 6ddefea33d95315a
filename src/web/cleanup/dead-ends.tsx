import type { ReactNode } from 'react';
import type { PlanPage } from '../../server/api-types.js';
import { None } from '../components/badge.js';
import { Card } from '../components/card.js';
import { ConsumerLink } from '../components/consumer-link.js';
import { DataTable } from '../components/data-table.js';
import { Sentences } from '../components/notice.js';
import { formatCount, formatMoney } from '../text/format.js';

export function DeadEnds({ plan: { dead_ends, dead_end_count } }: { plan: PlanPage }): ReactNode {
  const { jobs, blind_spots } = dead_ends;
  if (jobs.length === 0) return null;

  const rest =
    dead_end_count > jobs.length &&
    `The dearest of ${formatCount(dead_end_count)}. The JSON has them all.`;

  return (
    <Card title="Jobs that run only for tables that nobody reads" aside={rest} flush>
      <DataTable
        label="Dead ends"
        rows={jobs}
        numeric={['a month']}
        columns={{
          job: (job) => <ConsumerLink consumer={job} />,
          owner: ({ owner }) => owner ?? <None>Unknown</None>,
          why: ({ why }) => why,
          'a month': ({ monthly_cost }) =>
            monthly_cost === null ? <None>Unknown</None> : formatMoney(monthly_cost),
        }}
      />
      <div className="card-body small muted">
        <Sentences items={blind_spots} />
      </div>
    </Card>
  );
}
