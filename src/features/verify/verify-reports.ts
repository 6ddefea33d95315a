import { z } from 'zod';
import { RowCheck } from './row-checks.js';

const EstimatedPair = z.object({
  table: z.string(),
  keeper: z.string(),
  bytes: z
    .number()
    .nullable()
    .describe('The size of both tables together. Null if that of either is unknown.'),
  action: z.enum(['compare', 'over budget', 'cannot compare']),
  reason: z.string().nullable().describe('Why it cannot be compared.'),
});

export type EstimatedPair = z.infer<typeof EstimatedPair>;

export const VerifyEstimate = z
  .object({
    pairs: z.array(EstimatedPair),
    to_compare: z.int().describe('How many pairs would be compared.'),
    bytes: z.number().describe('The most that they would scan, in the tables of known size.'),
    unknown_sizes: z.int().describe('How many of them have a table of unknown size.'),
    over_budget: z.int().describe('How many pairs the budget leaves for another time.'),
    budget: z.number().describe('In bytes.'),
    problem: z.string().nullable().describe('Why no verification can run, and the cure.'),
  })
  .meta({ id: 'VerifyEstimate' });

export type VerifyEstimate = z.infer<typeof VerifyEstimate>;

export const VerifyStatus = z
  .object({
    is_running: z.boolean(),
    done: z.int(),
    total: z.int().describe('0 while it is starting, and if none has ever run.'),
    over_budget: z.int().describe('How many more pairs the budget left for another time.'),
    error: z.string().nullable().describe('Why it stopped before the end.'),
    results: z.array(RowCheck),
  })
  .meta({ id: 'VerifyStatus' });

export type VerifyStatus = z.infer<typeof VerifyStatus>;

export const VerifyRequest = z.object({
  tables: z
    .array(z.string().min(1))
    .min(1)
    .max(1000)
    .optional()
    .describe('By default, the entries of the plan that have no valid result.'),
  budget: z.coerce.number().positive().optional().describe('In bytes. By default, 100 GiB.'),
});

export type VerifyRequest = z.infer<typeof VerifyRequest>;
