import { z } from 'zod';

const PublishCounts = z.object({
  sent: z.int(),
  unchanged: z.int().describe('The server already had these records as they are.'),
  retracted: z.int(),
  refused: z.int().describe('Each is tried again next time.'),
});

export type PublishCounts = z.infer<typeof PublishCounts>;

export const NOTHING_PUBLISHED: PublishCounts = { sent: 0, unchanged: 0, retracted: 0, refused: 0 };

/** What a sink's workflow returns. The store has its warnings. */
export const SinkResult = PublishCounts.extend({
  sink: z.string(),
  status: z.enum(['running', 'complete', 'failed']),
  error: z.string().nullable(),
});

export type SinkResult = z.infer<typeof SinkResult>;
export type PublishStatus = SinkResult['status'];
