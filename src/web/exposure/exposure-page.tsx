import type { ReactNode } from 'react';
import type { ExposurePage as Exposure } from '../../server/api-types.js';
import { AddressField } from '../components/address-field.js';
import { BlindSpots } from '../components/blind-spots.js';
import { ButtonLink } from '../components/controls.js';
import { Downloads } from '../components/downloads.js';
import { Page } from '../components/page.js';
import { Pager } from '../components/pager.js';
import { Empty, Loaded } from '../components/states.js';
import { Tabs } from '../components/tabs.js';
import { usePagedApi } from '../data/queries.js';
import { address, useAddress } from '../navigation/addresses.js';
import { counted } from '../text/format.js';
import { ExposedTableEntry } from './exposed-table.js';

const FORMATS = { csv: 'CSV', json: 'JSON', sql: 'SQL' };
const TABLES_PER_PAGE = 25;

export function ExposurePage(): ReactNode {
  const { get } = useAddress();
  const [all, q] = [get('all') === 'true', get('q')];
  const query = usePagedApi<Exposure>('/exposure/tables', { all, q }, TABLES_PER_PAGE);

  return (
    <Page
      title="Exposure"
      lead="Where the values of columns with sensitive tags have spread, worst first."
      actions={<Downloads route="/exposure" query={{ all }} formats={FORMATS} subject="the list" />}
    >
      <Loaded query={query}>
        {(page) => (
          <div className="stack" aria-busy={query.isPlaceholderData}>
            <Tabs
              label="Columns"
              tabs={[
                {
                  title: 'More people can read',
                  href: address('/exposure', { q }),
                  isCurrent: !all,
                  count: page.exposed,
                },
                {
                  title: 'Not tagged',
                  href: address('/exposure', { all: true, q }),
                  isCurrent: all,
                  count: page.untagged,
                },
              ]}
            />
            <section className="card" aria-label="Tables">
              <div className="list-filters row spread">
                <AddressField param="q" label="Table, source or owner" placeholder="Any part" />
                <ButtonLink href="/access" icon="search" text="Look up a person" />
              </div>
              {page.total === 0 && <Empty title={whyEmpty(page, all, q)} />}
              <ul className="exposed-tables">
                {page.items.map((entry) => (
                  <ExposedTableEntry key={`${entry.table} ${entry.from_table}`} entry={entry} />
                ))}
              </ul>
              <Pager of={page} />
            </section>
            <BlindSpots items={page.blind_spots} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function whyEmpty({ sensitive_columns }: Exposure, all: boolean, q: string | undefined): string {
  if (sensitive_columns === 0) return 'No column has a sensitive tag';
  if (q !== undefined) return 'No table matches';

  const followed = counted(sensitive_columns, 'sensitive column');

  return all
    ? `No untagged column holds values of the ${followed}`
    : `No wider access to the ${followed} was found`;
}
