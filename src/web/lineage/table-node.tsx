import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { GraphNode } from '../../server/api-types.js';
import { Icon, type IconName, iconOfType } from '../components/icon.js';
import { lineageAddress, useAddress } from '../navigation/addresses.js';
import { formatCount } from '../text/format.js';
import { splitLast } from '../text/names.js';
import { useRevealOnFocus } from './framing.js';
import type { GraphDirection } from './graph.js';

const MOST_COLUMNS = 4;

export type TableNodeType = Node<{
  node: GraphNode;
  isFocus: boolean;
  /** The columns that a trace passes through. */
  columns: string[];
  /** Null in a trace, which is drawn whole. */
  undrawn: Record<GraphDirection, number> | null;
}>;

/** All nodes have one width, which is estimated from the length of the longest name. */
export function nodeWidth(nodes: GraphNode[]): number {
  const widths = nodes
    .map(({ name }) => splitLast(name))
    .map(({ parent, last }) => Math.max(parent.length * 6.4, last.length * 9));

  return Math.round(Math.min(290, Math.max(120, ...widths) + 56));
}

export function nodeHeight(columns: string[]): number {
  return columns.length === 0 ? 52 : 60 + 20 * Math.min(columns.length, MOST_COLUMNS + 1);
}

export function TableNode({ data }: NodeProps<TableNodeType>): ReactNode {
  const { node, isFocus, columns, undrawn } = data;
  const { parent, last } = splitLast(node.name);
  const reveal = useRevealOnFocus(node.key);

  return (
    <div className={`graph-node kind-${node.kind}`} data-focus={isFocus} onFocusCapture={reveal}>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      {undrawn && <Expander node={node} direction="upstream" count={undrawn.upstream} />}
      <Link className="graph-name inline nopan" href={lineageAddress(node.name)} title={node.name}>
        <Icon name={iconOf(node)} />
        <span className="grow">
          <span className="clipped small muted">
            {node.kind === 'missing' && 'Not in the map · '}
            {parent.replace(/\.$/, '')}
          </span>
          <b className="clipped">{last}</b>
        </span>
      </Link>
      {columns.length > 0 && (
        <ul>
          {columns.slice(0, MOST_COLUMNS).map((name) => (
            <li key={name} className="clipped" title={name}>
              <Link className="nopan" href={lineageAddress(node.name, name)}>
                <code>{name}</code>
              </Link>
            </li>
          ))}
          {columns.length > MOST_COLUMNS && (
            <li className="small muted">and {columns.length - MOST_COLUMNS} more</li>
          )}
        </ul>
      )}
      {undrawn && <Expander node={node} direction="downstream" count={undrawn.downstream} />}
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </div>
  );
}

interface ExpanderProps {
  node: GraphNode;
  direction: GraphDirection;
  count: number;
}

function Expander({ node, direction, count }: ExpanderProps): ReactNode {
  const address = useAddress();
  const opened = address.params.getAll(direction);

  if (count === 0 && !opened.includes(node.name)) return null;

  const next = count > 0 ? [...opened, node.name] : opened.filter((name) => name !== node.name);
  const text = count > 0 ? `+${formatCount(count)}` : '−';
  const label = `${count > 0 ? `${text} more` : 'Hide what is'} ${direction} of ${node.name}`;

  return (
    <button
      type="button"
      className={`expander nopan ${direction}`}
      aria-label={label}
      title={label}
      onClick={() => address.change({ [direction]: next })}
    >
      {text}
    </button>
  );
}

function iconOf({ kind, type }: GraphNode): IconName {
  if (kind === 'location') return 'folder';

  return kind === 'external' ? 'catalog' : iconOfType(type);
}
