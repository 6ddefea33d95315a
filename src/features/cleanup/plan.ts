// The shape of the clean-up plan.

import { z } from 'zod';
import { Hold, RedundantCopy } from '../../model/duplicates.js';
import { DeadEnds } from '../costs/dead-ends-report.js';
import { Decision } from '../decisions/decisions-report.js';
import { UsageVisibility } from '../usage/usage-visibility.js';
import { RowCheck } from '../verify/row-checks.js';

export const Verdict = z
  .enum(['no use seen', 'in use', 'held', 'unknown'])
  .describe('There is no "safe", because a read may leave no record.');

export type Verdict = z.infer<typeof Verdict>;

export const CleanupItem = z
  .object({
    ...RedundantCopy.shape,
    group_id: z.int(),
    verdict: Verdict,
    why: z.string(),
    holds: z.array(Hold),
    table_type: z.string(),
    owner: z.string().nullable(),
    bytes: z.number().nullable().describe('Null if its size is unknown.'),
    freed_bytes: z
      .number()
      .nullable()
      .describe('Dropping an external table or a shallow clone frees none.'),
    monthly_cost: z.number().nullable().describe('Of the freed bytes, in dollars at list price.'),
    decision: Decision.or(z.null()),
    row_check: RowCheck.or(z.null()).describe('Null if there is none, or it has lapsed.'),
    readers: z.array(z.string()).describe('The users who were seen to read it.'),
    consumers: z.int(),
    downstream: z.array(z.string()).describe('What it feeds, apart from one-off copies of it.'),
    last_use: z.string().nullable(),
    can_read: z.array(z.string()).describe('The principals that are allowed to read it.'),
    access_is_complete: z.boolean(),
    shares_storage_with: z.array(z.string()).describe('Deleting its files would break these.'),
  })
  .meta({ id: 'CleanupItem' });

export type CleanupItem = z.infer<typeof CleanupItem>;

export const Total = z
  .object({
    tables: z.int(),
    freed_bytes: z.number(),
    monthly_cost: z.number(),
    unknown_sizes: z.int().describe('How many of the tables are in neither sum.'),
  })
  .meta({ id: 'Total' });

export type Total = z.infer<typeof Total>;

export const CleanupPlan = z.object({
  copies: z.array(CleanupItem).describe('Dearest first.'),
  totals: z.record(Verdict, Total),
  saved: Total.extend({
    decisions: z.array(Decision).describe('Those whose tables have gone.'),
  }),
  price_per_tib_month: z.number().describe('A list price, in dollars.'),
  dead_ends: DeadEnds,
  sources: z.array(UsageVisibility),
});

export type CleanupPlan = z.infer<typeof CleanupPlan>;
