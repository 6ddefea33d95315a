import { intersection } from 'es-toolkit/array';
import { z } from 'zod';
import { nodeKey } from '../../../model/lineage.js';
import type { View } from '../../../store/schema.js';
import { compareText, sortedUnique } from '../../../text/phrases.js';
import { UseReader } from '../../consumers/use-reader.js';
import { shortestPath } from '../../lineage/shortest-path.js';
import { type Direction, edgesAround, type StoredEdge } from '../../lineage/store/edges.js';
import { followTables, walkLineage } from '../../lineage/walk.js';

const MOST_ANCESTORS = 200;

/** The search for a table's ancestors takes no further hop once it has found this many. */
const ENOUGH_ANCESTORS = 500;

const FlowDirection = z.enum(['a_to_b', 'b_to_a']);

const DirectFlow = z.object({
  direction: FlowDirection,
  source: z.string(),
  target: z.string(),
  entity_types: z.array(z.string()),
  jobs: z.array(z.string()),
  sql: z.string().nullable(),
});

const ColumnMapping = z.object({
  source_table: z.string(),
  source_col: z.string(),
  target_table: z.string(),
  target_col: z.string(),
});

/** How two tables are related by lineage. */
export const LineageComparison = z.object({
  has_lineage: z.boolean(),
  direct_flow: DirectFlow.nullable(),
  indirect_flow: z
    .object({ direction: FlowDirection, path: z.array(z.string()) })
    .nullable()
    .describe('Set if one feeds the other only through other tables.'),
  feed_each_other: z.boolean().describe('Data also flows against the direction that is given.'),
  shared_upstream: z.array(z.string()),
  shared_downstream: z.array(z.string()),
  upstream_a: z.array(z.string()),
  upstream_b: z.array(z.string()),
  downstream_a: z.array(z.string()),
  downstream_b: z.array(z.string()),
  consumer_counts: z.object({ a: z.int(), b: z.int() }),
  column_mappings: z.array(ColumnMapping).describe('Between the two, and from shared upstreams.'),
  shared_ancestors: z
    .array(z.object({ name: z.string(), depth_a: z.int(), depth_b: z.int() }))
    .describe(`Among the nearest ${ENOUGH_ANCESTORS} or so ancestors of each.`),
});

export type LineageComparison = z.infer<typeof LineageComparison>;

/** The distance to each ancestor of a table. */
type Ancestry = Map<string, number>;

/** The edges along which data reaches a table, or leaves it. */
export async function flowsAround(
  view: View,
  key: string,
  direction: Direction,
): Promise<StoredEdge[]> {
  return (await edgesAround(view, [key], direction)).filter(({ kind }) => kind !== 'LOCATION');
}

/** No data flows between two names for the same data, although an edge may join them. */
export async function compareLineage(
  view: View,
  a: string,
  b: string,
  areSameData: boolean,
): Promise<LineageComparison> {
  const intoA = await flowsAround(view, a, 'upstream');
  const intoB = await flowsAround(view, b, 'upstream');
  const fromA = await flowsAround(view, a, 'downstream');
  const fromB = await flowsAround(view, b, 'downstream');
  const [aboveA, aboveB] = [await ancestry(view, a), await ancestry(view, b)];
  const useOf = await new UseReader(view).read([a, b]);

  const [upstream_a, upstream_b] = [namesAt('source', intoA), namesAt('source', intoB)];
  const [downstream_a, downstream_b] = [namesAt('target', fromA), namesAt('target', fromB)];
  const sharedUpstream = intersection(upstream_a, upstream_b);

  const between = areSameData
    ? []
    : [
        ...intoB.filter(({ source }) => nodeKey(source) === a),
        ...intoA.filter(({ source }) => nodeKey(source) === b),
      ];

  const [direct] = between;
  const [aToB, bToA] = areSameData
    ? []
    : [await shortestPath(view, a, b), await shortestPath(view, b, a)];

  const isShared = new Set(sharedUpstream);
  const mapped = new Set([
    ...between,
    ...[...intoA, ...intoB].filter(({ source }) => isShared.has(source.name)),
  ]);

  return {
    has_lineage: [intoA, intoB, fromA, fromB].some((edges) => edges.length > 0),
    direct_flow: direct ? toDirectFlow(direct, a) : null,
    indirect_flow: direct ? null : indirectFlow(aToB, bToA),
    feed_each_other: aToB !== undefined && bToA !== undefined,
    shared_upstream: sharedUpstream,
    shared_downstream: intersection(downstream_a, downstream_b),
    upstream_a,
    upstream_b,
    downstream_a,
    downstream_b,
    consumer_counts: { a: useOf(a).consumers, b: useOf(b).consumers },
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
  const ancestors: Ancestry = new Map();

  for await (const { depth, arrivals } of walkLineage(
    [{ node: key }],
    followTables(view, 'upstream'),
  )) {
    for (const { node } of arrivals) ancestors.set(node, depth);
    if (ancestors.size >= ENOUGH_ANCESTORS) break;
  }

  return ancestors;
}

function sharedAncestors(ofA: Ancestry, ofB: Ancestry): LineageComparison['shared_ancestors'] {
  return [...ofA]
    .flatMap(([name, depth_a]) => {
      const depth_b = ofB.get(name);

      return depth_b ? { name, depth_a, depth_b } : [];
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

function indirectFlow(
  aToB: string[] | undefined,
  bToA: string[] | undefined,
): LineageComparison['indirect_flow'] {
  if (aToB) return { direction: 'a_to_b', path: aToB };

  return bToA ? { direction: 'b_to_a', path: bToA } : null;
}

function namesAt(end: 'source' | 'target', edges: StoredEdge[]): string[] {
  return sortedUnique(edges.map((edge) => edge[end].name));
}
