import type { ReactNode } from 'react';
import type { RunPage } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { DataTable } from '../components/data-table.js';
import { Meter } from '../components/meter.js';
import { formatCount, formatSeconds } from '../text/format.js';

export function StepTimes({ steps }: Pick<RunPage, 'steps'>): ReactNode {
  const longest = Math.max(...steps.map(({ seconds }) => seconds));

  return (
    <Card title="Step times" flush>
      <DataTable
        label="Step times"
        headings={['Step', 'Time', 'Rows', 'Requests']}
        numeric={['Rows', 'Requests']}
        empty="No step has been recorded"
      >
        {steps.map(({ name, title, seconds, rows, requests }) => (
          <tr key={name}>
            <td>{title}</td>
            <td className="meter-cell">
              <div className="metered">
                <Meter share={seconds / longest} />
                <span>{formatSeconds(seconds)}</span>
              </div>
            </td>
            <td className="number">{formatCount(rows)}</td>
            <td className="number">{formatCount(requests)}</td>
          </tr>
        ))}
      </DataTable>
    </Card>
  );
}
