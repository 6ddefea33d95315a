import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { consumerKey, isNamed } from '../../model/consumers.js';
import { LineageNode, nodeKey } from '../../model/lineage.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { type PlacedUse, type TableUse, UseReader } from '../consumers/use-reader.js';
import { countEdges } from './store/edges.js';

export const GraphNode = LineageNode.extend({
  key: z.string().describe('The same for every spelling of its name.'),
  upstream_count: z.int(),
  downstream_count: z.int(),
  reader_count: z.int().describe('Those who read it by this name, and write nothing from it.'),
  last_write: z.string().nullable(),
}).meta({ id: 'Node' });

export type GraphNode = z.infer<typeof GraphNode>;

/** Reads the counts and last writes of many nodes at once. The result adds them to any one node. */
export async function describeNodes(
  view: View,
  nodes: LineageNode[],
): Promise<(node: LineageNode) => GraphNode> {
  const keys = [...new Set(nodes.map(nodeKey))];
  const upstream = await countEdges(view, keys, 'upstream');
  const downstream = await countEdges(view, keys, 'downstream');
  const tableUse = await new UseReader(view).read(keys);

  // A hub is at one end of thousands of edges, so its readers are counted only once.
  const readerCounts = new Map(
    keys.map((key) => [key, readsByConsumer(key, tableUse(key)).length]),
  );

  return (node) => {
    const key = nodeKey(node);

    return {
      ...node,
      key,
      upstream_count: upstream.get(key) ?? 0,
      downstream_count: downstream.get(key) ?? 0,
      reader_count: readerCounts.get(key) ?? 0,
      last_write: isoTime(tableUse(key).lastWrite),
    };
  };
}

/** A read through a view is drawn at the view, and one that feeds a table is drawn as that edge. */
export function readsByConsumer(key: string, { reads }: TableUse): PlacedUse[][] {
  const own = reads.filter((use) => use.node === key && use.role === 'read' && isNamed(use));

  return [...groupBy(own, consumerKey).values()];
}
