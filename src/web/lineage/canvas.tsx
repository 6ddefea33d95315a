import {
  Background,
  BaseEdge,
  Controls,
  type Edge,
  type EdgeProps,
  ReactFlow,
} from '@xyflow/react';
import { undrawnCounts } from './graph.js';
import '@xyflow/react/dist/base.css';
import { type ReactNode, useMemo } from 'react';
import type { GraphEdge, GraphNode } from '../../server/api-types.js';
import { FIT, Framing } from './framing.js';
import { edgeId, type Graph, tracedColumns } from './graph.js';
import { type EdgePath, layOut } from './layout.js';
import { nodeHeight, nodeWidth, TableNode, type TableNodeType } from './table-node.js';

type FlowEdge = Edge<{ edge: GraphEdge; route: EdgePath }>;

const NODE_TYPES = { table: TableNode };
const EDGE_TYPES = { routed: RoutedEdge };

interface Props {
  graph: Graph;
  focus: GraphNode;
  /** The table that was expanded last. */
  latest: GraphNode;
  isTrace: boolean;
  selected: GraphEdge | undefined;
  onSelect: (edge: GraphEdge | undefined) => void;
}

export function Canvas({ graph, focus, latest, isTrace, selected, onSelect }: Props): ReactNode {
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
      <Framing
        layoutKey={`${shape} ${selected !== undefined}`}
        anchor={(selected?.source ?? latest).key}
      />
    </ReactFlow>
  );
}

function RoutedEdge({ data }: EdgeProps<FlowEdge>): ReactNode {
  return (
    data && (
      <>
        <BaseEdge path={data.route.line} />
        <path className="arrow" d={data.route.arrow} />
      </>
    )
  );
}

function toFlow(
  graph: Graph,
  focus: GraphNode,
  isTrace: boolean,
): { nodes: TableNodeType[]; edges: FlowEdge[] } {
  const contents = graph.nodes.map((node) => ({
    node,
    isFocus: node.key === focus.key,
    columns: isTrace ? tracedColumns(node, graph.edges) : [],
    undrawn: isTrace ? null : undrawnCounts(node, graph.edges),
  }));

  const width = nodeWidth(graph.nodes);
  const heights = new Map(contents.map(({ node, columns }) => [node.key, nodeHeight(columns)]));
  const { boxOf, routeOf } = layOut(width, heights, graph.edges);

  return {
    nodes: contents.map((data) => {
      const { x, y, height } = boxOf(data.node.key);
      const position = { x: x - width / 2, y: y - height / 2 };

      return { id: data.node.key, type: 'table', position, width, height, data };
    }),
    edges: graph.edges.map((edge) => ({
      id: edgeId(edge),
      type: 'routed',
      source: edge.source.key,
      target: edge.target.key,
      className: `kind-${edge.kind.toLowerCase()}`,
      ariaLabel: `${edge.source.name} to ${edge.target.name}`,
      data: { edge, route: routeOf(edge) },
    })),
  };
}
