import { type ReactNode, useState } from 'react';
import type { PlanFilter, PlanPage } from '../../server/api-types.js';
import { Button, Checkbox } from '../components/controls.js';
import { Pager } from '../components/pager.js';
import { Empty } from '../components/states.js';
import { useCanWrite } from '../data/queries.js';
import { counted, formatCount } from '../text/format.js';
import { DecideButtons, type Selection } from './decide.js';
import { Entry } from './entry.js';
import { Filters } from './filters.js';
import { OwnerNoteButton } from './owner-note.js';
import { VerifyButton } from './verify.js';

interface Props {
  plan: PlanPage;
  filter: PlanFilter;
}

export function EntryList({ plan, filter }: Props): ReactNode {
  return (
    <section className="card" aria-label="Copies">
      <Filters />
      {/* A selection must not outlive the list that it was made in. */}
      <Entries key={JSON.stringify([filter, plan.offset])} plan={plan} filter={filter} />
      <Pager of={plan} />
    </section>
  );
}

function Entries({ plan: { items, total }, filter }: Props): ReactNode {
  const canWrite = useCanWrite();
  const [picked, setPicked] = useState<string[] | 'all'>([]);

  const onPage = items.map(({ table }) => table);
  const tables = picked === 'all' ? onPage : picked.filter((table) => onPage.includes(table));
  const isWholePage = tables.length > 0 && tables.length === items.length;

  const selection: Selection =
    picked === 'all' ? { count: total, matching: filter } : { count: tables.length, tables };

  const toggle = (table: string, isPicked: boolean): void =>
    setPicked(isPicked ? [...tables, table] : tables.filter((each) => each !== table));

  return (
    <>
      <div className="plan-bar row spread">
        <div className="row">
          {canWrite && total > 0 && (
            <Checkbox
              label="Select all"
              isChecked={isWholePage}
              onChange={(all) => setPicked(all ? onPage : [])}
            />
          )}
          <span className="muted" role="status">
            {selection.count > 0 && `${formatCount(selection.count)} selected of `}
            {counted(total, 'table')}
          </span>
          {isWholePage && selection.count < total && (
            <Button className="small" onClick={() => setPicked('all')}>
              Select all {formatCount(total)}
            </Button>
          )}
        </div>
        <div className="row">
          {selection.count > 0 && (
            <DecideButtons selection={selection} onDone={() => setPicked([])} />
          )}
          {canWrite && total > 0 && <VerifyButton tables={picked === 'all' ? [] : tables} />}
          {filter.owner && <OwnerNoteButton filter={{ ...filter, owner: filter.owner }} />}
        </div>
      </div>
      {total === 0 && <Empty title="No copy matches these filters" icon="search" />}
      <ul className="plan-entries">
        {items.map((item) => (
          <Entry
            key={item.table}
            item={item}
            isPicked={tables.includes(item.table)}
            onPick={canWrite ? (isPicked) => toggle(item.table, isPicked) : undefined}
          />
        ))}
      </ul>
    </>
  );
}
