import type { z } from 'zod';
import { didYouMean } from '../text/suggest.js';
import { isUnimplemented } from './unimplemented-keys.js';

export type KeyPath = readonly PropertyKey[];

interface KeyMessage {
  path: KeyPath;
  text: string;
}

type Validation<Value> = { warnings: KeyMessage[] } & (
  | { ok: true; value: Value }
  | { ok: false; errors: KeyMessage[] }
);

const SHAPES = new Map([
  ['string', 'a single value'],
  ['array', 'a list, such as [a, b]'],
  ['object', 'keys and values, indented below it'],
  ['record', 'keys and values, indented below it'],
]);

/** Parses `data`. Unknown keys are removed with a warning. No message ever quotes a value. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
): Validation<z.output<Schema>> {
  const warnings: KeyMessage[] = [];

  for (;;) {
    const result = schema.safeParse(data, { error: explain });
    if (result.success) return { ok: true, value: result.data, warnings };

    const unknown = result.error.issues.filter((issue) => issue.code === 'unrecognized_keys');
    if (unknown.length === 0) {
      const errors = result.error.issues.map(({ path, message }) => ({ path, text: message }));

      return { ok: false, errors, warnings };
    }

    for (const { path, keys, message: knownKeys } of unknown) {
      for (const key of keys) {
        Reflect.deleteProperty(sectionAt(data, path), key);
        warnings.push({
          path: [...path, key],
          text: describeUnknownKey(path, key, knownKeys.split(' ')),
        });
      }
    }
  }
}

function describeUnknownKey(section: KeyPath, key: string, knownKeys: string[]): string {
  return isUnimplemented(key, section.at(-1))
    ? 'not implemented, and ignored.'
    : `unknown key, ignored.${didYouMean(key, knownKeys)}`;
}

function sectionAt(data: unknown, path: KeyPath): object {
  // Where a list of one may be written as just its item, the path has an index that the data lacks.
  return path.reduce<object>(
    (section, key) =>
      typeof key === 'number' && !Array.isArray(section) ? section : Reflect.get(section, key),
    data as object,
  );
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_value') return `must be one of: ${issue.values.join(', ')}.`;
  if (issue.code !== 'invalid_type') return undefined;

  const shape = SHAPES.get(issue.expected) ?? `a ${issue.expected}`;

  return issue.input === undefined ? `is required. Give it ${shape}.` : `must be ${shape}.`;
}
