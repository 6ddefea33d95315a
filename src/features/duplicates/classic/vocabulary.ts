// The classic scorer's rules for normalising column names, column types and table names.

import { formatDataType, parseDataType } from '../../../model/data-types.js';
import { SYNONYMS } from '../naming/synonyms.js';

const COLUMN_PREFIXES = ['raw_', 'dim_', 'fact_', '_'];
const LAYER_WORDS = new Set(['raw', 'dim', 'fact', 'agg']);

const INGESTION_COLUMNS = new Set([
  '_source_file',
  '_ingestion_ts',
  '_source',
  '_data_source',
  '_source_system',
]);

const TYPE_FAMILIES = [
  ['int', 'integer', 'long', 'bigint', 'short', 'float', 'double', 'decimal'],
  ['string', 'varchar', 'char', 'text'],
];

/** Maps every spelling and synonym of a column name to one canonical name. */
export type ColumnNamer = (column: string) => string;

export function createColumnNamer(extraSynonyms: Record<string, string[]>): ColumnNamer {
  const canonicalNames = new Map<string, string>();

  for (const [written, variants] of [
    ...Object.entries(SYNONYMS),
    ...Object.entries(extraSynonyms),
  ]) {
    // If the canonical name is itself a known synonym, the two lists of synonyms are merged.
    const canonical = canonicalNames.get(bareName(written)) ?? bareName(written);

    for (const variant of variants) canonicalNames.set(bareName(variant), canonical);
  }

  return (column) => {
    const bare = bareName(column);

    return canonicalNames.get(bare) ?? bare;
  };
}

function bareName(column: string): string {
  const trimmed = column.toLowerCase().replace(/^_+|(?<!_)_+$/g, '');

  return COLUMN_PREFIXES.reduce(
    (name, prefix) => (name.startsWith(prefix) ? name.slice(prefix.length) : name),
    trimmed,
  );
}

export function isIngestionColumn(column: string): boolean {
  return INGESTION_COLUMNS.has(column.toLowerCase());
}

/** Two types are compatible if they have the same class. */
export function typeClass(type: string | null): string {
  const text = formatDataType(parseDataType((type ?? '').toLowerCase()));

  return TYPE_FAMILIES.find((family) => family.includes(text))?.[0] ?? text;
}

/**
 * Splits a table's name into words, dropping layer words such as `raw` and `dim`. A separator at
 * either end leaves an empty word, so `_orders` differs from `orders`.
 */
export function nameTokens(table: string): Set<string> {
  const words = table.toLowerCase().split(/[_\-\s]+/);

  return new Set(words.filter((word) => !LAYER_WORDS.has(word)));
}
