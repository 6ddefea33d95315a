// Whole graphs of tables in one answer, for programs.
import { uniq } from 'es-toolkit/array';
import { z } from 'zod';
import { nodeKey } from '../../model/lineage.js';
import { parseTableName } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { UseReader } from '../consumers/use-reader.js';
import { parseSchemaName } from '../duplicates/naming/schema-name.js';
import { type Direction, edgesAround } from './store/edges.js';
import { followTables, walkLineage } from './walk.js';

const TableNode = z.object({
  id: z.string(),
  label: z.string(),
  tier: z.enum(['gold', 'silver', 'bronze', 'copper', 'unknown']),
  is_target: z.boolean(),
  is_shared_ancestor: z.boolean(),
  consumers: z.int(),
});

const Graph = z.object({
  nodes: z.array(TableNode),
  edges: z.array(
    z.object({ source: z.string(), target: z.string(), entity_types: z.array(z.string()) }),
  ),
});

const Depth = z.int().nullable();

export const TableGraph = Graph.extend({
  nodes: z.array(TableNode.extend({ depth_upstream: Depth, depth_downstream: Depth })),
});

export const AncestorGraph = Graph.extend({
  nodes: z.array(TableNode.extend({ depth_from_a: Depth, depth_from_b: Depth })),
});

/** Maps each table to its distance from the start, in hops. */
type Depths = Map<string, number>;

const MOST_NEIGHBOURS = 150;
const ANCESTOR_LIMITS = { depth: 5, nodes: 100 };

export async function reportTableGraph(
  view: View,
  key: string,
  depth: number,
): Promise<z.infer<typeof TableGraph>> {
  const limits = { depth, nodes: MOST_NEIGHBOURS };
  const above = await depthsFrom(view, key, 'upstream', limits);
  const below = await depthsFrom(view, key, 'downstream', limits);
  const { nodes, edges } = await graphOf(view, nearest([above, below], limits.nodes), [key]);

  return {
    nodes: nodes.map((node) => ({
      ...node,
      depth_upstream: above.get(node.id) ?? null,
      depth_downstream: below.get(node.id) ?? null,
    })),
    edges,
  };
}

export async function reportAncestorGraph(
  view: View,
  a: string,
  b: string,
): Promise<z.infer<typeof AncestorGraph>> {
  const ofA = await depthsFrom(view, a, 'upstream', ANCESTOR_LIMITS);
  const ofB = await depthsFrom(view, b, 'upstream', ANCESTOR_LIMITS);
  const { nodes, edges } = await graphOf(view, nearest([ofA, ofB], ANCESTOR_LIMITS.nodes), [a, b]);

  return {
    nodes: nodes.map((node) => ({
      ...node,
      is_shared_ancestor: !node.is_target && ofA.has(node.id) && ofB.has(node.id),
      depth_from_a: ofA.get(node.id) ?? null,
      depth_from_b: ofB.get(node.id) ?? null,
    })),
    edges,
  };
}

async function depthsFrom(
  view: View,
  start: string,
  direction: Direction,
  limits: { depth: number; nodes: number },
): Promise<Depths> {
  const depths = new Map([[start, 0]]);
  const hops = walkLineage([{ node: start }], followTables(view, direction), limits.depth);

  for await (const { depth, arrivals } of hops) {
    const keys = arrivals.map(({ node }) => node).sort();

    for (const key of keys.slice(0, limits.nodes - depths.size)) depths.set(key, depth);
    if (depths.size === limits.nodes) break;
  }

  return depths;
}

function nearest(sides: Depths[], most: number): string[] {
  const byDepth = sides.flatMap((side) => [...side]).sort(([, a], [, b]) => a - b);

  return uniq(byDepth.map(([key]) => key)).slice(0, most);
}

async function graphOf(
  view: View,
  keys: string[],
  targets: string[],
): Promise<z.infer<typeof Graph>> {
  const useOf = await new UseReader(view).read(keys);
  const isShown = new Set(keys);

  const edges = (await edgesAround(view, keys, 'upstream'))
    .map(({ source, target, entityTypes }) => ({
      source: nodeKey(source),
      target: nodeKey(target),
      entity_types: entityTypes,
    }))
    .filter(({ source }) => isShown.has(source));

  const nodes = keys.map((id) => {
    const name = parseTableName(id);
    const tier = name && (parseSchemaName(name).tier ?? /copper/.exec(name.catalog)?.[0]);

    return {
      id,
      label: name ? `${name.schema}.${name.table}` : id,
      tier: TableNode.shape.tier.catch('unknown').parse(tier),
      is_target: targets.includes(id),
      is_shared_ancestor: false,
      consumers: useOf(id).consumers,
    };
  });

  return { nodes, edges };
}
