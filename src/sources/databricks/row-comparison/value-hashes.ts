import type { DataType, StructField } from '../../../model/data-types.js';
import { backtick } from '../../../model/names.js';
import { commonType } from './common-types.js';

/** The same thing for each of the two tables. */
export type CopyAndKeeper<Value> = [copy: Value, keeper: Value];

export interface TypedValue {
  sql: string;
  type: DataType;
}

/**
 * For each side, arguments for `xxhash64` that are equal only where the two values are. Undefined if
 * the types cannot be compared. That function skips NULLs, flattens nested values, and refuses maps
 * and variants, so it is given a mark for each NULL and a hash for each level.
 */
export function hashArguments(
  values: CopyAndKeeper<TypedValue>,
  depth = 0,
): CopyAndKeeper<string> | undefined {
  const contents = contentsOf(values, depth);

  return contents && onBothSides((side) => `${values[side].sql} IS NULL, ${contents[side]}`);
}

/** One hash of several values. Undefined if any of them cannot be compared. */
export function hashOfAll(
  parts: (CopyAndKeeper<string> | undefined)[],
): CopyAndKeeper<string> | undefined {
  if (parts.length === 0 || !parts.every((part) => part !== undefined)) return undefined;

  return onBothSides((side) => `xxhash64(${parts.map((part) => part[side]).join(', ')})`);
}

function contentsOf(
  values: CopyAndKeeper<TypedValue>,
  depth: number,
): CopyAndKeeper<string> | undefined {
  const [{ type: copy }, { type: keeper }] = values;
  const item = `item${depth}`;

  const inner = (sql: string, a: DataType, b: DataType): CopyAndKeeper<string> | undefined =>
    hashArguments(
      [
        { sql, type: a },
        { sql, type: b },
      ],
      depth + 1,
    );

  if (copy.kind === 'scalar' && keeper.kind === 'scalar')
    return scalarContents(values, copy.text, keeper.text);

  if (copy.kind === 'array' && keeper.kind === 'array') {
    const hash = hashOfAll([inner(item, copy.element, keeper.element)]);

    return (
      hash &&
      onBothSides((side) => `xxhash64(transform(${values[side].sql}, ${item} -> ${hash[side]}))`)
    );
  }

  if (copy.kind === 'map' && keeper.kind === 'map') {
    const hash = hashOfAll([
      inner(`${item}.key`, copy.key, keeper.key),
      inner(`${item}.value`, copy.value, keeper.value),
    ]);

    return (
      hash &&
      onBothSides(
        (side) =>
          `xxhash64(sort_array(transform(map_entries(${values[side].sql}), ${item} -> ${hash[side]})))`,
      )
    );
  }

  if (copy.kind !== 'struct' || keeper.kind !== 'struct') return undefined;

  return hashOfAll(
    copy.fields.map((field) => {
      const match = named(keeper.fields, field.name);

      return (
        match && hashArguments([member(values[0].sql, field), member(values[1].sql, match)], depth)
      );
    }),
  );
}

function scalarContents(
  values: CopyAndKeeper<TypedValue>,
  copy: string,
  keeper: string,
): CopyAndKeeper<string> | undefined {
  // In JSON, a date looks like a string.
  if ([copy, keeper].every((type) => type.toLowerCase() === 'variant'))
    return onBothSides(
      (side) => `to_json(${values[side].sql}), schema_of_variant(${values[side].sql})`,
    );

  const type = commonType(copy, keeper);
  if (type === undefined) return undefined;

  return onBothSides((side) => {
    const cast = `CAST(${values[side].sql} AS ${type})`;

    // As bytes, no collation can make two strings equal.
    return type === 'string' ? `CAST(${cast} AS BINARY)` : cast;
  });
}

export function named(fields: StructField[], name: string): StructField | undefined {
  return fields.find((field) => field.name.toLowerCase() === name.toLowerCase());
}

/** A field of a struct, or a column of a table. */
export function member(owner: string, { name, type }: StructField): TypedValue {
  return { sql: `${owner}.${backtick(name)}`, type };
}

function onBothSides(build: (side: 0 | 1) => string): CopyAndKeeper<string> {
  return [build(0), build(1)];
}
