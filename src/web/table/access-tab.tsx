import type { ReactNode } from 'react';
import type { AccessEntry, TablePage } from '../../server/api-types.js';
import { Origins } from '../access/origins.js';
import { BlindSpots } from '../components/blind-spots.js';
import { Card } from '../components/card.js';
import { type Columns, DataTable } from '../components/data-table.js';
import { LongList } from '../components/long-list.js';
import { IncompleteAccess } from '../components/notice.js';
import { PrincipalLink } from '../components/principal-link.js';
import { inWords } from '../text/format.js';
import { Abilities, Members, People } from './principals.js';

const FIRST_SHOWN = 25;

export function AccessTab({ table }: { table: TablePage }): ReactNode {
  const { access, group_members, combined_readers } = table;

  const columns: Columns<AccessEntry> = {
    principal: ({ principal, type }) => {
      const members = group_members.find(({ group }) => group === principal);

      return (
        <>
          <span className="strong">
            <PrincipalLink name={principal} />
          </span>{' '}
          <span className="small muted">{inWords(type)}</span>
          {members && <Members group={principal} count={members.count} />}
        </>
      );
    },
    can: ({ read, write, missing }) => (
      <>
        <Abilities read={read} write={write} />
        {missing.length > 0 && <div className="small muted">Lacks {missing.join(' and ')}</div>}
      </>
    ),
    'granted by': ({ via }) => <Origins via={via} />,
  };

  return (
    <>
      {!access.is_complete && <IncompleteAccess caveats={access.caveats} />}
      <Card flush>
        <LongList
          items={access.entries}
          noun="principal"
          first={FIRST_SHOWN}
          textOf={({ principal }) => principal}
        >
          {(shown) => (
            <DataTable
              label="Access"
              rows={shown}
              keyOf={({ principal }) => principal}
              columns={columns}
              empty={
                access.is_complete ? 'Nobody has been granted access' : 'Who has access is unknown'
              }
            />
          )}
        </LongList>
      </Card>
      {combined_readers.count > 0 && (
        <Card title="Can read through several groups together">
          <People route="/access/combined-readers" name={table.full_name} noun="reader" />{' '}
        </Card>
      )}
      {access.is_complete && <BlindSpots items={access.caveats} />}
    </>
  );
}
