import type { ReactNode } from 'react';
import type { AccessEntry, TablePage } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { DataTable } from '../components/data-table.js';
import { IncompleteAccess } from '../components/notice.js';
import { inWords, someOf } from '../text/format.js';
import { Abilities, Members } from './principals.js';

export function AccessTab({ table }: { table: TablePage }): ReactNode {
  const { access, group_members, combined_readers } = table;

  return (
    <>
      {!access.is_complete && <IncompleteAccess caveats={access.caveats} />}
      <Card flush>
        <DataTable
          label="Access"
          headings={['Principal', 'Can', 'Granted by']}
          empty={
            access.is_complete ? 'Nobody has been granted access' : 'Who has access is unknown'
          }
        >
          {access.entries.map((entry) => {
            const members = group_members.find(({ group }) => group === entry.principal);

            return (
              <tr key={entry.principal}>
                <td>
                  <span className="strong">{entry.principal}</span>{' '}
                  <span className="small muted">{inWords(entry.type)}</span>
                  {members && <Members names={members.names} count={members.count} />}
                </td>
                <td>
                  <Abilities read={entry.read} write={entry.write} />
                  {entry.missing.length > 0 && (
                    <div className="small muted">Lacks {entry.missing.join(' and ')}</div>
                  )}
                </td>
                <td>
                  <Origins via={entry.via} />
                </td>
              </tr>
            );
          })}
        </DataTable>
      </Card>
      {combined_readers.count > 0 && (
        <Card title="Can read through several groups together">
          <p>
            {someOf(combined_readers.names, combined_readers.names.length, combined_readers.count)}
          </p>
        </Card>
      )}
    </>
  );
}

function Origins({ via }: Pick<AccessEntry, 'via'>): ReactNode {
  const byPlace = new Map<string, string[]>();

  for (const { privilege, level, on, through } of via) {
    const where = level === 'table' ? 'on this table' : `from the ${level} ${on}`;
    const place = through.length > 0 ? `${where}, through ${through.join(' → ')}` : where;

    byPlace.set(place, [...(byPlace.get(place) ?? []), privilege]);
  }

  return (
    <ul className="lines">
      {[...byPlace].map(([place, privileges]) => (
        <li key={place}>
          <code>{privileges.join(', ')}</code> <span className="muted">{place}</span>
        </li>
      ))}
    </ul>
  );
}
