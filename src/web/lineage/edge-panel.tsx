import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { GraphEdge } from '../../server/api-types.js';
import { Badge, None } from '../components/badge.js';
import { CodeBlock } from '../components/code-block.js';
import { Button } from '../components/controls.js';
import { Icon } from '../components/icon.js';
import { TableName } from '../components/table-link.js';
import { lineageAddress } from '../navigation/addresses.js';
import { formatTime, inWords } from '../text/format.js';

export const EDGE_KINDS: Record<GraphEdge['kind'], string> = {
  TRANSFORMED: 'Data flow',
  VIEW: 'View',
  COPY: 'Alias',
  LOCATION: 'Storage',
};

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

export function EdgePanel({ edge, onClose }: { edge: GraphEdge; onClose: () => void }): ReactNode {
  const writers = [...edge.entity_types.map(inWords), ...edge.jobs];
  const movesData = edge.kind === 'TRANSFORMED' || edge.kind === 'VIEW';

  const facts = [
    `Known from ${edge.origins.map((origin) => ORIGINS[origin]).join(' and ')}`,
    writers.length > 0 && `Written by: ${writers.join(', ')}`,
    edge.last_seen && `Last seen ${formatTime(edge.last_seen)}`,
  ];

  return (
    <section className="edge-panel" aria-label="Selected edge">
      <div className="card-head">
        <h2 className="row">
          <TableName name={edge.source.name} />
          <Icon name="arrow" />
          <span className="unseen">to</span>
          <TableName name={edge.target.name} />
          <Badge>{EDGE_KINDS[edge.kind]}</Badge>
        </h2>
        <Button className="quiet" aria-label="Close the edge" onClick={onClose}>
          <Icon name="close" />
        </Button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div className="edge-body" tabIndex={0}>
        <div className="stack">
          <p className="small muted">{facts.filter(Boolean).join(' · ')}</p>
          {edge.sql ? (
            <CodeBlock code={edge.sql} />
          ) : (
            <p className="muted">
              {movesData
                ? 'No SQL is known for this edge.'
                : 'No data moves along this edge, so it has no SQL.'}
            </p>
          )}
        </div>
        <div>
          <h3>Columns</h3>
          {edge.columns.length === 0 && <None>No mapping is known.</None>}
          <ul className="lines">
            {edge.columns.map(({ source, target }) => (
              <li key={JSON.stringify([source, target])}>
                <code>{source}</code> <span className="muted">→</span>{' '}
                <Link href={lineageAddress(edge.target.name, target)} title={`Trace ${target}`}>
                  <code>{target}</code>
                </Link>
              </li>
            ))}
          </ul>
        </div>
      </div>
    </section>
  );
}
