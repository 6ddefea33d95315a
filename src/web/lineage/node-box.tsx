import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Icon, type IconName, iconOfConsumer, iconOfType } from '../components/icon.js';
import { consumerAddress, lineageAddress, useAddress } from '../navigation/addresses.js';
import { formatCount, formatDay, inWords } from '../text/format.js';
import { splitLast } from '../text/names.js';
import { useRevealOnFocus } from './framing.js';
import { type Direction, handleOf, type LineageNode, labelOf } from './graph.js';

const MOST_COLUMNS = 4;

export type FlowNode = Node<{
  node: LineageNode;
  isFocus: boolean;
  /** The columns that a trace passes through. */
  columns: string[];
  undrawn: Record<Direction, number> | undefined;
}>;

/** All nodes have one width, which is estimated from the length of the longest name. */
export function nodeWidth(nodes: LineageNode[]): number {
  const widths = nodes
    .map(linesOf)
    .map(({ parent, last }) => Math.max(parent.length * 6.4, last.length * 9));

  return Math.round(Math.min(290, Math.max(140, ...widths) + 56));
}

export function nodeHeight({ kind }: LineageNode, columns: string[]): number {
  if (kind === 'consumer') return 52;

  return columns.length === 0 ? 64 : 72 + 20 * Math.min(columns.length, MOST_COLUMNS + 1);
}

export function NodeBox({ data }: NodeProps<FlowNode>): ReactNode {
  const { node, isFocus, columns, undrawn } = data;
  const { parent, last } = linesOf(node);
  const href =
    node.kind === 'consumer' ? consumerAddress(node.consumer) : lineageAddress(node.name);
  const reveal = useRevealOnFocus(node.key);

  return (
    <div className={`graph-node kind-${node.kind}`} data-focus={isFocus} onFocusCapture={reveal}>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      {undrawn && <Expander node={node} direction="upstream" count={undrawn.upstream} />}
      <Link className="graph-name inline nopan" href={href} title={labelOf(node)}>
        <Icon name={iconOf(node)} />
        <span className="grow">
          <span className="clipped small muted">{parent}</span>
          <b className="clipped">{last}</b>
          {node.kind !== 'consumer' && node.last_write && (
            <span className="clipped small muted">Written {formatDay(node.last_write)}</span>
          )}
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
  node: LineageNode;
  direction: Direction;
  count: number;
}

function Expander({ node, direction, count }: ExpanderProps): ReactNode {
  const address = useAddress();
  const opened = address.params.getAll(direction);
  const handle = handleOf(node);

  if (count === 0 && !opened.includes(handle)) return null;

  const next = count > 0 ? [...opened, handle] : opened.filter((name) => name !== handle);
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

function linesOf(node: LineageNode): { parent: string; last: string } {
  if (node.kind === 'consumer') return { parent: inWords(node.consumer.kind), last: node.name };

  const { parent, last } = splitLast(node.name);
  const note = node.kind === 'missing' ? 'Not in the map · ' : '';

  return { parent: note + parent.replace(/\.$/, ''), last };
}

function iconOf(node: LineageNode): IconName {
  if (node.kind === 'consumer') return iconOfConsumer(node.consumer.kind);
  if (node.kind === 'location') return 'folder';

  return node.kind === 'external' ? 'catalog' : iconOfType(node.type);
}
