import { z } from 'zod';
import { Certainty } from '../../model/consumers.js';
import { type LineageNode, nodeKey } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import { byName, ReportedConsumer, toReportedConsumer } from '../consumers/consumer-report.js';
import { readConsumerNames } from '../consumers/names.js';
import { UseReader } from '../consumers/use-reader.js';
import { combineUses } from '../consumers/uses.js';
import { readsByConsumer } from './graph-nodes.js';
import type { TracedReader } from './trace.js';

/** A consumer at which the data's path ends, and the table that it reads. */
export const GraphReader = z
  .object({
    ...ReportedConsumer.shape,
    table: z.string(),
    table_key: z.string(),
    certainty: Certainty,
  })
  .meta({ id: 'Reader' });

export type GraphReader = z.infer<typeof GraphReader>;

export async function reportReaders(view: View, node: LineageNode): Promise<GraphReader[]> {
  const key = nodeKey(node);
  const use = (await new UseReader(view).read([key]))(key);

  return toGraphReaders(
    view,
    readsByConsumer(key, use).map((uses) => ({
      node,
      use: combineUses(uses),
      certainty: uses.some(({ isSure }) => isSure) ? 'sure' : 'possible',
    })),
  );
}

/** Only the first few are drawn, so sure readers come before possible ones, and people come last. */
export async function toGraphReaders(view: View, readers: TracedReader[]): Promise<GraphReader[]> {
  const names = await readConsumerNames(
    view,
    readers.map(({ use }) => use),
  );

  return readers
    .map(({ node, use, certainty }) => ({
      ...toReportedConsumer(use, names),
      table: node.name,
      table_key: nodeKey(node),
      certainty,
    }))
    .sort(
      (a, b) =>
        Number(a.certainty === 'possible') - Number(b.certainty === 'possible') ||
        Number(a.kind === 'user') - Number(b.kind === 'user') ||
        byName(a, b),
    );
}
