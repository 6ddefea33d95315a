import type { ReactNode } from 'react';
import type { Affected, ImpactByOwner } from '../../server/api-types.js';
import { Badge } from '../components/badge.js';
import { Card } from '../components/card.js';
import { ConsumerLink } from '../components/consumer-link.js';
import { LongList } from '../components/long-list.js';
import { TableLink } from '../components/table-link.js';
import { lineageAddress, tableAddress } from '../navigation/addresses.js';
import { formatCount, formatDay, inWords } from '../text/format.js';

type Group = ImpactByOwner['groups'][number];

const FIRST_SHOWN = 40;

/** One list, so that a search covers every owner. */
export function WhomToTell({ groups }: { groups: Group[] }): ReactNode {
  const rows = groups.flatMap((group) => group.affected.map((affected) => ({ group, affected })));

  return (
    <Card title="Whom to tell" flush>
      <LongList
        items={rows}
        noun="result"
        first={FIRST_SHOWN}
        textOf={({ group, affected: { certainty, kind, id, name, reason } }) =>
          [group.tell, certainty, inWords(kind), id, name, reason].join(' ')
        }
      >
        {(shown) => {
          const isShown = new Set(shown.map(({ affected }) => affected));

          return [...new Set(shown.map(({ group }) => group))].map((group) => (
            <Owner
              key={group.tell}
              group={group}
              shown={group.affected.filter((each) => isShown.has(each))}
            />
          ));
        }}
      </LongList>
    </Card>
  );
}

function Owner({ group, shown }: { group: Group; shown: Affected[] }): ReactNode {
  const title = group.tell ?? 'No owner known';

  const tally = (['sure', 'possible'] as const).flatMap((wanted) => {
    const count = group.affected.filter(({ certainty }) => certainty === wanted).length;

    return count > 0 ? `${formatCount(count)} ${wanted}` : [];
  });

  return (
    <div className="owner">
      <div className="row">
        <h3>{title}</h3>
        <span className="small muted">{tally.join(', ')}</span>
      </div>
      <ul aria-label={title}>
        {shown.map((affected) => (
          <Row
            key={JSON.stringify([affected.kind, affected.id ?? affected.name, affected.workspace])}
            affected={affected}
          />
        ))}
      </ul>
    </div>
  );
}

function Row({ affected }: { affected: Affected }): ReactNode {
  const { certainty, kind, id, name, columns, reason, last_seen } = affected;
  const addressOf = kind === 'location' || kind === 'external' ? lineageAddress : tableAddress;

  return (
    <li>
      <Badge tone={certainty === 'sure' ? 'bad' : 'plain'}>{inWords(certainty)}</Badge>
      <div>
        {id === null ? (
          <>
            <span className="muted">{inWords(kind)}</span>{' '}
            <TableLink name={name} href={addressOf(name)} />
          </>
        ) : (
          <ConsumerLink consumer={{ ...affected, id }} />
        )}
        {columns.length > 0 && <code className="small muted">{columns.join(', ')}</code>}
      </div>
      <p className="muted">
        {reason} {last_seen && `Last seen ${formatDay(last_seen)}.`}
      </p>
    </li>
  );
}
