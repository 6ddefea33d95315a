import type { ReactNode } from 'react';
import type { Comparison } from '../../server/api-types.js';
import { Badge, None } from '../components/badge.js';
import { Card } from '../components/card.js';
import { DataTable } from '../components/data-table.js';
import { LongList } from '../components/long-list.js';
import { IncompleteAccess } from '../components/notice.js';
import { Abilities, Members } from '../table/principals.js';
import { counted } from '../text/format.js';

type Row = Comparison['permissions_diff'][number];

const FIRST_SHOWN = 25;

export function AccessDiff({ comparison }: { comparison: Comparison }): ReactNode {
  const { permissions_diff: rows, access_is_complete: isComplete } = comparison;
  const holders = [...comparison.access_tree_a, ...comparison.access_tree_b];
  const differing = rows.filter((row) => !isSame(row)).length;

  const principal = (row: Row): ReactNode => {
    const holder = holders.find((each) => each.principal === row.principal);

    return (
      <>
        <span className="strong">{row.principal}</span>{' '}
        {!isSame(row) && <Badge tone="warning">Differs</Badge>}
        {holder && holder.member_count > 0 && (
          <Members group={row.principal} count={holder.member_count} />
        )}
      </>
    );
  };

  const access = (abilities: string[], privileges: string[]): ReactNode =>
    privileges.length === 0 ? (
      <None>{isComplete ? 'No grant' : 'No grant seen'}</None>
    ) : (
      <>
        <Abilities read={abilities.includes('READ')} write={abilities.includes('WRITE')} />
        <div className="small muted">{privileges.join(', ')}</div>
      </>
    );

  return (
    <Card
      title="Access"
      aside={rows.length > 0 && `${differing} of ${counted(rows.length, 'principal')} differ`}
      flush
    >
      {!isComplete && <IncompleteAccess caveats={comparison.access_caveats} />}
      <LongList items={rows} noun="principal" first={FIRST_SHOWN} textOf={(row) => row.principal}>
        {(shown) => (
          <DataTable
            label="Access compared"
            className="sides"
            empty={isComplete ? 'Nobody has been granted access' : 'Who has access is unknown'}
            rows={shown}
            keyOf={(row) => row.principal}
            columns={{
              principal,
              'on A': (row) => access(row.access_a, row.privileges_a),
              'on B': (row) => access(row.access_b, row.privileges_b),
            }}
          />
        )}
      </LongList>
    </Card>
  );
}

function isSame({ match, access_a, access_b }: Row): boolean {
  return match && access_a.join() === access_b.join();
}
