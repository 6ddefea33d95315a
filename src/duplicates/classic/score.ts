import type { DuplicatePair, DuplicateSettings, SignalWeights } from '../../model/duplicates.js';
import { jaccard, roundTo } from '../measures.js';
import type { Profile } from '../profile.js';
import { type ColumnNamer, isIngestionColumn, nameTokens, typeClass } from './vocabulary.js';

/** A table's side of the four signals, worked out once however many pairs it is in. */
export interface Features {
  table: Profile;
  columns: ReadonlySet<string>;
  types: ReadonlyMap<string, string>;
  words: ReadonlySet<string>;
}

export function featuresOf(table: Profile, nameColumn: ColumnNamer): Features {
  const columns = new Set<string>();
  const types = new Map<string, string>();

  for (const { name, type } of table.columns) {
    const canonical = nameColumn(name);

    types.set(canonical, typeClass(type));
    if (!isIngestionColumn(name)) columns.add(canonical);
  }

  return { table, columns, types, words: nameTokens(table.name) };
}

export function areComparable(a: Profile, b: Profile): boolean {
  const isSameSchema = a.catalog === b.catalog && a.schema === b.schema;

  return !isSameSchema && a.identity !== b.identity;
}

/** Undefined for a pair below the threshold. */
export function scorePair(
  a: Features,
  b: Features,
  { weights, threshold }: DuplicateSettings,
): DuplicatePair | undefined {
  const signals: SignalWeights = {
    columns: jaccard(a.columns, b.columns),
    types: typeSimilarity(a, b),
    name: jaccard(a.words, b.words),
    lineage: lineageSimilarity(a.table, b.table),
  };

  // Where neither table has lineage, its weight is shared out among the other three.
  const lineageWeight = a.table.hasLineage || b.table.hasLineage ? weights.lineage : 0;
  const composite = weightedMean(signals, { ...weights, lineage: lineageWeight });
  if (composite < threshold - ROUNDING_ERROR) return undefined;

  return {
    table_a: a.table.fullName,
    table_b: b.table.fullName,
    column_similarity: roundTo(signals.columns, 3),
    type_similarity: roundTo(signals.types, 3),
    name_similarity: roundTo(signals.name, 3),
    lineage_similarity: roundTo(signals.lineage, 3),
    composite_score: roundTo(composite, 3),
  };
}

/** A score that equals the threshold on paper must not miss it in binary. */
const ROUNDING_ERROR = 1e-9;

function weightedMean(signals: SignalWeights, weights: SignalWeights): number {
  const total = weights.columns + weights.types + weights.name + weights.lineage;

  return (
    (weights.columns / total) * signals.columns +
    (weights.types / total) * signals.types +
    (weights.name / total) * signals.name +
    (weights.lineage / total) * signals.lineage
  );
}

function typeSimilarity(a: Features, b: Features): number {
  let shared = 0;
  let compatible = 0;

  for (const [column, type] of a.types) {
    const other = b.types.get(column);

    if (other !== undefined) shared += 1;
    if (other === type) compatible += 1;
  }

  return shared === 0 ? 0 : compatible / shared;
}

function lineageSimilarity(a: Profile, b: Profile): number {
  return a.parents.has(b.key) || b.parents.has(a.key) ? 1 : jaccard(a.parents, b.parents);
}
