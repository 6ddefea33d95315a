import type { ReactNode } from 'react';
import type { ChangeRow, ChangesPage } from '../../server/api-types.js';
import { AddressField } from '../components/address-field.js';
import { Badge } from '../components/badge.js';
import { Card } from '../components/card.js';
import { type Columns, DataTable } from '../components/data-table.js';
import { Notice, Sentences } from '../components/notice.js';
import { Empty, Loaded } from '../components/states.js';
import { TableLink, TableName } from '../components/table-link.js';
import { Tabs } from '../components/tabs.js';
import { useOverview, usePagedApi } from '../data/queries.js';
import { changesAddress, tableAddress, useAddress } from '../navigation/addresses.js';
import { inWords } from '../text/format.js';
import { CHANGE_KINDS, countOf, describeChanges } from './change-words.js';

const TONES = { added: 'good', removed: 'bad', changed: 'accent', stalled: 'warning' } as const;

const COLUMNS: Columns<ChangeRow> = {
  change: ({ change }) => <Badge tone={TONES[change]}>{inWords(change)}</Badge>,
  name: ({ kind, name, table }) => {
    if (kind === 'member' || kind === 'access') return <b>{name}</b>;

    return table ? <TableLink name={name} href={tableAddress(table)} /> : <TableName name={name} />;
  },
  detail: ({ kind, detail }) =>
    kind === 'view' || kind === 'statement' ? <code>{detail}</code> : detail,
};

export function ChangesCard({ run }: { run: number }): ReactNode {
  const overview = useOverview();

  return (
    <Card title="What changed" flush>
      <Loaded query={overview}>
        {({ history }) =>
          run === history[0]?.run ? (
            <Empty title="There is no earlier run to compare it with" />
          ) : (
            <Changes run={run} />
          )
        }
      </Loaded>
    </Card>
  );
}

function Changes({ run }: { run: number }): ReactNode {
  const { get } = useAddress();
  const query = usePagedApi<ChangesPage>(`/runs/${run}/changes`, {
    kind: get('kind'),
    q: get('q'),
  });

  return (
    <Loaded query={query}>
      {(page) => (
        <div className="changes" aria-busy={query.isPlaceholderData}>
          {page.totals.length === 0 ? (
            <Empty title={`Nothing changed since run ${page.from}`} />
          ) : (
            <Kinds page={page} />
          )}
          {page.caveats.length > 0 && (
            <div className="card-body">
              <Notice tone="warning" title="Some changes may be missing">
                <Sentences items={page.caveats} />
              </Notice>
            </div>
          )}
        </div>
      )}
    </Loaded>
  );
}

function Kinds({ page }: { page: ChangesPage }): ReactNode {
  const current = page.totals.find(({ kind }) => kind === page.kind);

  const tabs = page.totals.map((total) => ({
    title: CHANGE_KINDS[total.kind],
    href: changesAddress(page.to, total.kind),
    isCurrent: total === current,
    count: countOf(total),
  }));

  return (
    <>
      <Tabs label="Kinds of change" tabs={tabs} />
      <div className="list-filters row spread">
        <AddressField param="q" label="Name or detail" placeholder="Any part" />
        <span className="muted">
          {current && `${describeChanges(current)} since run ${page.from}`}
        </span>
      </div>
      <DataTable label="Changes" rows={page} columns={COLUMNS} empty="No change matches" />
    </>
  );
}
