import { parseDocument } from 'yaml';
import { z } from 'zod';

const MOST_KILOBYTES = 512;
const MOST_ALIASES = 100;
const DEEPEST_JOINS = 20;

/** A member of the wrong type is ignored, and the rest of the spec is still read. */
const scalar = z
  .union([z.string(), z.number(), z.boolean()])
  .transform(String)
  .optional()
  .catch(undefined);
const mapping = z.record(z.string(), z.unknown());

const field = z.object({
  name: scalar,
  expr: scalar,
  comment: scalar,
  description: scalar,
  display_name: scalar,
  synonyms: z.unknown().optional(),
  format: mapping.optional().catch(undefined),
  window: listOf(mapping),
});

const spec = z.object({
  source: scalar,
  comment: scalar,
  filter: scalar,
  parameters: listOf(z.object({ name: z.string() })),
  joins: z.unknown().optional(),
  dimensions: listOf(field),
  fields: listOf(field),
  measures: listOf(field),
  materialization: z.union([z.string(), mapping]).optional().catch(undefined),
});

const joins = listOf(
  z.object({
    name: scalar,
    source: scalar,
    on: scalar,
    using: listOf(z.string()),
    joins: z.unknown().optional(),
  }),
);

export type FieldSpec = z.output<typeof field>;
export type Spec = z.output<typeof spec> & { version: string | undefined };

export interface JoinSpec {
  name?: string | undefined;
  source?: string | undefined;
  on?: string | undefined;
  using?: string[];
  joins: JoinSpec[];
}

/** The problem never quotes the text, which can hold literals. */
export function parseSpec(yaml: string): { spec: Spec } | { problem: string } {
  if (yaml.length > MOST_KILOBYTES * 1024) return { problem: `is over ${MOST_KILOBYTES} KB` };

  try {
    const document = parseDocument(yaml, { version: '1.2', uniqueKeys: false, logLevel: 'silent' });

    const [error] = document.errors;
    if (error) return { problem: `is not valid, at line ${error.linePos?.[0].line ?? 1}` };

    // A round trip through JSON refuses an alias that contains itself.
    const parsed = spec.safeParse(
      JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: MOST_ALIASES }))),
    );
    if (!parsed.success) return { problem: 'is not a mapping' };

    // As a number, 1.0 would lose its zero.
    const version = z.object({ source: z.string() }).safeParse(document.get('version', true))
      .data?.source;

    return { spec: { ...parsed.data, version } };
  } catch {
    return { problem: 'nests too deep, or has aliases that are unknown or expand too far' };
  }
}

/** Databricks may wrap the YAML in $$, as a CREATE statement does. */
export function unwrapped(yaml: string): string {
  const trimmed = yaml.trim();

  return trimmed.length > 3 && trimmed.startsWith('$$') && trimmed.endsWith('$$')
    ? trimmed.slice(2, -2)
    : yaml;
}

export function joinsOf(written: unknown, depth = 0): JoinSpec[] {
  if (depth > DEEPEST_JOINS) return [];

  return joins
    .parse(written)
    .map(({ joins, ...join }) => ({ ...join, joins: joinsOf(joins, depth + 1) }));
}

function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .array(z.unknown())
    .catch([])
    .transform(
      (entries) => entries.flatMap((entry) => item.safeParse(entry).data ?? []) as z.output<Item>[],
    );
}
