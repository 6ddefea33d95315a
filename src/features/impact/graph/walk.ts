import { groupBy } from '../../../model/collections.js';
import type { Consumer } from '../../../model/consumers.js';
import { nodeKey } from '../../../model/lineage.js';
import { isoTime } from '../../../model/time.js';
import type { Finding } from '../affected-consumers.js';
import { type AffectedTable, MOST_TABLES_NAMED, type OneOffCopy } from '../entries.js';
import { RELATIONS, type Relation, whyWholeTableBreaks } from '../reasons.js';
import type { Affected } from '../walk-impact.js';
import { NONE, type PackedGraph, type PackedNode, WIDTHS } from './store.js';

/** How the walk came to a node. */
interface Arrival {
  node: PackedNode;
  depth: number;
  isSure: boolean;
  /** Undefined where the walk began. */
  way?: { from: PackedNode; relation: Relation };
}

export interface GraphWalk {
  tables: AffectedTable[];
  findings: Finding[];
  copies: OneOffCopy[];
}

/** Goes on from some whole tables to the end, with the same result as `walkImpact` would have. */
export function walkGraph(
  graph: PackedGraph,
  starts: Affected[],
  redefined: ReadonlySet<string>,
): GraphWalk {
  const arrivals = arriveAtAll(graph, starts, redefined);
  const walk: GraphWalk = { tables: [], findings: findingsAt(graph, arrivals), copies: [] };

  for (const { node, depth, isSure, way } of arrivals) {
    for (let at = 0; at < node.copies.length; at += WIDTHS.copies) {
      const { name, kind } = graph.nodes[node.copies[at] as number] as PackedNode;
      const time = node.copies[at + 1] as number;

      if (kind === 'table')
        walk.copies.push({
          table: name,
          from: node.name,
          written_at: time === NONE ? null : isoTime(time),
        });
    }

    if (way === undefined) continue;

    walk.tables.push({
      table: node.name,
      kind: node.kind,
      table_type: node.type,
      columns: [],
      depth,
      owner: node.owner,
      certainty: isSure ? 'sure' : 'possible',
      reason: whyWholeTableBreaks(way.relation, way.from.name),
    });
  }

  return walk;
}

/** Breadth first, so the nearest come first. A node that was possible can be reached again as sure. */
function arriveAtAll(
  { nodes }: PackedGraph,
  starts: Affected[],
  redefined: ReadonlySet<string>,
): Arrival[] {
  const startsByNode = groupBy(starts, ({ node }) => node);
  const levels: Arrival[][] = [];

  // For each node: 0 if it has not been reached, 1 if it is possible, and 2 if it is sure.
  const reached = new Uint8Array(nodes.length);

  const arrive = (number: number, arrival: Arrival): void => {
    reached[number] = Math.max(reached[number] as number, 1 + Number(arrival.isSure));
    levels[arrival.depth] ??= [];
    levels[arrival.depth]?.push(arrival);
  };

  for (const [number, node] of nodes.entries()) {
    for (const { depth, variant } of startsByNode.get(nodeKey(node)) ?? [])
      arrive(number, { node, depth, isSure: variant === 'sure' });
  }

  for (let depth = 0; depth < levels.length; depth += 1) {
    for (const { node: from, isSure: isFromSure } of levels[depth] ?? []) {
      const { edges } = from;

      for (let at = 0; at < edges.length; at += WIDTHS.edges) {
        const number = edges[at] as number;
        const isSure = isFromSure && edges[at + 1] === 1;
        if ((reached[number] as number) > Number(isSure)) continue;

        const node = nodes[number] as PackedNode;
        const relation = RELATIONS[edges[at + 2] as number] as Relation;

        if (relation !== 'view' || !redefined.has(nodeKey(node)))
          arrive(number, { node, depth: depth + 1, isSure, way: { from, relation } });
      }
    }
  }

  return levels.flat();
}

/** A busy job can be affected through thousands of tables, of which a report names only a few. */
function findingsAt({ nodes, consumers, users }: PackedGraph, arrivals: Arrival[]): Finding[] {
  const findings: Finding[] = [];
  const counts = [new Int32Array(consumers.length), new Int32Array(consumers.length)] as const;
  const newest = new Float64Array(consumers.length).fill(Number.NEGATIVE_INFINITY);

  for (const { node, depth, isSure } of arrivals) {
    const packed = node.consumers;

    for (let at = 0; at < packed.length; at += WIDTHS.consumers) {
      const number = packed[at] as number;
      const lastSeen = packed[at + 3] as number;
      const isFindingSure = isSure && packed[at + 1] === 1;
      const count = counts[isFindingSure ? 1 : 0];

      if ((count[number] as number) >= MOST_TABLES_NAMED && lastSeen <= (newest[number] as number))
        continue;

      count[number] = (count[number] as number) + 1;
      newest[number] = Math.max(lastSeen, newest[number] as number);

      const { kind, id, workspace } = consumers[number] as Consumer;
      const user = users[packed[at + 4] as number] ?? null;

      findings.push({
        consumer: { kind, id, workspace, user, lastSeen: lastSeen === NONE ? null : lastSeen },
        certainty: isFindingSure ? 'sure' : 'possible',
        place: { node: '', at: node, depth, variant: 'sure' },
        action: 'reads',
        target: nodes[packed[at + 2] as number],
        areColumnsKnown: true,
      });
    }
  }

  return findings;
}
