import { z } from 'zod';
import { isNamed } from '../../model/consumers.js';
import { nameOfEnd } from '../../model/lineage.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { ReportedConsumer, toReportedConsumer } from '../consumers/consumer-report.js';
import { readConsumerNames } from '../consumers/names.js';
import { readOrigins } from './store.js';

/** The write that made a table. */
export const OriginReport = z
  .object({
    kind: z.enum(['clone', 'projection', 'transformation']).nullable().describe('Null if unknown.'),
    from: z.array(z.string()).describe('Tables and locations.'),
    by: ReportedConsumer.or(z.null()),
    user: z.string().nullable(),
    at: z.string(),
    is_shallow: z.boolean(),
    is_filtered: z.boolean().nullable().describe('Whether a projection left rows out.'),
  })
  .meta({ id: 'Origin' });

export type OriginReport = z.infer<typeof OriginReport>;

export async function reportOrigin(view: View, key: string): Promise<OriginReport | null> {
  const origin = (await readOrigins(view, [key])).get(key);
  if (origin === undefined) return null;

  const { kind, from, at, user, isShallow, isFiltered } = origin;
  const maker = { ...origin.by, user, lastSeen: at };
  const names = await readConsumerNames(view, [maker]);

  return {
    kind,
    from: from.map(nameOfEnd),
    by: isNamed(maker) ? toReportedConsumer(maker, names) : null,
    user: user && names.nameOfUser(user),
    at: isoTime(at),
    is_shallow: isShallow,
    is_filtered: isFiltered,
  };
}
