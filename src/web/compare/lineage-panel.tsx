import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Comparison } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { CodeBlock } from '../components/code-block.js';
import { DataTable, Table } from '../components/data-table.js';
import { LongList } from '../components/long-list.js';
import { Empty } from '../components/states.js';
import { TableLinks, TableName } from '../components/table-link.js';
import { lineageAddress } from '../navigation/addresses.js';
import { counted, formatCount, inWords } from '../text/format.js';

type Lineage = Comparison['lineage'];

const FLOWS = { a_to_b: 'A feeds B', b_to_a: 'B feeds A' };

export function LineagePanel({ comparison }: { comparison: Comparison }): ReactNode {
  const { lineage } = comparison;

  if (!lineage.has_lineage)
    return (
      <Card title="Lineage">
        <Empty title="No lineage is known for either table" />
      </Card>
    );

  const shared = [
    { title: 'Both are made from', names: lineage.shared_upstream },
    { title: 'Both feed', names: lineage.shared_downstream },
    {
      title: 'Both descend from',
      names: lineage.shared_ancestors
        .map(({ name }) => name)
        .filter((name) => !lineage.shared_upstream.includes(name)),
    },
  ].filter(({ names }) => names.length > 0);

  return (
    <Card
      title="Lineage"
      aside={<Link href={lineageAddress(comparison.table_a.full_name)}>Open the graph</Link>}
      flush
    >
      <div className="card-body stack">
        {lineage.feed_each_other && (
          <p>
            <b>They feed each other.</b>
          </p>
        )}
        {comparison.are_aliases ? (
          <p>No data moves between two names for the same data.</p>
        ) : (
          <Flow lineage={lineage} />
        )}
      </div>
      <Table label="Lineage compared" headings={['Relation', 'Of A', 'Of B']} className="sides">
        <tr>
          <td>Upstream</td>
          <Names names={lineage.upstream_a} />
          <Names names={lineage.upstream_b} />
        </tr>
        <tr>
          <td>Downstream</td>
          <Names names={lineage.downstream_a} />
          <Names names={lineage.downstream_b} />
        </tr>
        <tr>
          <td>Consumers</td>
          <td>{formatCount(lineage.consumer_counts.a)}</td>
          <td>{formatCount(lineage.consumer_counts.b)}</td>
        </tr>
        {shared.map(({ title, names }) => (
          <tr key={title}>
            <td>{title}</td>
            <Names names={names} span={2} />
          </tr>
        ))}
      </Table>
      {lineage.column_mappings.length > 0 && (
        <details className="group-more">
          <summary>{counted(lineage.column_mappings.length, 'column mapping')}</summary>
          <LongList
            items={lineage.column_mappings}
            noun="mapping"
            first={20}
            textOf={(mapping) => Object.values(mapping).join(' ')}
          >
            {(shown) => (
              <DataTable
                label="Column mappings"
                className="even"
                rows={shown}
                columns={{
                  from: (mapping) => columnCell(mapping.source_table, mapping.source_col),
                  to: (mapping) => columnCell(mapping.target_table, mapping.target_col),
                }}
              />
            )}
          </LongList>
        </details>
      )}
    </Card>
  );
}

function columnCell(table: string, column: string): ReactNode {
  return (
    <>
      <span className="muted">{table}</span> <code>{column}</code>
    </>
  );
}

function Names({ names, span }: { names: string[]; span?: number }): ReactNode {
  return (
    <td colSpan={span}>
      <TableLinks names={names} addressOf={lineageAddress} />
    </td>
  );
}

function Flow({ lineage: { direct_flow, indirect_flow } }: { lineage: Lineage }): ReactNode {
  if (direct_flow) {
    const writers = [...direct_flow.entity_types.map(inWords), ...direct_flow.jobs];

    return (
      <>
        <p>
          <b>{FLOWS[direct_flow.direction]} directly.</b>{' '}
          {writers.length > 0 && <span className="muted">Written by: {writers.join(', ')}</span>}
        </p>
        {direct_flow.sql && <CodeBlock code={direct_flow.sql} />}
      </>
    );
  }

  if (indirect_flow === null) return <p>Neither was seen to feed the other.</p>;

  return (
    <p>
      <b>{FLOWS[indirect_flow.direction]} by way of others: </b>
      {indirect_flow.path.map((name, index) => (
        <span key={name}>
          {index > 0 && ' → '}
          <TableName name={name} />
        </span>
      ))}
    </p>
  );
}
