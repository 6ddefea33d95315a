import { nodeKey } from '../../../model/lineage.js';
import type { View } from '../../../store/schema.js';
import { compareText, sortedUnique } from '../../../text/phrases.js';
import { readActivity } from '../../lineage/store/activity.js';
import { edgesAround, linksAround, type StoredEdge } from '../../lineage/store/edges.js';

/** The public JSON of how two tables are related by lineage. */
export interface LineageComparison {
  has_lineage: boolean;
  direct_flow: {
    direction: Direction;
    source: string;
    target: string;
    entity_types: string[];
    jobs: string[];
    sql: string | null;
  } | null;
  /** Where one feeds the other only by way of others: every table on the way, in order. */
  indirect_flow: { direction: Direction; path: string[] } | null;
  shared_upstream: string[];
  shared_downstream: string[];
  upstream_a: string[];
  upstream_b: string[];
  downstream_a: string[];
  downstream_b: string[];
  consumer_counts: { a: number; b: number };
  /** From one to the other, and into each from the upstreams that they share. */
  column_mappings: {
    source_table: string;
    source_col: string;
    target_table: string;
    target_col: string;
  }[];
  shared_ancestors: { name: string; depth_a: number; depth_b: number }[];
}

type Direction = 'a_to_b' | 'b_to_a';

/** Each ancestor, with the way from it down to the table. */
type Ancestry = Map<string, string[]>;

const MOST_HOPS = 5;
const MOST_ANCESTORS = 200;

/** The edges along which data reaches a table, or leaves it. */
export async function flowsAround(
  view: View,
  key: string,
  direction: 'upstream' | 'downstream',
): Promise<StoredEdge[]> {
  return (await edgesAround(view, [key], direction)).filter(({ kind }) => kind !== 'LOCATION');
}

export async function compareLineage(view: View, a: string, b: string): Promise<LineageComparison> {
  const [intoA, intoB] = [
    await flowsAround(view, a, 'upstream'),
    await flowsAround(view, b, 'upstream'),
  ];
  const [fromA, fromB] = [
    await flowsAround(view, a, 'downstream'),
    await flowsAround(view, b, 'downstream'),
  ];
  const [aboveA, aboveB] = [await ancestry(view, a), await ancestry(view, b)];
  const activity = await readActivity(view, [a, b]);

  const [upstream_a = [], upstream_b = []] = [intoA, intoB].map((edges) =>
    namesAt('source', edges),
  );
  const [downstream_a = [], downstream_b = []] = [fromA, fromB].map((edges) =>
    namesAt('target', edges),
  );
  const sharedUpstream = inBoth(upstream_a, upstream_b);

  const between = [
    ...intoB.filter(({ source }) => nodeKey(source) === a),
    ...intoA.filter(({ source }) => nodeKey(source) === b),
  ];

  const isShared = new Set(sharedUpstream);
  const mapped = new Set([
    ...between,
    ...[...intoA, ...intoB].filter(({ source }) => isShared.has(source.name)),
  ]);

  return {
    has_lineage: [intoA, intoB, fromA, fromB].some((edges) => edges.length > 0),
    direct_flow: between[0] ? toDirectFlow(between[0], a) : null,
    indirect_flow: between[0] ? null : indirectFlow(aboveB.get(a), aboveA.get(b)),
    shared_upstream: sharedUpstream,
    shared_downstream: inBoth(downstream_a, downstream_b),
    upstream_a,
    upstream_b,
    downstream_a,
    downstream_b,
    consumer_counts: { a: activity.get(a)?.consumers ?? 0, b: activity.get(b)?.consumers ?? 0 },
    column_mappings: [...mapped].flatMap(({ source, target, columns }) =>
      columns.map((pair) => ({
        source_table: source.name,
        source_col: pair.source,
        target_table: target.name,
        target_col: pair.target,
      })),
    ),
    shared_ancestors: sharedAncestors(aboveA, aboveB),
  };
}

async function ancestry(view: View, key: string): Promise<Ancestry> {
  const paths: Ancestry = new Map([[key, [key]]]);
  let frontier = [key];

  for (let hop = 0; hop < MOST_HOPS && frontier.length > 0; hop += 1) {
    const links = await linksAround(view, frontier.slice(0, MOST_ANCESTORS), 'upstream');
    frontier = [];

    for (const { from, to } of links.sort((x, y) => compareText(x.from + x.to, y.from + y.to))) {
      if (paths.has(from)) continue;

      paths.set(from, [from, ...(paths.get(to) ?? [])]);
      frontier.push(from);
    }
  }

  paths.delete(key);

  return paths;
}

function sharedAncestors(ofA: Ancestry, ofB: Ancestry): LineageComparison['shared_ancestors'] {
  return [...ofA]
    .flatMap(([name, toA]) => {
      const toB = ofB.get(name);

      return toB ? { name, depth_a: toA.length - 1, depth_b: toB.length - 1 } : [];
    })
    .sort((x, y) => x.depth_a + x.depth_b - y.depth_a - y.depth_b || compareText(x.name, y.name))
    .slice(0, MOST_ANCESTORS);
}

function toDirectFlow(edge: StoredEdge, a: string): LineageComparison['direct_flow'] {
  return {
    direction: nodeKey(edge.source) === a ? 'a_to_b' : 'b_to_a',
    source: edge.source.name,
    target: edge.target.name,
    entity_types:
      edge.kind === 'VIEW' ? sortedUnique([...edge.entityTypes, 'VIEW']) : edge.entityTypes,
    jobs: edge.jobs ?? [],
    sql: edge.sql,
  };
}

function indirectFlow(aToB?: string[], bToA?: string[]): LineageComparison['indirect_flow'] {
  if (aToB) return { direction: 'a_to_b', path: aToB };

  return bToA ? { direction: 'b_to_a', path: bToA } : null;
}

function namesAt(end: 'source' | 'target', edges: StoredEdge[]): string[] {
  return sortedUnique(edges.map((edge) => edge[end].name));
}

function inBoth(some: string[], others: string[]): string[] {
  const isAmongOthers = new Set(others);

  return some.filter((name) => isAmongOthers.has(name));
}
