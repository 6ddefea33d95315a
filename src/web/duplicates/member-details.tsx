import type { ReactNode } from 'react';
import type { GroupMember } from '../../server/api-types.js';
import { NameList } from '../components/long-list.js';
import { Ranking } from '../components/meter.js';
import { Sentences } from '../components/notice.js';
import { TableLink, TableLinks } from '../components/table-link.js';
import { formatPercent, formatPoints, inWords } from '../text/format.js';

const SIGNALS = [
  ['Columns', 'column_similarity'],
  ['Types', 'type_similarity'],
  ['Name', 'name_similarity'],
  ['Lineage', 'lineage_similarity'],
] as const;

const PARTS = ['completeness', 'freshness', 'consumers', 'position', 'trust'] as const;
const MOST_POINTS = { completeness: 10, freshness: 10, consumers: 10, position: 10, trust: 20 };

export function MemberDetails({ member }: { member: GroupMember }): ReactNode {
  const { table, match, gold_parts, extra_readers, aliases } = member;

  const points = PARTS.map((part) => ({
    name: inWords(part),
    share: gold_parts[part] / MOST_POINTS[part],
    text: formatPoints(gold_parts[part]),
  }));

  return (
    <div className="two-columns">
      <div className="stack">
        {match && (
          <>
            <h3>
              Its best match, at {formatPercent(match.composite_score)}, is{' '}
              <TableLink name={match.table_a === table ? match.table_b : match.table_a} />
            </h3>
            <Ranking
              className="scores"
              entries={SIGNALS.map(([name, key]) => ({
                name,
                share: match[key],
                text: formatPercent(match[key]),
              }))}
            />
            <div className="muted">
              <Sentences items={match.reasons} />
            </div>
          </>
        )}
      </div>
      <div className="stack">
        <h3>{formatPoints(member.gold_score)} points towards the gold standard</h3>
        <Ranking className="scores" entries={points} />
        {gold_parts.marks.length > 0 && (
          <p className="muted">Trust comes from: {gold_parts.marks.join(', ')}.</p>
        )}
        {extra_readers && extra_readers.length > 0 && (
          <div>
            <h3>Can read this copy, and not the table to keep</h3>
            <NameList names={extra_readers} noun="reader" />
          </div>
        )}
        {aliases.length > 0 && (
          <div>
            <h3>Also known as</h3>
            <TableLinks names={aliases} />
          </div>
        )}
      </div>
    </div>
  );
}
