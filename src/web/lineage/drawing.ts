// Which edges are drawn. A table can have thousands, and the canvas is legible only with dozens.
import { partition } from 'es-toolkit/array';
import type { EdgeIndex } from './edge-index.js';
import {
  DIRECTIONS,
  type Direction,
  type Graph,
  handleOf,
  hasConsumerEnd,
  type LineageEdge,
  type LineageNode,
} from './graph.js';

const EDGES_PER_STEP = 8;

/** A trace opens tables by itself, nearest first, until it has drawn this many edges. */
const TRACE_EDGES = 40;

export interface DrawnGraph extends Graph {
  /** For each of `nodes`, how many of its edges are not drawn. */
  undrawn: Record<Direction, number>[];
}

export interface DrawingRequest {
  focus: LineageNode;
  isTrace: boolean;
  /** The names of the tables that were opened, once for each click. */
  opened: Record<Direction, string[]>;
  selected: LineageEdge | undefined;
}

export function drawGraph(index: EdgeIndex, request: DrawingRequest): DrawnGraph {
  const { focus, isTrace, opened, selected } = request;
  const nodes = new Map([[focus.key, focus]]);
  const edges = new Set<LineageEdge>();

  const draw = (more: LineageEdge[]): void => {
    for (const edge of more) {
      edges.add(edge);
      for (const end of [edge.source, edge.target]) nodes.set(end.key, end);
    }
  };

  // A table that was opened stays on the canvas, even if it was first reached from the list.
  const openedNames = new Set(Object.values(opened).flat());
  for (const node of index.nodes) if (openedNames.has(handleOf(node))) draw(index.pathTo(node));

  for (const node of nodes.values()) {
    const opensItself = node.key === focus.key || (isTrace && edges.size < TRACE_EDGES);

    for (const direction of DIRECTIONS) {
      const clicks = opened[direction].filter((name) => name === handleOf(node)).length;

      draw(firstSteps(index.sidesOf(node)[direction], clicks + Number(opensItself)));
    }
  }

  if (selected) draw([...index.pathTo(selected.source), selected]);

  const undrawnAt = (node: LineageNode, direction: Direction): number => {
    const loaded = index.sidesOf(node)[direction];
    const drawn = loaded.filter((edge) => edges.has(edge));

    if (node.kind === 'consumer') return node.key === focus.key ? loaded.length - drawn.length : 0;
    if (isTrace) return loaded.length - drawn.length;

    // The server's counts leave out the edges that only a job's own graph has.
    const counted = drawn.filter(({ kind }) => kind !== 'WRITE' && kind !== 'FEED').length;
    const total =
      direction === 'upstream' ? node.upstream_count : node.downstream_count + node.reader_count;

    return Math.max(0, total - counted);
  };

  // The index's order does not depend on what was opened, so a click does not shuffle the canvas.
  const drawnNodes = index.nodes.filter(({ key }) => nodes.has(key));

  return {
    nodes: drawnNodes,
    edges: index.edges.filter((edge) => edges.has(edge)),
    undrawn: drawnNodes.map((node) => ({
      upstream: undrawnAt(node, 'upstream'),
      downstream: undrawnAt(node, 'downstream'),
    })),
  };
}

/** Tables and consumers each get their share, so that neither hides the other. */
function firstSteps(edges: LineageEdge[], steps: number): LineageEdge[] {
  return partition(edges, (edge) => !hasConsumerEnd(edge)).flatMap((alike) =>
    alike.slice(0, steps * EDGES_PER_STEP),
  );
}
