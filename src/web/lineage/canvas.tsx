import {
  Background,
  BaseEdge,
  Controls,
  type Edge,
  type EdgeProps,
  ReactFlow,
} from '@xyflow/react';
import '@xyflow/react/dist/base.css';
import { type ReactNode, useMemo } from 'react';
import type { DrawnGraph } from './drawing.js';
import { caveatOf, writersOf } from './edge-words.js';
import { FIT, Framing } from './framing.js';
import { edgeId, type LineageEdge, type LineageNode, labelOf, tracedColumns } from './graph.js';
import { type EdgePath, layOut } from './layout.js';
import { type FlowNode, NodeBox, nodeHeight, nodeWidth } from './node-box.js';

type FlowEdge = Edge<{ edge: LineageEdge; route: EdgePath; label: string }>;

const LONGEST_LABEL = 24;

const NODE_TYPES = { box: NodeBox };
const EDGE_TYPES = { routed: RoutedEdge };

interface Props {
  graph: DrawnGraph;
  focus: LineageNode;
  /** The node to stay near, if the whole graph does not fit. */
  anchor: LineageNode;
  isTrace: boolean;
  selected: LineageEdge | undefined;
  onSelect: (edge: LineageEdge | undefined) => void;
}

export function Canvas({ graph, focus, anchor, isTrace, selected, onSelect }: Props): ReactNode {
  const shape = JSON.stringify([graph, isTrace]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the graph is a new object at each render, and laying it out is slow.
  const { nodes, edges } = useMemo(() => toFlow(graph, focus, isTrace), [shape]);

  const selectedId = selected && edgeId(selected);

  const marked = useMemo(
    () =>
      edges
        .map((edge) =>
          edge.id === selectedId ? { ...edge, className: `${edge.className} chosen` } : edge,
        )
        .sort((a, b) => Number(a.id === selectedId) - Number(b.id === selectedId)),
    [edges, selectedId],
  );

  return (
    <ReactFlow
      aria-label="Lineage graph"
      nodes={nodes}
      edges={marked}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      nodesDraggable={false}
      nodesConnectable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      deleteKeyCode={null}
      panActivationKeyCode={null}
      minZoom={0.1}
      fitView
      fitViewOptions={FIT}
      onEdgeClick={(_, { data }) => onSelect(data?.edge)}
    >
      <Background gap={20} />
      <Controls showInteractive={false} fitViewOptions={FIT} orientation="horizontal" />
      <Framing layoutKey={`${shape} ${selected !== undefined}`} anchor={anchor.key} />
    </ReactFlow>
  );
}

function RoutedEdge({ data }: EdgeProps<FlowEdge>): ReactNode {
  return (
    data && (
      <>
        <BaseEdge path={data.route.line} />
        <path className="arrow" d={data.route.arrow} />
        <text className="edge-label" x={data.route.middle.x} y={data.route.middle.y - 5}>
          {data.label}
        </text>
      </>
    )
  );
}

function toFlow(
  graph: DrawnGraph,
  focus: LineageNode,
  isTrace: boolean,
): { nodes: FlowNode[]; edges: FlowEdge[] } {
  const contents = graph.nodes.map((node, index) => ({
    node,
    isFocus: node.key === focus.key,
    columns: isTrace ? tracedColumns(node, graph.edges) : [],
    undrawn: graph.undrawn[index],
  }));

  const width = nodeWidth(graph.nodes);
  const labelWidth = 6 * Math.max(0, ...graph.edges.map((edge) => edgeLabel(edge).length));
  const heights = new Map(
    contents.map(({ node, columns }) => [node.key, nodeHeight(node, columns)]),
  );
  const { boxOf, routeOf } = layOut(width, heights, graph.edges, labelWidth);

  return {
    nodes: contents.map((data) => {
      const { x, y, height } = boxOf(data.node.key);
      const position = { x: x - width / 2, y: y - height / 2 };

      return { id: data.node.key, type: 'box', position, width, height, data };
    }),
    edges: graph.edges.map((edge) => ({
      id: edgeId(edge),
      type: 'routed',
      source: edge.source.key,
      target: edge.target.key,
      className: `kind-${edge.kind.toLowerCase()} ${edge.certainty ?? ''}`,
      ariaLabel: `${labelOf(edge.source)} to ${labelOf(edge.target)}`,
      data: { edge, route: routeOf(edge), label: edgeLabel(edge) },
    })),
  };
}

/** A caveat matters more than the writers, which the edge's panel also lists. */
function edgeLabel(edge: LineageEdge): string {
  const [first = '', ...others] = writersOf(edge);
  const name = first.length > LONGEST_LABEL ? `${first.slice(0, LONGEST_LABEL - 1)}…` : first;

  return caveatOf(edge)?.word ?? (others.length > 0 ? `${name} +${others.length}` : name);
}
