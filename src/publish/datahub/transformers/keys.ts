// The keys that several of DataHub's transformers share.

import { uniq } from 'es-toolkit/array';
import { z } from 'zod';
import { flag, inAnyCase, pattern, section, text } from '../../../config/fields.js';
import { compilePattern } from '../../../model/patterns.js';

/** The values that a recipe gives to an entity's URN, or to a field's path. */
export interface Values {
  of(subject: string): string[];
  all: string[];
}

export const MERGE_KEYS = {
  replace_existing: flag.default(false),
  semantics: inAnyCase(['OVERWRITE', 'PATCH']).default('OVERWRITE'),
};

export function urnOf(...types: string[]): z.ZodString {
  const prefixes = types.map((type) => `urn:li:${type}:`);

  return text.refine(
    (urn) => prefixes.some((prefix) => urn.startsWith(prefix)),
    `must be a whole URN, which starts with ${prefixes.join(' or ')}`,
  );
}

/** The same values for every subject. */
export function listOf(value: z.ZodString): z.ZodType<Values> {
  return z.array(value).transform((all) => ({ of: () => all, all }));
}

/** Regular expressions, in order, each with its values. They are case-sensitive. */
export function rulesOf(value: z.ZodString): z.ZodType<Values> {
  return section({
    rules: z.record(pattern, z.array(value)).default({}),
    first_match_only: flag.default(true),
  })
    .prefault({})
    .transform(({ rules, first_match_only }) => {
      const compiled = Object.entries(rules).map(([written, values]) => ({
        expression: compilePattern(written, false),
        values,
      }));

      const of = (subject: string): string[] => {
        const matching = compiled.filter(({ expression }) => expression.test(subject));

        return uniq(
          matching.slice(0, first_match_only ? 1 : undefined).flatMap(({ values }) => values),
        );
      };

      return { of, all: Object.values(rules).flat() };
    });
}
