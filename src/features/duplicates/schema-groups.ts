import { sum } from 'es-toolkit/math';
import { groupBy, largest } from '../../model/collections.js';
import type { DesignTag, SchemaPair } from '../../model/duplicates.js';
import { splitName } from '../../model/names.js';
import { compareText, listedBriefly, sortedUnique } from '../../text/phrases.js';
import { DisjointSets } from './disjoint-sets.js';
import type { DismissalNote, Dismissals } from './dismissals.js';
import { roundTo } from './measures.js';
import { readPlace, type SchemaMeaning } from './naming/place.js';
import { splitWords, titleCase } from './naming/words.js';

export const DEFAULT_SCHEMA_THRESHOLD = 0.7;

/** The public JSON of some schemas that duplicate each other. */
export interface SchemaGroup {
  label: string;
  schemas: string[];
  table_counts: Record<string, number>;
  max_table_similarity: number;
  avg_table_similarity: number;
  max_column_similarity: number;
  avg_column_similarity: number;
  /** The words in the names of the tables that they share. */
  shared_tokens: string[];
  pairs: Omit<SchemaPair, 'table_counts' | 'shared'>[];
  tags: DesignTag[];
  dismissal: DismissalNote | null;
}

const MOST_TOKENS = 20;
const MOST_LABELS = 3;

/** Most alike first. */
export function groupSchemas(pairs: SchemaPair[], dismissals: Dismissals): SchemaGroup[] {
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
    .map(([catalog = '', schema = '']) => readPlace({ catalog, schema }));
  const ofTables = pairs.map((pair) => pair.table_similarity);
  const ofColumns = pairs.map((pair) => pair.column_similarity);

  return {
    label: listedBriefly(
      sortedUnique(places.map(({ neutral }) => titleCase(neutral.schema || neutral.catalog))),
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

/** One schema in each of several environments, or in each of several tiers. */
function designOf(places: SchemaMeaning[]): DesignTag[] {
  const count = (valueIn: (place: SchemaMeaning) => string | null): number =>
    new Set(places.map(valueIn).filter(Boolean)).size;

  const areTwins =
    count(({ environment }) => environment) === places.length &&
    count(({ neutral }) => neutral.schema) <= 1 &&
    count(({ neutral }) => neutral.catalog) <= 1;
  if (areTwins) return ['environment_copy'];

  const stages = count(({ tier, environment }) => tier && `${tier} ${environment}`);

  return stages === places.length ? ['pipeline_stage'] : [];
}

function mean(values: number[]): number {
  return roundTo(sum(values) / values.length, 3);
}
