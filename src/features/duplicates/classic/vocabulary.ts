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

/** Gives the one name by which all spellings of a column are compared. */
export type ColumnNamer = (column: string) => string;

export function createColumnNamer(extraSynonyms: Record<string, string[]>): ColumnNamer {
  const heads = new Map<string, string>();

  for (const [written, variants] of [
    ...Object.entries(SYNONYMS),
    ...Object.entries(extraSynonyms),
  ]) {
    // A head that is itself a known variant brings its own variants into that family.
    const head = heads.get(bareName(written)) ?? bareName(written);

    for (const variant of variants) heads.set(bareName(variant), head);
  }

  return (column) => {
    const bare = bareName(column);

    return heads.get(bare) ?? bare;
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

/** Two types are compatible when this gives the same for both. */
export function typeClass(type: string | null): string {
  const text = formatDataType(parseDataType((type ?? '').toLowerCase()));

  return TYPE_FAMILIES.find((family) => family.includes(text))?.[0] ?? text;
}

/**
 * A table's name as words, without those that only say which layer it is in. A separator at either
 * end leaves an empty word, so `_orders` is not `orders`.
 */
export function nameTokens(table: string): Set<string> {
  const words = table.toLowerCase().split(/[_\-\s]+/);

  return new Set(words.filter((word) => !LAYER_WORDS.has(word)));
}
