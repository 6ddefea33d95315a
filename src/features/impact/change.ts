import { z } from 'zod';
import { Certainty } from '../../model/consumers.js';

/** Something that is to be done to a table, and that can break what depends on it. */
export const Change = z
  .object({
    kind: z.enum(['drop', 'rename', 'retype', 'redefine']),
    table: z.string(),
    column: z.string().nullable().describe('Null for a change to the whole table.'),
    certainty: Certainty.describe('Whether it breaks all that uses it, as a drop does.'),
    description: z.string(),
    line: z.int().nullable().describe('Where a migration makes the change.'),
  })
  .meta({ id: 'Change' });

export type Change = z.infer<typeof Change>;
