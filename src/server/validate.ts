import { z } from 'zod';
import { refusal } from './refusal.js';

const NO_FIELDS = z.object({});
const MOST_FAULTS = 5;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
};

/** Parses a request's path, query or body, and refuses it with a sentence for each fault. */
export function validate<Schema extends z.ZodObject>(
  schema: Schema | undefined,
  input: unknown,
): z.output<Schema> {
  const result = (schema ?? NO_FIELDS).safeParse(input, { error: explain });
  if (result.success) return result.data as z.output<Schema>;

  const faults = result.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'The body'} ${message}.`,
  );

  throw refusal(422, faults.slice(0, MOST_FAULTS).join(' '));
}

function explain(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return 'is required';

  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be one of: ${issue.values.join(', ')}`;
    case 'too_small':
      return issue.origin === 'string' ? 'must not be empty' : `must be at least ${issue.minimum}`;
    case 'too_big':
      return `must be at most ${issue.maximum}${issue.origin === 'string' ? ' characters long' : ''}`;
    default:
      return 'is not valid';
  }
}
