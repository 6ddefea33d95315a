import type { Direction, LineageEdge, LineageNode } from './graph.js';

/** Every edge that is loaded and connected to the focus, whether or not it is drawn. */
export class EdgeIndex {
  /** Nearest to the focus first. */
  readonly edges: LineageEdge[];
  readonly nodes: LineageNode[];
  readonly #sides = new Map<string, Record<Direction, LineageEdge[]>>();
  /** The edge by which each node is first reached from the focus. */
  readonly #arrivals = new Map<string, { edge: LineageEdge; from: LineageNode }>();

  constructor(focus: LineageNode, loaded: LineageEdge[]) {
    for (const edge of loaded) {
      this.sidesOf(edge.target).upstream.push(edge);
      this.sidesOf(edge.source).downstream.push(edge);
    }

    const nodes = new Map([[focus.key, focus]]);
    const edges = new Set<LineageEdge>();

    // A Map's iterator also visits entries that are added during the loop.
    for (const from of nodes.values()) {
      for (const edge of Object.values(this.sidesOf(from)).flat()) {
        const far = edge.source.key === from.key ? edge.target : edge.source;

        edges.add(edge);
        if (nodes.has(far.key)) continue;

        nodes.set(far.key, far);
        this.#arrivals.set(far.key, { edge, from });
      }
    }

    this.edges = [...edges];
    this.nodes = [...nodes.values()];
  }

  sidesOf({ key }: LineageNode): Record<Direction, LineageEdge[]> {
    const sides = this.#sides.get(key) ?? { upstream: [], downstream: [] };
    this.#sides.set(key, sides);

    return sides;
  }

  /** The end of an edge that is further from the focus. */
  farEndOf({ source, target }: LineageEdge): LineageNode {
    return this.pathTo(source).length > this.pathTo(target).length ? source : target;
  }

  /** The shortest way from the focus to a node. */
  pathTo(node: LineageNode): LineageEdge[] {
    const path: LineageEdge[] = [];

    for (let at = this.#arrivals.get(node.key); at; at = this.#arrivals.get(at.from.key))
      path.unshift(at.edge);

    return path;
  }
}
