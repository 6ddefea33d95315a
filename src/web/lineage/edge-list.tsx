import type { ReactNode } from 'react';
import type { GraphEdge } from '../../server/api-types.js';
import { Icon } from '../components/icon.js';
import { counted } from '../text/format.js';
import { splitLast } from '../text/names.js';
import { EDGE_KINDS } from './edge-panel.js';
import { edgeId } from './graph.js';

interface Props {
  edges: GraphEdge[];
  selected: GraphEdge | undefined;
  onSelect: (edge: GraphEdge | undefined) => void;
}

/** The graph in words, and the way to select an edge without a mouse. */
export function EdgeList({ edges, selected, onSelect }: Props): ReactNode {
  return (
    <ul className="edge-list" aria-label="Edges">
      {edges.map((edge) => {
        const isSelected = edge === selected;

        const notes = [
          EDGE_KINDS[edge.kind],
          edge.columns.length > 0 && counted(edge.columns.length, 'column'),
          edge.sql && 'SQL',
        ];

        return (
          <li key={edgeId(edge)}>
            <button
              type="button"
              aria-pressed={isSelected}
              title={`${edge.source.name} to ${edge.target.name}`}
              onClick={() => onSelect(isSelected ? undefined : edge)}
            >
              <End name={edge.source.name} />
              <End name={edge.target.name} isTarget />
              <span className="small muted">{notes.filter(Boolean).join(' · ')}</span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}

/** When space is short, the schema is clipped before the table's own name is. */
function End({ name, isTarget }: { name: string; isTarget?: boolean }): ReactNode {
  const { parent, last } = splitLast(name);

  return (
    <span className="edge-end">
      {isTarget && <Icon name="arrow" />}
      {isTarget && <span className="unseen">to</span>}
      <span className="clipped muted">{parent}</span>
      <span className="clipped">{last}</span>
    </span>
  );
}
