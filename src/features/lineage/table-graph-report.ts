import { z } from '@hono/zod-openapi';
import { nodeKey } from '../../model/lineage.js';
import { fullName, keyOf, parseTableName } from '../../model/names.js';
import type { ApiRoutes } from '../../server/api.js';
import {
  findTable,
  namesIn,
  SIX_PARTS,
  scanned,
  sixParts,
  THREE_PARTS,
  threeParts,
} from '../../server/routes/lookup.js';
import type { Services } from '../../server/services.js';
import { count, word, words, yes } from '../../server/shapes.js';
import type { View } from '../../store/schema.js';
import { readPlace } from '../duplicates/naming/place.js';
import { readActivity } from './store/activity.js';
import { type Direction, edgesAround, linksAround } from './store/edges.js';

const TABLE_GRAPH_NODES = 150;
const PAIR_GRAPH = { hops: 5, nodes: 100 };

const node = z.object({
  id: word,
  label: word,
  tier: z.enum(['gold', 'silver', 'bronze', 'copper', 'unknown']),
  is_target: yes,
  is_shared_ancestor: yes,
  consumers: count,
});

const edge = z.object({ source: word, target: word, entity_types: words });
const depth = count.nullable();

type Graph = { nodes: z.output<typeof node>[]; edges: z.output<typeof edge>[] };

/** Graphs of tables in one answer, for programs. The app grows its own, hop by hop. */
export function addGraphRoutes(api: ApiRoutes, services: Services): void {
  api.add(
    'get',
    `/catalog/table-lineage/${THREE_PARTS}`,
    {
      summary: 'The tables around one',
      params: threeParts,
      query: z.object({ depth: z.coerce.number().int().min(1).max(8).default(3) }),
      answer: z.object({
        nodes: z.array(node.extend({ depth_upstream: depth, depth_downstream: depth })),
        edges: z.array(edge),
      }),
    },
    async ({ params, query }) => {
      const snapshot = await scanned(services);
      const key = keyOf((await findTable(snapshot, fullName(params))).name);

      const above = await depths(snapshot.view, key, 'upstream', query.depth, TABLE_GRAPH_NODES);
      const below = await depths(snapshot.view, key, 'downstream', query.depth, TABLE_GRAPH_NODES);
      const { nodes, edges } = await graphOf(
        snapshot.view,
        nearest([above, below], TABLE_GRAPH_NODES),
        [key],
      );

      return {
        nodes: nodes.map((each) => ({
          ...each,
          depth_upstream: above.get(each.id) ?? null,
          depth_downstream: below.get(each.id) ?? null,
        })),
        edges,
      };
    },
  );

  api.add(
    'get',
    `/compare/lineage-graph/${SIX_PARTS}`,
    {
      summary: 'The ancestors of two tables',
      params: sixParts,
      answer: z.object({
        nodes: z.array(node.extend({ depth_from_a: depth, depth_from_b: depth })),
        edges: z.array(edge),
      }),
    },
    async ({ params }) => {
      const snapshot = await scanned(services);
      const [nameA, nameB] = namesIn(params);
      const [a, b] = [
        keyOf((await findTable(snapshot, nameA)).name),
        keyOf((await findTable(snapshot, nameB)).name),
      ];

      const ofA = await depths(snapshot.view, a, 'upstream', PAIR_GRAPH.hops, PAIR_GRAPH.nodes);
      const ofB = await depths(snapshot.view, b, 'upstream', PAIR_GRAPH.hops, PAIR_GRAPH.nodes);
      const { nodes, edges } = await graphOf(snapshot.view, nearest([ofA, ofB], PAIR_GRAPH.nodes), [
        a,
        b,
      ]);

      return {
        nodes: nodes.map((each) => ({
          ...each,
          is_shared_ancestor: !each.is_target && ofA.has(each.id) && ofB.has(each.id),
          depth_from_a: ofA.get(each.id) ?? null,
          depth_from_b: ofB.get(each.id) ?? null,
        })),
        edges,
      };
    },
  );
}

/** How many hops away each table is. The start is at 0. */
async function depths(
  view: View,
  start: string,
  direction: Direction,
  hops: number,
  most: number,
): Promise<Map<string, number>> {
  const found = new Map([[start, 0]]);
  let frontier = [start];

  for (let hop = 1; hop <= hops && frontier.length > 0; hop += 1) {
    const links = await linksAround(view, frontier, direction);
    const reached = new Set(links.map(({ from, to }) => (direction === 'upstream' ? from : to)));

    frontier = [...reached]
      .filter((key) => !found.has(key))
      .sort()
      .slice(0, most - found.size);
    for (const key of frontier) found.set(key, hop);
  }

  return found;
}

function nearest(sides: Map<string, number>[], most: number): string[] {
  const byDepth = sides.flatMap((side) => [...side]).sort(([, a], [, b]) => a - b);

  return [...new Set(byDepth.map(([key]) => key))].slice(0, most);
}

async function graphOf(view: View, keys: string[], targets: string[]): Promise<Graph> {
  const activity = await readActivity(view, keys);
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
    const tier = name && (readPlace(name).tier ?? /copper/.exec(name.catalog)?.[0]);

    return {
      id,
      label: name ? `${name.schema}.${name.table}` : id,
      tier: node.shape.tier.catch('unknown').parse(tier),
      is_target: targets.includes(id),
      is_shared_ancestor: false,
      consumers: activity.get(id)?.consumers ?? 0,
    };
  });

  return { nodes, edges };
}
