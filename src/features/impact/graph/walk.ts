import { range } from 'es-toolkit/math';
import type { Consumer } from '../../../model/consumers.js';
import { type LineageNode, nodeKey } from '../../../model/lineage.js';
import { isoTime } from '../../../model/time.js';
import type { ConsumerImpact } from '../affected-consumers.js';
import {
  type AffectedTable,
  certaintyOfEntry,
  MOST_TABLES_NAMED,
  type OneOffCopy,
} from '../entries.js';
import { RELATIONS, type TableDependence, whyWholeTableBreaks } from '../reasons.js';
import type { AffectedPosition } from '../walk-impact.js';
import { cell, NONE, type NodeTraits, type PackedGraph, timeAt } from './packed-graph.js';

export interface GraphWalk {
  /** Nearest first. */
  tables: AffectedTable[];
  findings: ConsumerImpact[];
  copies: OneOffCopy[];
}

/** How the walk came to a node. Where it began, `from` and `edge` are `NONE`. */
interface Arrival {
  node: number;
  depth: number;
  isSure: boolean;
  from: number;
  edge: number;
}

/** The keys of the views that no longer depend on their old sources, and of the tables not to list. */
type Exceptions = Record<'redefined' | 'leftOut', ReadonlySet<string>>;

/** Goes on from some whole tables to the end, with the same result as `walkImpact` would have. */
export function walkGraph(
  graph: PackedGraph,
  starts: AffectedPosition[],
  { redefined, leftOut }: Exceptions,
): GraphWalk {
  const numbers = numbersOf(graph, new Set([...starts.map(({ node }) => node), ...leftOut]));
  const numbersAmong = (keys: ReadonlySet<string>): Set<number | undefined> =>
    new Set([...keys].map((key) => numbers.get(key)));

  const first = starts.map(({ node, depth, variant }) => ({
    node: numbers.get(node) ?? NONE,
    depth,
    isSure: variant === 'sure',
    from: NONE,
    edge: NONE,
  }));

  const arrivals = arriveAtAll(graph, first, numbersAmong(redefined));
  const unlisted = numbersAmong(leftOut);

  return {
    tables: arrivals
      .filter(({ node, edge }) => edge !== NONE && !unlisted.has(node))
      .map((each) => toTable(graph, each)),
    findings: findingsAt(graph, arrivals),
    copies: arrivals
      .filter(({ node }) => graph.copies.starts[node] !== graph.copies.starts[node + 1])
      .flatMap(({ node }) => copiesOf(graph, node)),
  };
}

function numbersOf({ lists }: PackedGraph, keys: ReadonlySet<string>): Map<string, number> {
  const numbers = new Map<string, number>();

  lists.names.forEach((name, number) => {
    const key = name.toLowerCase();

    if (keys.has(key)) numbers.set(key, number);
  });

  return numbers;
}

/** The surest arrival at each node, by depth. A node that was possible can be reached again as sure. */
function arriveAtAll(
  { lists, edges }: PackedGraph,
  first: Arrival[],
  redefined: ReadonlySet<number | undefined>,
): Arrival[] {
  const best = new Array<Arrival | undefined>(lists.names.length);
  const levels: Arrival[][] = [];

  const improves = (node: number, isSure: boolean): boolean =>
    best[node] === undefined || (isSure && !best[node].isSure);

  const arrive = (arrival: Arrival): void => {
    if (improves(arrival.node, arrival.isSure)) best[arrival.node] = arrival;

    levels[arrival.depth] ??= [];
    levels[arrival.depth]?.push(arrival);
  };

  for (const arrival of first) arrive(arrival);

  for (let depth = 0; depth < levels.length; depth += 1) {
    for (const { node: from, isSure: isFromSure } of levels[depth] ?? []) {
      for (let edge = cell(edges.starts, from); edge < cell(edges.starts, from + 1); edge += 1) {
        const node = cell(edges.target, edge);
        const isSure = isFromSure && edges.isSure[edge] === 1;
        if (!improves(node, isSure)) continue;

        if (!redefined.has(node) || RELATIONS[cell(edges.relation, edge)] !== 'view')
          arrive({ node, depth: depth + 1, isSure, from, edge });
      }
    }
  }

  // Tables are numbered by name, so this order leaves the report's sort almost nothing to do.
  const byDepth = Array.from(levels, (): Arrival[] => []);

  for (const arrival of best) if (arrival) byDepth[arrival.depth]?.push(arrival);

  return byDepth.flat();
}

function toTable(graph: PackedGraph, { node, depth, isSure, from, edge }: Arrival): AffectedTable {
  const { kind, type, owner } = traitsOf(graph, node);
  const relation = RELATIONS[cell(graph.edges.relation, edge)] as TableDependence;

  return {
    table: nameOf(graph, node),
    kind,
    table_type: type,
    columns: [],
    depth,
    owner,
    certainty: certaintyOfEntry(kind, isSure ? 'sure' : 'possible'),
    reason: whyWholeTableBreaks(relation, nameOf(graph, from)),
  };
}

/** A busy job is affected through thousands of tables. A report needs its first few, and its newest. */
function findingsAt(graph: PackedGraph, arrivals: Arrival[]): ConsumerImpact[] {
  const { uses, lists } = graph;
  const findings: ConsumerImpact[] = [];

  const counts = new Int32Array(2 * lists.consumers.length);
  const newest = lists.consumers.map(() => ({
    time: 0,
    row: NONE,
    arrival: arrivals[0] as Arrival,
  }));

  for (const arrival of arrivals) {
    for (
      let row = cell(uses.starts, arrival.node);
      row < cell(uses.starts, arrival.node + 1);
      row += 1
    ) {
      const consumer = cell(uses.consumer, row);
      const slot = 2 * consumer + Number(arrival.isSure && uses.isSure[row] === 1);
      const time = timeAt(uses, row) ?? 0;

      if (time > (newest[consumer]?.time ?? 0)) newest[consumer] = { time, row, arrival };
      if (cell(counts, slot) === MOST_TABLES_NAMED) continue;

      counts[slot] = cell(counts, slot) + 1;
      findings.push(toFinding(graph, arrival, row));
    }
  }

  for (const { row, arrival } of newest)
    if (row !== NONE) findings.push(toFinding(graph, arrival, row));

  return findings;
}

function toFinding(
  graph: PackedGraph,
  { node, depth, isSure }: Arrival,
  row: number,
): ConsumerImpact {
  const { uses, lists } = graph;
  const { kind, id, workspace } = lists.consumers[cell(uses.consumer, row)] as Consumer;
  const target = cell(uses.target, row);
  const at = toNode(graph, node);

  return {
    consumer: {
      kind,
      id,
      workspace,
      user: lists.users[cell(uses.user, row)] ?? null,
      lastSeen: timeAt(uses, row),
    },
    certainty: isSure && uses.isSure[row] === 1 ? 'sure' : 'possible',
    place: { node: nodeKey(at), at, depth, variant: 'sure' },
    action: 'reads',
    target: target === NONE ? undefined : toNode(graph, target),
    areColumnsKnown: true,
  };
}

function copiesOf(graph: PackedGraph, node: number): OneOffCopy[] {
  const { copies } = graph;

  return range(cell(copies.starts, node), cell(copies.starts, node + 1)).map((row) => ({
    table: nameOf(graph, cell(copies.target, row)),
    from: nameOf(graph, node),
    written_at: isoTime(timeAt(copies, row)),
  }));
}

function toNode(graph: PackedGraph, node: number): LineageNode {
  const { kind, type } = traitsOf(graph, node);

  return { name: nameOf(graph, node), kind, type };
}

function nameOf({ lists }: PackedGraph, node: number): string {
  return lists.names[node] as string;
}

function traitsOf({ lists, nodes }: PackedGraph, node: number): NodeTraits {
  return lists.traits[cell(nodes.traits, node)] as NodeTraits;
}
