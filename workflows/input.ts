import { ApplicationFailure } from '@temporalio/workflow';
import type { z } from 'zod';
import { truncate } from '../src/text/phrases.js';
import { BAD_INPUT } from './contracts.js';

/** A throwing `parse` would fail only the workflow task, which Temporal retries for ever. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  help: string,
): z.output<Schema> {
  const parsed = schema.safeParse(input ?? {});
  if (parsed.success) return parsed.data;

  const faults = parsed.error.issues.map((issue) =>
    issue.code === 'unrecognized_keys'
      ? `There is no field ${issue.keys.join(' or ')}.`
      : `${[issue.path.join('.'), issue.message].join(' ').trim()}.`,
  );

  throw ApplicationFailure.nonRetryable(
    `Bad input: ${truncate(faults.join(' '), 500)} ${help}`,
    BAD_INPUT,
  );
}
