import { z } from 'zod';
import { LOWEST_THRESHOLD } from '../src/model/duplicates.js';
import type { SinkResult } from '../src/model/publishing.js';
import type { Outcome, StepName } from '../src/model/run.js';

const expect = z.strictObject({ storeId: z.string(), configHash: z.string().optional() });
const trueOrFalse = z.boolean('must be true or false').optional();

/** People type this into the Temporal UI, so every field is optional and a stray one is refused. */
export const harvestInput = z
  .strictObject(
    {
      sources: z
        .array(z.string('must be text'), 'must be a list of source names')
        .min(1, 'must name a source')
        .max(1000)
        .optional(),
      resume: trueOrFalse,
      fresh: trueOrFalse,
      acceptRemovals: trueOrFalse,
      expect: expect.optional(),
    },
    {
      error: (issue) =>
        issue.code === 'invalid_type' ? 'The input must be a JSON object' : undefined,
    },
  )
  .refine(({ resume, fresh }) => !(resume && fresh), 'resume and fresh cannot both be true');

export const HARVEST_INPUT_HELP =
  'Give no input, {}, or any of {"sources": ["name"], "resume": true, "fresh": true, "acceptRemovals": true}.';

export const forgetInput = z.strictObject({
  source: z.string('must be the name of a source').min(1),
});

export const FORGET_INPUT_HELP = 'Give {"source": "name"}.';

export const detectInput = z.strictObject({
  threshold: z.number('must be a number').min(LOWEST_THRESHOLD).max(1).optional(),
  expect: expect.optional(),
});

export const DETECT_INPUT_HELP = `Give no input, or {"threshold": 0.6} with a number from ${LOWEST_THRESHOLD} to 1.`;

export const publishInput = z.strictObject({
  sinks: z
    .array(z.string('must be text'), 'must be a list of sink names')
    .min(1, 'must name a sink')
    .max(100)
    .optional(),
  full: trueOrFalse,
  expect: expect.optional(),
});

export const PUBLISH_INPUT_HELP = 'Give no input, {}, or any of {"sinks": ["name"], "full": true}.';

export const verifyInput = z.strictObject({
  tables: z
    .array(z.string('must be text'), 'must be a list of table names')
    .min(1, 'must name a table')
    .max(1000)
    .optional(),
  budget: z.number('must be a number of bytes').min(0).optional(),
  expect: expect.optional(),
});

export const VERIFY_INPUT_HELP =
  'Give no input, {}, or any of {"tables": ["catalog.schema.table"], "budget": 500000000000}.';

export interface PublishResult {
  run: number;
  status: 'complete' | 'partial';
  sinks: SinkResult[];
}

export type PublishInput = z.input<typeof publishInput>;
export type VerifyInput = z.input<typeof verifyInput>;
export type DetectInput = z.input<typeof detectInput>;
export type HarvestInput = z.input<typeof harvestInput>;

export interface ShardProgress {
  source: string;
  done: number;
  total: number;
}

/** The answer to the `progress` query. */
export interface Progress {
  status: 'starting' | 'running' | Outcome;
  run: number | null;
  resumed: boolean;
  step: StepName | 'commit' | 'publish' | null;
  /** What this workflow had to read of each source: catalogs, or batches of Glue databases. */
  shards: ShardProgress[];
}

export const PROGRESS_QUERY = 'progress';

/** A partial run ends its workflow with a failure of this type, whose first detail is the result. */
export const PARTIAL_RUN = 'PartialRun';

/** A workflow whose run stands, but has not reached every sink, ends with a failure of this type. */
export const SINK_FAILED = 'SinkFailed';

export const BAD_INPUT = 'BadInput';

/** Shards have a queue of their own, from which a worker takes only as many as it can work on. */
export function shardQueueOf(taskQueue: string): string {
  return `${taskQueue}.shards`;
}
