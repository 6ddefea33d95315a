import type { DuplicatePair, SignalWeights } from '../../../model/duplicates.js';
import type { ColumnPool } from '../column-pool.js';
import { jaccard } from '../measures.js';
import { columnsReason, lineageReasons, reportPair } from '../reasons.js';
import { lineageSimilarity, type TableFacts } from '../table-facts.js';
import { type ColumnNamer, isIngestionColumn, nameTokens, typeClass } from './vocabulary.js';

/** What the four signals need to know of a table, computed once however many pairs it is in. */
export interface ClassicFeatures {
  table: TableFacts;
  columns: ReadonlySet<string>;
  types: ReadonlyMap<string, string>;
  words: ReadonlySet<string>;
}

export function featuresOf(
  table: TableFacts,
  pool: ColumnPool,
  nameColumn: ColumnNamer,
): ClassicFeatures {
  const columns = new Set<string>();
  const types = new Map<string, string>();

  for (const { name, type } of table.columns.map((id) => pool.get(id))) {
    const canonical = nameColumn(name);

    types.set(canonical, typeClass(type));
    if (!isIngestionColumn(name)) columns.add(canonical);
  }

  return { table, columns, types, words: nameTokens(table.name.table) };
}

export function areComparable(a: TableFacts, b: TableFacts): boolean {
  const isSameSchema = a.name.catalog === b.name.catalog && a.name.schema === b.name.schema;

  return !isSameSchema && a.identity !== b.identity;
}

export function compare(
  a: ClassicFeatures,
  b: ClassicFeatures,
  weights: SignalWeights,
): { signals: SignalWeights; score: number } {
  const signals: SignalWeights = {
    columns: jaccard(a.columns, b.columns),
    types: typeSimilarity(a, b),
    name: jaccard(a.words, b.words),
    lineage: lineageSimilarity(a.table, b.table),
  };

  // Where neither table has lineage, its weight is shared out among the other three.
  const lineageWeight = a.table.hasLineage || b.table.hasLineage ? weights.lineage : 0;

  return { signals, score: weightedMean(signals, { ...weights, lineage: lineageWeight }) };
}

export function toPair(
  a: ClassicFeatures,
  b: ClassicFeatures,
  weights: SignalWeights,
): DuplicatePair {
  const { signals, score } = compare(a, b, weights);
  const shared = [...a.columns].filter((column) => b.columns.has(column)).length;

  return reportPair(a.table, b.table, { signals, score }, [
    columnsReason(shared, a.columns.size, b.columns.size),
    'Their names have the same words.',
    ...lineageReasons(a.table, b.table),
  ]);
}

function weightedMean(signals: SignalWeights, weights: SignalWeights): number {
  const total = weights.columns + weights.types + weights.name + weights.lineage;

  return (
    (weights.columns / total) * signals.columns +
    (weights.types / total) * signals.types +
    (weights.name / total) * signals.name +
    (weights.lineage / total) * signals.lineage
  );
}

function typeSimilarity(a: ClassicFeatures, b: ClassicFeatures): number {
  let shared = 0;
  let compatible = 0;

  for (const [column, type] of a.types) {
    const other = b.types.get(column);

    if (other !== undefined) shared += 1;
    if (other === type) compatible += 1;
  }

  return shared === 0 ? 0 : compatible / shared;
}
