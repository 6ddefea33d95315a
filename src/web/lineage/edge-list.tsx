import type { ReactNode } from 'react';
import { Icon } from '../components/icon.js';
import { LongList } from '../components/long-list.js';
import { counted, inWords } from '../text/format.js';
import { splitLast } from '../text/names.js';
import { caveatOf, EDGE_KINDS, writersOf } from './edge-words.js';
import { edgeId, type LineageEdge, type LineageNode, labelOf } from './graph.js';

const FIRST_SHOWN = 20;

interface Props {
  edges: LineageEdge[];
  selected: LineageEdge | undefined;
  onSelect: (edge: LineageEdge | undefined) => void;
}

/** Every edge in words, drawn or not. It is also the way to select one without a mouse. */
export function EdgeList({ edges, ...selection }: Props): ReactNode {
  return (
    <LongList items={edges} noun="edge" first={FIRST_SHOWN} textOf={textOf}>
      {(shown) => <Edges edges={shown} {...selection} />}
    </LongList>
  );
}

function Edges({ edges, selected, onSelect }: Props): ReactNode {
  return (
    <ul className="edge-list" aria-label="Edges">
      {edges.map((edge) => {
        const isSelected = edge === selected;

        const notes = [
          EDGE_KINDS[edge.kind],
          edge.columns.length > 0 && counted(edge.columns.length, 'column'),
          edge.sql && 'SQL',
          caveatOf(edge)?.word,
        ];

        return (
          <li key={edgeId(edge)}>
            <button
              type="button"
              aria-pressed={isSelected}
              title={`${labelOf(edge.source)} to ${labelOf(edge.target)}`}
              onClick={() => onSelect(isSelected ? undefined : edge)}
            >
              <End node={edge.source} />
              <End node={edge.target} isTarget />
              <span className="small muted">{notes.filter(Boolean).join(' · ')}</span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}

function textOf(edge: LineageEdge): string {
  const { source, target, kind } = edge;

  return [
    labelOf(source),
    labelOf(target),
    EDGE_KINDS[kind],
    caveatOf(edge)?.word,
    ...writersOf(edge),
  ].join(' ');
}

/** When space is short, the schema is clipped before the table's own name is. */
function End({ node, isTarget }: { node: LineageNode; isTarget?: boolean }): ReactNode {
  const { parent, last } =
    node.kind === 'consumer'
      ? { parent: `${inWords(node.consumer.kind)}\u00a0`, last: node.name }
      : splitLast(node.name);

  return (
    <span className="edge-end">
      {isTarget && <Icon name="arrow" />}
      {isTarget && <span className="unseen">to</span>}
      <span className="clipped muted">{parent}</span>
      <span className="clipped">{last}</span>
    </span>
  );
}
