import type { ReactNode } from 'react';
import type { DuplicatePair } from '../../server/api-types.js';
import { Meter } from '../components/meter.js';
import { Sentences } from '../components/notice.js';
import { formatPercent } from '../text/format.js';

const SIGNALS = [
  ['Columns', 'column_similarity'],
  ['Types', 'type_similarity'],
  ['Name', 'name_similarity'],
  ['Lineage', 'lineage_similarity'],
] as const;

export function PairScores({ pair }: { pair: DuplicatePair }): ReactNode {
  return (
    <>
      <ul className="ranking scores">
        {SIGNALS.map(([title, key]) => (
          <li key={key}>
            <span>{title}</span>
            <Meter share={pair[key]} />
            <span className="number">{formatPercent(pair[key])}</span>
          </li>
        ))}
      </ul>
      <div className="muted">
        <Sentences items={pair.reasons} />
      </div>
    </>
  );
}
