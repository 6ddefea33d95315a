import type { ReactNode } from 'react';
import type { PlanPage } from '../../server/api-types.js';
import { BarChart } from '../components/bar-chart.js';
import { Card } from '../components/card.js';
import { Stat } from '../components/facts.js';
import { Ranking } from '../components/meter.js';
import { cleanupAddress } from '../navigation/addresses.js';
import { counted, formatBytes, formatDay, formatMoney } from '../text/format.js';
import { describeSavings, VERDICTS } from './words.js';

const MOST_DAYS = 30;

export function Savings({ plan }: { plan: PlanPage }): ReactNode {
  const { totals, saved, by_owner, saved_by_day, last_gone } = plan;

  return (
    <>
      <dl className="stats card">
        {Object.entries(VERDICTS).map(([verdict, { title }]) => {
          const total = totals[verdict as keyof typeof totals];

          return (
            <Stat key={verdict} name={title} value={total.tables} note={describeSavings(total)} />
          );
        })}
        <Stat name="Gone, and saved" value={saved.tables} note={describeSavings(saved)} />
      </dl>
      <div className="two-columns">
        <Card title="Free to go, by owner">
          {by_owner.length === 0 && <p className="muted">Nothing is free to go.</p>}
          <Ranking
            entries={by_owner.map(({ owner, tables, freed_bytes, monthly_cost }) => ({
              name: owner ?? 'No owner',
              href: owner === null ? undefined : cleanupAddress(owner),
              share: freed_bytes / (by_owner[0]?.freed_bytes ?? 1),
              text:
                freed_bytes > 0 ? `${formatMoney(monthly_cost)} a month` : counted(tables, 'table'),
            }))}
          />
        </Card>
        <Card title="Saved over time">
          {saved_by_day.length === 0 ? (
            <p className="muted">
              A table counts here once it is approved or asked about, and a later scan finds it
              gone.
            </p>
          ) : (
            <BarChart
              title="Storage freed so far"
              format={formatBytes}
              bars={saved_by_day
                .slice(-MOST_DAYS)
                .map(({ day, freed_bytes }) => ({ label: formatDay(day), value: freed_bytes }))}
            />
          )}
          {last_gone.length > 0 && (
            <p className="small muted">
              Last to go: {last_gone.map(({ table }) => table).join(', ')}
            </p>
          )}
        </Card>
      </div>
    </>
  );
}
