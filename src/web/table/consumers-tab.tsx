import type { ReactNode } from 'react';
import type { TableConsumer, TablePage } from '../../server/api-types.js';
import { Badge, None } from '../components/badge.js';
import { Card } from '../components/card.js';
import { ConsumerLink } from '../components/consumer-link.js';
import { type Columns, DataTable } from '../components/data-table.js';
import { LongList, NameList } from '../components/long-list.js';
import { Empty } from '../components/states.js';
import { TableLinks } from '../components/table-link.js';
import { formatDay, inWords } from '../text/format.js';

const COLUMNS: Columns<TableConsumer> = {
  who: (consumer) => <Who consumer={consumer} />,
  owner: ({ owner, last_user }) =>
    owner ??
    (last_user ? (
      <div>
        {last_user}
        <div className="small muted">ran it last</div>
      </div>
    ) : (
      <None>Unknown</None>
    )),
  days: ({ days }) => days,
  'first seen': ({ first_seen }) => <Day time={first_seen} />,
  'last seen': ({ last_seen }) => last_seen && <Day time={last_seen} />,
};

export function ConsumersTab({ table }: { table: TablePage }): ReactNode {
  const whyEmpty = (lastUse: string | null): string => {
    if (lastUse !== null) return 'It was, but the records do not say by whom';

    return table.consumers === null
      ? 'Unknown, since there is no lineage for it'
      : 'Nobody was seen';
  };

  return (
    <>
      <Consumers
        title="Read by"
        noun="reader"
        consumers={table.read_by}
        empty={whyEmpty(table.last_read)}
      />
      <Consumers
        title="Written by"
        noun="writer"
        consumers={table.written_by}
        empty={whyEmpty(table.last_write)}
      />
    </>
  );
}

interface ListProps {
  title: string;
  noun: string;
  consumers: TableConsumer[];
  empty: string;
}

function Consumers({ title, noun, consumers, empty }: ListProps): ReactNode {
  return (
    <Card title={title} flush>
      <LongList items={consumers} noun={noun} textOf={textOf}>
        {(shown) => (
          <DataTable
            label={title}
            className="consumers-table"
            rows={shown}
            columns={COLUMNS}
            keyOf={({ kind, id, workspace }) => JSON.stringify([kind, id, workspace])}
            numeric={['days']}
            empty={<Empty title={empty} />}
          />
        )}
      </LongList>
    </Card>
  );
}

function Who({ consumer }: { consumer: TableConsumer }): ReactNode {
  const { certainty, through, columns } = consumer;

  return (
    <div>
      <ConsumerLink consumer={consumer} />
      {certainty === 'possible' && (
        <div className="small muted">
          <Badge tone="warning">Possible</Badge> It gave a partial name, which may mean another
          table.
        </div>
      )}
      {through.length > 0 && (
        <div className="through small">
          <span className="muted">through</span>
          <TableLinks names={through} />
        </div>
      )}
      {(columns !== null || through.length === 0) && <UsedColumns columns={columns} />}
    </div>
  );
}

function Day({ time }: { time: string }): ReactNode {
  return (
    <time className="nowrap" dateTime={time}>
      {formatDay(time)}
    </time>
  );
}

function UsedColumns({ columns }: Pick<TableConsumer, 'columns'>): ReactNode {
  if (columns === null) return <div className="small muted">columns unknown</div>;
  if (columns.length === 0) return null;

  return (
    <div className="through small muted">
      uses {columns.includes('*') ? 'all columns' : <NameList names={columns} noun="column" />}
    </div>
  );
}

function textOf({ kind, id, name, owner, last_user, columns, through }: TableConsumer): string {
  return [inWords(kind), id, name, owner ?? last_user, columns, through].join(' ');
}
