import type { ReactNode } from 'react';
import type { RunPage } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { DataTable } from '../components/data-table.js';
import { Metered } from '../components/meter.js';
import { formatSeconds } from '../text/format.js';

export function StepTimes({ steps }: Pick<RunPage, 'steps'>): ReactNode {
  const longest = Math.max(...steps.map(({ seconds }) => seconds));

  return (
    <Card title="Step times" flush>
      <DataTable
        label="Step times"
        rows={steps}
        columns={{
          step: (step) => step.title,
          time: ({ seconds }) => (
            <Metered share={seconds / longest} text={formatSeconds(seconds)} />
          ),
          rows: (step) => step.rows,
          requests: (step) => step.requests,
        }}
        numeric={['rows', 'requests']}
        empty="No step has been recorded"
      />
    </Card>
  );
}
