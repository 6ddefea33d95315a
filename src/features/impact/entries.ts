import { z } from 'zod';
import { Certainty } from '../../model/consumers.js';
import { LineageNode } from '../../model/lineage.js';
import { ReportedConsumer } from '../consumers/consumer-report.js';

export const MOST_TABLES_NAMED = 3;

export const AffectedTable = z
  .object({
    table: z.string(),
    kind: LineageNode.shape.kind,
    table_type: z.string().nullable(),
    columns: z
      .array(z.string())
      .describe('Those whose values come from the change. With none, it is the whole table.'),
    depth: z.int(),
    owner: z.string().nullable(),
    certainty: Certainty,
    reason: z.string(),
  })
  .meta({ id: 'AffectedTable' });

export type AffectedTable = z.infer<typeof AffectedTable>;

/** A table that is not in the inventory may be gone, or may exist only while its job runs. */
export function certaintyOfEntry(kind: AffectedTable['kind'], ofEdge: Certainty): Certainty {
  return kind === 'missing' ? 'possible' : ofEdge;
}

export const AffectedConsumer = z
  .object({
    ...ReportedConsumer.shape,
    tables: z.array(z.string()).describe('The nearest few through which it is affected.'),
    certainty: Certainty,
    reason: z.string(),
  })
  .meta({ id: 'AffectedConsumer' });

export type AffectedConsumer = z.infer<typeof AffectedConsumer>;

export const OneOffCopy = z.object({
  table: z.string(),
  from: z.string(),
  written_at: z.string().nullable(),
});

export type OneOffCopy = z.infer<typeof OneOffCopy>;
