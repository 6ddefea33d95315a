import type { ReactNode } from 'react';
import type { ImpactByOwner, TablePage } from '../../server/api-types.js';
import { AddressField } from '../components/address-field.js';
import { BlindSpots } from '../components/blind-spots.js';
import { Card } from '../components/card.js';
import { ColumnPicker } from '../components/column-picker.js';
import { DataTable } from '../components/data-table.js';
import { Icon } from '../components/icon.js';
import { LongList } from '../components/long-list.js';
import { Notice } from '../components/notice.js';
import { Loaded } from '../components/states.js';
import { TableLink } from '../components/table-link.js';
import { useApi } from '../data/queries.js';
import { address, useAddress } from '../navigation/addresses.js';
import { formatDay } from '../text/format.js';
import { WhomToTell } from './whom-to-tell.js';

const PICKER_LABEL = 'What breaks if I drop';

export function ImpactTab({ table }: { table: TablePage }): ReactNode {
  const { get, change } = useAddress();
  const subject = { name: table.full_name, column: get('column') };
  const query = useApi<ImpactByOwner>('/impact/by-owner', subject);

  return (
    <>
      <div className="impact-head row spread">
        {table.columns_known ? (
          <ColumnPicker
            label={PICKER_LABEL}
            columns={table.columns.map(({ name }) => name)}
            value={subject.column}
            onPick={(column) => change({ column }, { replace: true })}
          />
        ) : (
          <AddressField param="column" label={PICKER_LABEL} placeholder="The table, or a column" />
        )}
        {query.data && (
          <a
            className="button"
            href={address('/api/impact', { ...subject, format: 'csv' })}
            download
          >
            <Icon name="download" />
            Download CSV
          </a>
        )}
      </div>
      <Loaded query={query}>{(impact) => <Impact key={subject.column} impact={impact} />}</Loaded>
    </>
  );
}

function Impact({ impact }: { impact: ImpactByOwner }): ReactNode {
  const { summary, groups, one_off_copies, blind_spots } = impact;

  return (
    <>
      <div role="status">
        <Notice tone={groups.length > 0 ? 'warning' : 'accent'} title={summary} />
      </div>
      {groups.length > 0 && <WhomToTell groups={groups} />}
      {one_off_copies.length > 0 && <OneOffCopies copies={one_off_copies} />}
      <BlindSpots items={blind_spots} />
    </>
  );
}

function OneOffCopies({ copies }: { copies: ImpactByOwner['one_off_copies'] }): ReactNode {
  return (
    <Card title="One-off copies" aside="They keep their rows, and do not break" flush>
      <LongList items={copies} noun="table" textOf={({ table, from }) => `${table} ${from}`}>
        {(shown) => (
          <DataTable
            label="One-off copies"
            rows={shown}
            columns={{
              table: ({ table }) => <TableLink name={table} />,
              from: ({ from }) => <TableLink name={from} />,
              written: ({ written_at }) => written_at && formatDay(written_at),
            }}
          />
        )}
      </LongList>
    </Card>
  );
}
