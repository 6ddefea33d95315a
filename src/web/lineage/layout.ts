import { Graph as Dagre, layout, type Point } from '@dagrejs/dagre';
import type { LineageEdge } from './graph.js';

/** Edges stop just short of a table's border. */
const CLEARANCE = 2;
const LABEL_HEIGHT = 12;

interface Box extends Point {
  width: number;
  height: number;
}

export interface EdgePath {
  line: string;
  arrow: string;
  /** Where its label goes. */
  middle: Point;
}

interface Layout {
  /** The box's `x` and `y` are its centre. */
  boxOf(key: string): Box;
  routeOf(edge: LineageEdge): EdgePath;
}

export function layOut(
  width: number,
  heights: Map<string, number>,
  edges: LineageEdge[],
  labelWidth: number,
): Layout {
  const dagre = new Dagre();
  dagre.setGraph({ rankdir: 'LR', nodesep: 20, edgesep: 12, ranksep: 72 });

  for (const [key, height] of heights) dagre.setNode(idOf(key), { width, height });

  // Dagre stacks from the bottom, and the first edge should be at the top.
  for (const { source, target } of edges.toReversed()) {
    if (source.key !== target.key)
      dagre.setEdge(idOf(source.key), idOf(target.key), {
        width: labelWidth,
        height: labelWidth && LABEL_HEIGHT,
        labelpos: 'c',
      });
  }

  layout(dagre);

  const boxOf = (key: string): Box => dagre.node(idOf(key));

  const routeOf = ({ source: { key: from }, target: { key: to } }: LineageEdge): EdgePath =>
    from === to
      ? loop(boxOf(from))
      : route(boxOf(from), boxOf(to), dagre.edge(idOf(from), idOf(to)));

  return { boxOf, routeOf };
}

/** Dagre keeps nodes in plain objects, where a name such as `constructor` is taken. */
function idOf(key: string): string {
  return `node ${key}`;
}

function route(from: Box, to: Box, { points, ...label }: Box & { points: Point[] }): EdgePath {
  const sign = to.x > from.x ? 1 : -1;
  const reach = sign * (from.width / 2 + CLEARANCE);

  // An edge that points back round a cycle is drawn lower, so that it does not hide the forward one.
  const drop = sign > 0 ? 0 : 16;

  // Dagre keeps a gap for the edge in each column of tables, and room for its label between two.
  const runs = points.slice(1, -1).flatMap((point, index) => {
    if (index % 2 === 1) return { ...point, half: reach };

    return point.x === label.x ? { ...point, half: (sign * label.width) / 2 } : [];
  });
  const end = { x: to.x - reach, y: to.y + drop };

  let at = { x: from.x + reach, y: from.y + drop };
  let line = `M${at.x},${at.y}`;

  for (const { x, y, half } of runs) {
    line += `${curve(at, { x: x - half, y })}H${x + half}`;
    at = { x: x + half, y };
  }

  return {
    line: line + curve(at, { x: end.x - sign * 7, y: end.y }),
    arrow: `M${end.x},${end.y}l${-sign * 8},-4v8z`,
    middle: label.width > 0 ? label : end,
  };
}

function curve(from: Point, to: Point): string {
  const middle = (from.x + to.x) / 2;

  return `C${middle},${from.y} ${middle},${to.y} ${to.x},${to.y}`;
}

function loop({ x, y, height }: Box): EdgePath {
  const top = y - height / 2;

  return {
    line: `M${x + 20},${top}v-6c0,-10 -40,-10 -40,0`,
    arrow: `M${x - 20},${top}l-4,-7h8z`,
    middle: { x, y: top - 12 },
  };
}
