import { z } from 'zod';
import { messageOf } from '../model/errors.js';
import { compilePattern } from '../model/patterns.js';

// The YAML reader leaves every scalar as text, so flags and numbers are read from text here.

/** A mapping whose error for an unknown key lists the known ones, for `validate` to suggest. */
export function section<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape, z.core.$strict> {
  const knownKeys = Object.keys(shape).join(' ');

  return z.strictObject(shape, {
    error: (issue) => (issue.code === 'unrecognized_keys' ? knownKeys : undefined),
  });
}

type Entry<Type extends string, Keys extends z.ZodType> = z.ZodObject<
  { name: typeof optionalText; type: z.ZodLiteral<Type>; config: Keys },
  z.core.$strict
>;

type EntryOf<Definition> = Definition extends {
  type: infer Type extends string;
  keys: infer Keys extends z.ZodType;
}
  ? Entry<Type, Keys>
  : never;

/** An entry whose `type` names one of the definitions, and whose `config` has that one's keys. */
export function entryOf<Definition extends { type: string; keys: z.ZodType }>(
  definitions: Definition[],
  explainType: (entry: unknown) => string,
): z.ZodDiscriminatedUnion<[EntryOf<Definition>]> {
  const entries = definitions.map(({ type, keys }) =>
    section({ name: optionalText, type: z.literal(type), config: keys }),
  );

  return z.discriminatedUnion('type', entries as [EntryOf<Definition>], {
    error: (issue) => (issue.code === 'invalid_union' ? explainType(issue.input) : undefined),
  });
}

export const text = z.string().trim().min(1, 'is empty. Give it a value, or remove the key.');

/** Empty counts as not given, which is what `${NAME:-}` expands to. */
export const optionalText = z
  .string()
  .trim()
  .transform((value) => value || undefined)
  .optional();

export const webAddress = optionalText.refine(
  (url) => url === undefined || (/^https?:\/\//.test(url) && URL.canParse(url)),
  'must be an http:// or https:// address.',
);

export const flag = z.stringbool({ error: 'must be true or false.' });

export function inAnyCase<const Choice extends string>(
  choices: Choice[],
): z.ZodType<Choice, string> {
  return z.string().trim().toUpperCase().pipe(z.enum(choices));
}

export function numberBetween(lowest: number, highest: number): z.ZodType<number, string> {
  return numeric(z.number().min(lowest).max(highest), `a number from ${lowest} to ${highest}`);
}

export function wholeNumberBetween(lowest: number, highest: number): z.ZodType<number, string> {
  return numeric(z.int().min(lowest).max(highest), `a whole number from ${lowest} to ${highest}`);
}

function numeric(range: z.ZodType<number>, expected: string): z.ZodType<number, string> {
  const error = `must be ${expected}.`;

  return z
    .string({ error })
    .refine((written) => written.trim() !== '' && range.safeParse(Number(written)).success, {
      error,
    })
    .transform(Number);
}

export const percentage = numberBetween(0, 100);

export const pattern = z.string().superRefine((written, context) => {
  try {
    compilePattern(written, true);
  } catch (error) {
    const fault = messageOf(error).split(': ').at(-1);

    context.addIssue(
      `is not a valid regular expression (${fault}). Write ".*" for "anything", and put "\\" before punctuation.`,
    );
  }
});

export const allowDeny = section({
  allow: z.array(pattern).default(['.*']),
  deny: z.array(pattern).default([]),
  ignoreCase: flag.default(true),
}).prefault({});
