import type { ReactNode } from 'react';
import type { Overview } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { useAddress } from '../navigation/addresses.js';
import { LineChart } from './line-chart.js';

const MEASURES = [
  { key: 'tables', title: 'Tables' },
  { key: 'edges', title: 'Edges' },
  { key: 'duplicate_groups', title: 'Groups' },
] as const;

export function HistoryCard({ history }: Pick<Overview, 'history'>): ReactNode {
  const address = useAddress();
  const measure = MEASURES.find(({ key }) => key === address.get('chart')) ?? MEASURES[0];

  return (
    <Card
      title="Change over runs"
      aside={
        <div className="segments">
          {MEASURES.map(({ key, title }) => (
            <button
              key={key}
              type="button"
              aria-pressed={key === measure.key}
              onClick={() => address.change({ chart: key }, { replace: true })}
            >
              {title}
            </button>
          ))}
        </div>
      }
    >
      <LineChart
        title={`${measure.title} after each run`}
        points={history.map(({ run, counts }) => ({
          label: `Run ${run}`,
          value: counts[measure.key],
        }))}
      />
      {measure.key === 'duplicate_groups' && (
        <p className="small muted">
          All duplicate groups, with those that are dismissed or by design.
        </p>
      )}
      {history.length < 2 && <p className="small muted">Each later run adds a point.</p>}
    </Card>
  );
}
