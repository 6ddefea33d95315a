import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { nodeKey } from '../../model/lineage.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { compareText } from '../../text/phrases.js';
import { ReportedConsumer } from '../consumers/consumer-report.js';
import type { FoundConsumer } from '../consumers/find-consumers.js';
import { combineUses } from '../consumers/uses.js';
import { describeNodes, GraphNode } from './graph-nodes.js';

/** A consumer, and the tables that it names. */
export const ConsumerGraph = z.object({
  consumer: ReportedConsumer,
  tables: z.array(
    z.object({
      node: GraphNode,
      role: z
        .enum(['read', 'feed', 'write'])
        .describe('`feed` if it reads the table only to write another.'),
      last_seen: z.string(),
    }),
  ),
});

export type ConsumerGraph = z.infer<typeof ConsumerGraph>;

export async function reportConsumerGraph(
  view: View,
  { consumer, uses }: FoundConsumer,
): Promise<ConsumerGraph> {
  const direct = uses.flatMap(({ node, use }) =>
    use.role === 'indirect' ? [] : { ...use, role: use.role, node },
  );
  const describe = await describeNodes(
    view,
    direct.map(({ node }) => node),
  );

  const sides = groupBy(direct, ({ node, role }) => `${role === 'write'} ${nodeKey(node)}`);

  const tables = [...sides.values()].map((alike) => {
    const { node, role, lastSeen } = combineUses(alike);

    return {
      node: describe(node),
      role: alike.some((use) => use.role === 'read') ? 'read' : role,
      last_seen: isoTime(lastSeen),
    };
  });

  return { consumer, tables: tables.sort((a, b) => compareText(a.node.key, b.node.key)) };
}
