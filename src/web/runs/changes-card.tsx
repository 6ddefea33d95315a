import type { ReactNode } from 'react';
import type { FieldChange, ShortDiff } from '../../server/api-types.js';
import { Badge } from '../components/badge.js';
import { Card } from '../components/card.js';
import { DataTable } from '../components/data-table.js';
import { MutedLines } from '../components/facts.js';
import { LongList } from '../components/long-list.js';
import { Command, IncompleteAccess } from '../components/notice.js';
import { Empty, Loaded } from '../components/states.js';
import { TableLink, TableName } from '../components/table-link.js';
import { useApi } from '../data/queries.js';
import { lineageAddress } from '../navigation/addresses.js';
import { counted, inWords } from '../text/format.js';

const TONES = { added: 'good', removed: 'bad', changed: 'accent' } as const;
const ADDED_OR_REMOVED = ['added', 'removed'] as const;
const MOST_UNFOLDED = 12;
const FIRST_SHOWN = 25;

interface Row {
  change: keyof typeof TONES;
  subject: ReactNode;
  /** The subject as text, for a search. */
  name: string;
  detail: string[];
}

export function ChangesCard({ run }: { run: number }): ReactNode {
  const query = useApi<ShortDiff>(`/runs/${run}/changes`);

  return (
    <Card
      title="What changed"
      aside={
        query.data?.is_truncated && (
          <span>
            Long lists are cut short. <Command text={`lakemap diff ${query.data.from} ${run}`} />{' '}
            gives them whole.
          </span>
        )
      }
      flush
    >
      <Loaded query={query}>
        {(changes) => {
          const lists = Object.entries({
            Tables: tableRows(changes),
            Grants: grantRows(changes),
            Edges: edgeRows(changes),
          }).filter(([, rows]) => rows.length > 0);

          return (
            <>
              {lists.length === 0 && <Empty title="No table, grant or edge changed" />}
              {lists.map(([title, rows]) => (
                <List key={title} title={title} rows={rows} isCut={changes.is_truncated} />
              ))}
              {!changes.grants.is_complete && (
                <div className="card-body stack">
                  <IncompleteAccess caveats={changes.grants.caveats} />
                </div>
              )}
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

function List({ title, rows, isCut }: { title: string; rows: Row[]; isCut: boolean }): ReactNode {
  const tally = Object.keys(TONES).flatMap((change) => {
    const count = rows.filter((row) => row.change === change).length;

    return count > 0 ? `${count}${isCut && count >= 100 ? ' or more' : ''} ${change}` : [];
  });

  return (
    <details className="change-list" open={rows.length <= MOST_UNFOLDED}>
      <summary>
        <b>{title}</b> <span className="muted">{tally.join(', ')}</span>
      </summary>
      <LongList
        items={rows}
        noun="change"
        first={FIRST_SHOWN}
        textOf={({ change, name, detail }) => [change, name, ...detail].join(' ')}
      >
        {(shown) => (
          <DataTable
            label={`Changes to ${title.toLowerCase()}`}
            rows={shown}
            columns={{
              change: ({ change }) => <Badge tone={TONES[change]}>{inWords(change)}</Badge>,
              to: ({ subject }) => subject,
              detail: ({ detail }) => <MutedLines lines={detail} />,
            }}
          />
        )}
      </LongList>
    </details>
  );
}

function tableRows({ tables }: ShortDiff): Row[] {
  const describe = ({ field, from, to }: FieldChange): string =>
    `${inWords(field).toLowerCase()} from ${from ?? 'none'} to ${to ?? 'none'}`;

  return [
    ...ADDED_OR_REMOVED.flatMap((change) =>
      tables[change].map(({ full_name, table_type, column_count }) => ({
        change,
        name: full_name,
        subject:
          change === 'added' ? <TableLink name={full_name} /> : <TableName name={full_name} />,
        detail: [`${inWords(table_type)}, ${counted(column_count, 'column')}`],
      })),
    ),
    ...tables.changed.map(
      ({ full_name, fields, columns }): Row => ({
        change: 'changed',
        name: full_name,
        subject: <TableLink name={full_name} />,
        detail: [
          ...fields.map((field) => `Changed ${describe(field)}`),
          ...ADDED_OR_REMOVED.flatMap((change) =>
            columns[change].map(({ name }) => `Column ${name} ${change}`),
          ),
          ...columns.changed.map((column) => `Column ${column.name}: ${describe(column)}`),
        ],
      }),
    ),
  ];
}

function grantRows({ grants }: ShortDiff): Row[] {
  return ADDED_OR_REMOVED.flatMap((change) =>
    grants[change].map(({ securable, principal, privilege }) => ({
      change,
      name: securable,
      subject: <TableName name={securable} />,
      detail: [`${privilege} for ${principal}`],
    })),
  );
}

function edgeRows({ edges }: ShortDiff): Row[] {
  const ends = ({
    source,
    target,
  }: Record<'source' | 'target', string>): Pick<Row, 'name' | 'subject'> => ({
    name: `${source} ${target}`,
    subject: (
      <>
        <TableName name={source} /> → <TableLink name={target} href={lineageAddress(target)} />
      </>
    ),
  });

  return [
    ...ADDED_OR_REMOVED.flatMap((change) =>
      edges[change].map((edge) => ({ change, ...ends(edge), detail: [inWords(edge.kind)] })),
    ),
    ...edges.changed.map(
      (edge): Row => ({
        change: 'changed',
        ...ends(edge),
        detail: ADDED_OR_REMOVED.flatMap((change) =>
          edge.columns[change].map(
            ({ source, target }) => `Mapping ${source} → ${target} ${change}`,
          ),
        ),
      }),
    ),
  ];
}
