import { type DataType, formatDataType, parseDataType } from '../../../model/data-types.js';

export type TypeChange = 'same' | 'wider' | 'other';

const SYNONYMS = new Map([
  ['byte', 'tinyint'],
  ['short', 'smallint'],
  ['integer', 'int'],
  ['long', 'bigint'],
  ['real', 'float'],
  ['double precision', 'double'],
  ['dec', 'decimal'],
  ['numeric', 'decimal'],
  ['character', 'char'],
  ['timestamp_ltz', 'timestamp'],
]);

/** The other kinds of type that hold every value of each one. */
const WIDER = new Map([
  ['tinyint', ['smallint', 'int', 'bigint', 'float', 'double']],
  ['smallint', ['int', 'bigint', 'float', 'double']],
  ['int', ['bigint', 'double']],
  ['float', ['double']],
  ['date', ['timestamp', 'timestamp_ntz']],
  ['char', ['string']],
  ['varchar', ['string']],
]);

const INTEGER_DIGITS = new Map([
  ['tinyint', 3],
  ['smallint', 5],
  ['int', 10],
  ['bigint', 19],
]);

export function compareTypes(before: string, after: string): TypeChange {
  return compare(parseType(before), parseType(after));
}

/** Without the comments that a struct's fields may have. */
export function typeLabel(text: string): string {
  return formatDataType(parseType(text));
}

function parseType(text: string): DataType {
  return parseDataType(text.toLowerCase());
}

function compare(before: DataType, after: DataType): TypeChange {
  if (before.kind === 'scalar' && after.kind === 'scalar')
    return compareScalars(before.text, after.text);

  if (before.kind === 'array' && after.kind === 'array')
    return compare(before.element, after.element);

  if (before.kind === 'map' && after.kind === 'map')
    return worst([compare(before.key, after.key), compare(before.value, after.value)]);

  if (before.kind !== 'struct' || after.kind !== 'struct') return 'other';

  const types = new Map(after.fields.map(({ name, type }) => [name, type]));
  const isRearranged = after.fields.some(({ name }, at) => before.fields[at]?.name !== name);

  const ofFields = before.fields.map(({ name, type }) => {
    const now = types.get(name);

    return now ? compare(type, now) : 'other';
  });

  return worst([...ofFields, isRearranged ? 'wider' : 'same']);
}

function worst(changes: TypeChange[]): TypeChange {
  if (changes.includes('other')) return 'other';

  return changes.includes('wider') ? 'wider' : 'same';
}

function compareScalars(beforeText: string, afterText: string): TypeChange {
  const [before, after] = [parseScalar(beforeText), parseScalar(afterText)];

  if (before.name === after.name && before.size === after.size && before.scale === after.scale)
    return 'same';

  return holdsAllOf(after, before) ? 'wider' : 'other';
}

interface Scalar {
  name: string;
  /** A decimal's precision, or a text's length. */
  size: number;
  scale: number;
}

function parseScalar(text: string): Scalar {
  const [, written = text, size, scale = 0] =
    /^([\w ]+?)(?:\((\d+)(?:,(\d+))?\))?(?: collate .*)?$/.exec(text) ?? [];
  const name = SYNONYMS.get(written) ?? written;
  const defaultSize = name === 'decimal' ? 10 : INTEGER_DIGITS.get(name);

  return { name, size: Number(size ?? defaultSize ?? 0), scale: Number(scale) };
}

function holdsAllOf(wide: Scalar, narrow: Scalar): boolean {
  if (wide.name === 'decimal' && (narrow.name === 'decimal' || INTEGER_DIGITS.has(narrow.name)))
    return wide.scale >= narrow.scale && wide.size - wide.scale >= narrow.size - narrow.scale;

  if (wide.name.endsWith('char') && narrow.name.endsWith('char')) return wide.size >= narrow.size;

  return WIDER.get(narrow.name)?.includes(wide.name) ?? false;
}
