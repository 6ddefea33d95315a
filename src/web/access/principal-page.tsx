import type { FormEvent, ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { PrincipalPage as Access, UsableTable } from '../../server/api-types.js';
import { AddressField } from '../components/address-field.js';
import { BlindSpots } from '../components/blind-spots.js';
import { Button } from '../components/controls.js';
import { type Columns, DataTable } from '../components/data-table.js';
import { Downloads } from '../components/downloads.js';
import { Stat } from '../components/facts.js';
import { IncompleteAccess } from '../components/notice.js';
import { Page } from '../components/page.js';
import { PrincipalLinks } from '../components/principal-link.js';
import { Loaded } from '../components/states.js';
import { TableLink } from '../components/table-link.js';
import { usePagedApi } from '../data/queries.js';
import { principalAddress, tableAddress, useAddress } from '../navigation/addresses.js';
import { Abilities } from '../table/principals.js';
import { inWords } from '../text/format.js';
import { Origins } from './origins.js';

const FORMATS = { csv: 'CSV', json: 'JSON' };

const COLUMNS: Columns<UsableTable> = {
  table: ({ table }) => <TableLink name={table} href={tableAddress(table, 'access')} />,
  can: ({ read, write }) => <Abilities read={read} write={write} />,
  'granted by': ({ via }) => <Origins via={via} />,
};

export function PrincipalPage(): ReactNode {
  const principal = useAddress().get('principal');

  return (
    <Page
      title={principal ?? 'Access'}
      lead="What a person, group or service principal can read and write, and why."
      actions={
        principal && (
          <Downloads route="/access" query={{ principal }} formats={FORMATS} subject="the list" />
        )
      }
    >
      <LookUp />
      {principal && <Tables key={principal} principal={principal} />}
    </Page>
  );
}

function LookUp(): ReactNode {
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    const typed = String(new FormData(event.currentTarget).get('principal')).trim();

    event.preventDefault();
    event.currentTarget.reset();
    if (typed) navigate(principalAddress(typed));
  };

  return (
    <form className="look-up row" onSubmit={submit}>
      <label className="field">
        <span>Email address, group or application id</span>
        <input type="search" name="principal" maxLength={200} />
      </label>
      <Button type="submit">Look up</Button>
    </form>
  );
}

function Tables({ principal }: { principal: string }): ReactNode {
  const q = useAddress().get('q');
  const query = usePagedApi<Access>('/access/tables', { principal, q });

  return (
    <Loaded query={query}>
      {(access) => (
        <>
          {!access.is_complete && <IncompleteAccess caveats={access.caveats} />}
          <dl className="stats card">
            <Stat name="Kind" value={inWords(access.type)} />
            <Stat name="Tables it can read" value={access.readable} />
            <Stat name="Tables it can write" value={access.writable} />
            <Stat
              name="Groups"
              value={access.groups.length}
              note={<PrincipalLinks names={access.groups} />}
            />
          </dl>
          <section className="card" aria-label="Tables">
            <div className="list-filters row">
              <AddressField param="q" label="Table" placeholder="Any part" />
            </div>
            <DataTable
              label="Tables"
              rows={access}
              columns={COLUMNS}
              empty={q ? 'No table matches' : 'No table was found that it can read or write'}
            />
          </section>
          {access.is_complete && <BlindSpots items={access.caveats} />}
        </>
      )}
    </Loaded>
  );
}
