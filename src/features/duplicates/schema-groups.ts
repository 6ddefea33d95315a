import { sum } from 'es-toolkit/math';
import { z } from 'zod';
import { groupBy, largest } from '../../model/collections.js';
import { DisjointSets } from '../../model/disjoint-sets.js';
import { DESIGN_TAGS, type DesignTag, DismissalNote, SchemaPair } from '../../model/duplicates.js';
import { splitName } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { compareText, listedBriefly, sortedUnique } from '../../text/phrases.js';
import { Dismissals } from './dismissals.js';
import { roundTo } from './measures.js';
import { type ParsedSchemaName, parseSchemaName } from './naming/schema-name.js';
import { splitWords, titleCase } from './naming/words.js';
import { listSchemaPairs } from './store/schema-pairs.js';

export const DEFAULT_SCHEMA_THRESHOLD = 0.7;

/** Some schemas that duplicate each other. */
export const SchemaGroup = z
  .object({
    label: z.string(),
    schemas: z.array(z.string()),
    table_counts: z.record(z.string(), z.int()),
    max_table_similarity: z.number(),
    avg_table_similarity: z.number(),
    max_column_similarity: z.number(),
    avg_column_similarity: z.number(),
    shared_tokens: z
      .array(z.string())
      .describe('Words in the names of the tables that they share.'),
    pairs: z.array(SchemaPair.omit({ table_counts: true, shared: true })),
    tags: z.array(z.enum(DESIGN_TAGS)),
    dismissal: DismissalNote.or(z.null()),
  })
  .meta({ id: 'SchemaGroup' });

export type SchemaGroup = z.infer<typeof SchemaGroup>;

const MOST_TOKENS = 20;
const MOST_LABELS = 3;

/** Most alike first. */
export async function reportSchemaGroups(view: View, threshold: number): Promise<SchemaGroup[]> {
  const pairs = await listSchemaPairs(view, threshold);
  const dismissals = await Dismissals.load(view.db);

  const groups = new DisjointSets<string>();
  for (const { schema_a, schema_b } of pairs) groups.join(schema_a, schema_b);

  return [...groupBy(pairs, ({ schema_a }) => groups.rootOf(schema_a)).values()]
    .map((inGroup) => toGroup(inGroup, dismissals))
    .sort(
      (a, b) =>
        b.max_table_similarity - a.max_table_similarity ||
        compareText(a.schemas.join(), b.schemas.join()),
    );
}

export function isShownByDefault({ tags, dismissal }: SchemaGroup): boolean {
  return tags.length === 0 && dismissal === null;
}

function toGroup(unsorted: SchemaPair[], dismissals: Dismissals): SchemaGroup {
  const pairs = unsorted.toSorted(
    (a, b) =>
      b.table_similarity - a.table_similarity ||
      compareText(a.schema_a, b.schema_a) ||
      compareText(a.schema_b, b.schema_b),
  );

  const counts = pairs.flatMap(({ schema_a, schema_b, table_counts: [inA, inB] }) => [
    [schema_a, inA] as const,
    [schema_b, inB] as const,
  ]);

  const schemas = sortedUnique(counts.map(([schema]) => schema));
  const places = schemas
    .map((name) => splitName(name) ?? [])
    .map(([catalog = '', schema = '']) => parseSchemaName({ catalog, schema }));
  const ofTables = pairs.map((pair) => pair.table_similarity);
  const ofColumns = pairs.map((pair) => pair.column_similarity);

  return {
    label: listedBriefly(
      sortedUnique(
        places.map(({ withoutEnvironment: { schema, catalog } }) => titleCase(schema || catalog)),
      ),
      MOST_LABELS,
    ),
    schemas,
    table_counts: Object.fromEntries(counts),
    max_table_similarity: largest(ofTables) ?? 0,
    avg_table_similarity: mean(ofTables),
    max_column_similarity: largest(ofColumns) ?? 0,
    avg_column_similarity: mean(ofColumns),
    shared_tokens: sortedUnique(pairs[0]?.shared.flatMap(splitWords) ?? []).slice(0, MOST_TOKENS),
    pairs: pairs.map(({ table_counts: _, shared: __, ...pair }) => pair),
    tags: designOf(places),
    dismissal: dismissals.noteOn(schemas),
  };
}

/** Schemas are alike by design if each is in a different environment, or in a different tier. */
function designOf(places: ParsedSchemaName[]): DesignTag[] {
  const count = (valueIn: (place: ParsedSchemaName) => string | null): number =>
    new Set(places.map(valueIn).filter(Boolean)).size;

  const differOnlyByEnvironment =
    count(({ environment }) => environment) === places.length &&
    count(({ withoutEnvironment }) => withoutEnvironment.schema) <= 1 &&
    count(({ withoutEnvironment }) => withoutEnvironment.catalog) <= 1;
  if (differOnlyByEnvironment) return ['environment_copy'];

  const stages = count(({ tier, environment }) => tier && `${tier} ${environment}`);

  return stages === places.length ? ['pipeline_stage'] : [];
}

function mean(values: number[]): number {
  return roundTo(sum(values) / values.length, 3);
}
