import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { GraphEdge } from '../../server/api-types.js';
import { Badge, None } from '../components/badge.js';
import { CodeBlock } from '../components/code-block.js';
import { ConsumerLink } from '../components/consumer-link.js';
import { Button } from '../components/controls.js';
import { Icon } from '../components/icon.js';
import { LongList } from '../components/long-list.js';
import { TableName } from '../components/table-link.js';
import { consumerAddress, lineageAddress } from '../navigation/addresses.js';
import { formatTime } from '../text/format.js';
import { caveatOf, EDGE_KINDS, writersOf } from './edge-words.js';
import { hasConsumerEnd, type LineageEdge, type LineageNode } from './graph.js';

const ORIGINS: Record<GraphEdge['origins'][number], string> = {
  system_table: 'the lineage tables',
  lineage_api: 'the lineage API',
  storage_path: 'a storage path',
  job: 'a Glue job',
  resource_link: 'a resource link',
  federation: 'federation',
  view: 'the view’s definition',
  metric_view: 'the metric view’s definition',
  parsed_statement: 'the query history',
};

const CADENCES = { once: 'Ran on one day', recurring: 'Recurring' };

export function EdgePanel({
  edge,
  onClose,
}: {
  edge: LineageEdge;
  onClose: () => void;
}): ReactNode {
  const { origins, consumers, cadence, last_seen } = edge;
  const caveat = caveatOf(edge);

  const facts = [
    origins.length > 0 && `Known from ${origins.map((origin) => ORIGINS[origin]).join(' and ')}`,
    cadence && CADENCES[cadence],
    last_seen && `Last seen ${formatTime(last_seen)}`,
  ];
  const unlinked = consumers.length > 0 ? edge.jobs : writersOf(edge);

  return (
    <section className="edge-panel" aria-label="Selected edge">
      <div className="card-head">
        <h2 className="row">
          <End node={edge.source} />
          <Icon name="arrow" />
          <span className="unseen">to</span>
          <End node={edge.target} />
          <Badge>{EDGE_KINDS[edge.kind]}</Badge>
          {caveat && <Badge tone="warning">{caveat.word}</Badge>}
        </h2>
        <Button className="quiet" aria-label="Close the edge" onClick={onClose}>
          <Icon name="close" />
        </Button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div className="edge-body" tabIndex={0}>
        <div className="stack">
          <p className="small muted">{facts.filter(Boolean).join(' · ')}</p>
          {caveat && <p>{caveat.sentence}</p>}
          {unlinked.length > 0 && <p>Written by: {unlinked.join(', ')}</p>}
          {consumers.length > 0 && <Writers consumers={consumers} />}
          {!hasConsumerEnd(edge) && <Statement edge={edge} />}
        </div>
        {!hasConsumerEnd(edge) && <Mappings edge={edge} />}
      </div>
    </section>
  );
}

function End({ node }: { node: LineageNode }): ReactNode {
  return node.kind === 'consumer' ? (
    <ConsumerLink consumer={node.consumer} />
  ) : (
    <TableName name={node.name} />
  );
}

function Writers({ consumers }: Pick<LineageEdge, 'consumers'>): ReactNode {
  return (
    <LongList
      items={consumers}
      noun="writer"
      first={4}
      textOf={({ kind, id, name }) => [kind, id, name].join(' ')}
    >
      {(shown) => (
        <div className="row">
          Written by:
          {shown.map((consumer) => (
            <ConsumerLink key={consumerAddress(consumer)} consumer={consumer} />
          ))}
        </div>
      )}
    </LongList>
  );
}

function Statement({ edge: { sql, kind } }: { edge: LineageEdge }): ReactNode {
  if (sql) return <CodeBlock code={sql} />;

  return (
    <p className="muted">
      {kind === 'TRANSFORMED' || kind === 'VIEW'
        ? 'No SQL is known for this edge.'
        : 'No data moves along this edge, so it has no SQL.'}
    </p>
  );
}

function Mappings({ edge }: { edge: LineageEdge }): ReactNode {
  return (
    <div className="stack">
      <h3>Columns</h3>
      {edge.columns.length === 0 && <None>No mapping is known.</None>}
      <LongList
        items={edge.columns}
        noun="mapping"
        first={20}
        textOf={({ source, target }) => `${source} ${target}`}
      >
        {(shown) => (
          <ul className="lines">
            {shown.map(({ source, target }) => (
              <li key={JSON.stringify([source, target])}>
                <code>{source}</code> <span className="muted">→</span>{' '}
                <Link href={lineageAddress(edge.target.name, target)} title={`Trace ${target}`}>
                  <code>{target}</code>
                </Link>
              </li>
            ))}
          </ul>
        )}
      </LongList>
    </div>
  );
}
