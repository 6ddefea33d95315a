import type { ReactNode } from 'react';
import { formatCount } from '../text/format.js';

export interface Bar {
  label: string;
  value: number;
}

const TOP = 18;
const PLOT = 112;
const FOOT = 22;
const FEWEST_SLOTS = 6;
const MOST_VALUES = 8;
const MOST_LABELS = 4;

interface Props {
  title: string;
  bars: Bar[];
  format?: (value: number) => string;
}

export function BarChart({ title, bars, format = formatCount }: Props): ReactNode {
  const highest = Math.max(1, ...bars.map(({ value }) => value));
  const peak = bars.findLastIndex(({ value }) => value === highest);
  const slot = 100 / Math.max(bars.length, FEWEST_SLOTS);
  const labelEvery = Math.ceil(Math.max(bars.length, FEWEST_SLOTS) / MOST_LABELS);

  const inWords = bars
    .filter(({ value }) => value > 0)
    .map(({ label, value }) => `${label}: ${format(value)}`)
    .join('; ');

  return (
    <svg
      className="chart"
      height={TOP + PLOT + FOOT}
      role="img"
      aria-label={`${title}. ${inWords || 'All are zero'}.`}
    >
      {[0, 0.5, 1].map((share) => (
        <line key={share} x2="100%" y1={TOP + PLOT * share + 0.5} y2={TOP + PLOT * share + 0.5} />
      ))}
      {bars.map(({ label, value }, index) => {
        const height = value > 0 ? Math.max(2, (value / highest) * PLOT) : 0;
        const top = TOP + PLOT - height;
        const middle = `${(index + 0.5) * slot}%`;

        return (
          <g key={label}>
            <title>{`${label}: ${format(value)}`}</title>
            <rect
              x={`${(index + 0.2) * slot}%`}
              y={top}
              width={`${slot * 0.6}%`}
              height={height}
              rx="2"
            />
            {(bars.length <= MOST_VALUES || index === peak) && (
              <text className="chart-value" x={middle} y={top - 5}>
                {format(value)}
              </text>
            )}
            {index % labelEvery === Math.floor((labelEvery - 1) / 2) && (
              <text x={middle} y={TOP + PLOT + 16}>
                {label}
              </text>
            )}
          </g>
        );
      })}
    </svg>
  );
}
