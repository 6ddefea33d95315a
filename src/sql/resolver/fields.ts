import type { ColumnName } from '../lineage.js';

/** Where a value comes from. */
export interface ValueOrigin {
  columns: ReadonlySet<ColumnName>;
  /** Some of it is ambiguous or unknown. */
  hasGap: boolean;
}

export interface NamedField {
  name: string;
  origin: ValueOrigin;
  /** It comes by a star from a table that was altered after the SQL ran. */
  mayHaveMoved?: boolean;
}

/** Any number of columns whose names are unknown: a table with no schema, or a function's outputs. */
export interface OpenField {
  /** The tables that it passes on whole. */
  tables: string[];
  originOf(name: string): ValueOrigin;
  /** Names that it is known not to have. */
  except: string[];
}

export type Field = NamedField | OpenField;

export const CONSTANT: ValueOrigin = { columns: new Set(), hasGap: false };
export const UNRESOLVED: ValueOrigin = { columns: new Set(), hasGap: true };

export function isNamed(field: Field): field is NamedField {
  return 'name' in field;
}

export function hasPosition(field: Field): field is NamedField {
  return isNamed(field) && !field.mayHaveMoved;
}

export function merged(origins: ValueOrigin[]): ValueOrigin {
  const [only, second] = origins;
  if (second === undefined) return only ?? CONSTANT;

  const columns = new Set<ColumnName>();
  for (const origin of origins) for (const column of origin.columns) columns.add(column);

  return { columns, hasGap: origins.some(({ hasGap }) => hasGap) };
}

/** Undefined if no field is known to have the name. Two that have it are ambiguous. */
export function findNamed(fields: Field[], name: string): ValueOrigin | undefined {
  let found: ValueOrigin | undefined;

  for (const field of fields) {
    if (!isNamed(field) || field.name !== name) continue;
    if (found && found !== field.origin) return UNRESOLVED;

    found = field.origin;
  }

  return found;
}

/** Undefined if no open field could have the name. Where two could, it is ambiguous. */
export function findOpen(fields: Field[], name: string): ValueOrigin | undefined {
  const [only, rival] = fields.filter(
    (field): field is OpenField => !isNamed(field) && !field.except.includes(name),
  );

  return rival ? UNRESOLVED : only?.originOf(name);
}

export function find(fields: Field[], name: string): ValueOrigin | undefined {
  return findNamed(fields, name) ?? findOpen(fields, name);
}

export function without(fields: Field[], names: string[]): Field[] {
  if (names.length === 0) return fields;

  return fields.flatMap((field): Field | Field[] => {
    if (isNamed(field)) return names.includes(field.name) ? [] : field;

    return { ...field, except: [...field.except, ...names] };
  });
}

/** The origin at each of `count` positions. Past a field with no position, only the last ones can be told. */
function byPosition(fields: Field[], count: number): ValueOrigin[] {
  const firstOpen = fields.findIndex((field) => !hasPosition(field));
  const lastOpen = fields.findLastIndex((field) => !hasPosition(field));

  return Array.from({ length: count }, (_, index) => {
    const fromEnd = fields.length - (count - index);
    const isBefore = firstOpen === -1 || index < firstOpen;
    const field = isBefore ? fields[index] : fromEnd > lastOpen ? fields[fromEnd] : undefined;

    return field && isNamed(field) ? field.origin : UNRESOLVED;
  });
}

export function renamed(fields: Field[], names: string[]): Field[] {
  if (names.length === 0) return fields;

  const origins = byPosition(fields, names.length);
  const unnamed = fields.every(isNamed) ? fields.slice(names.length) : [];

  return [
    ...names.map((name, index) => ({ name, origin: origins[index] ?? UNRESOLVED })),
    ...unnamed,
  ];
}

/** The outputs of a set operation, which are named by its left side. */
export function combined(left: Field[], right: Field[], isByName: boolean): Field[] {
  if (isByName) {
    const added = right.filter((field) => !isNamed(field) || !findNamed(left, field.name));

    return [...left.map((field) => withNamesakes(field, right)), ...added];
  }

  if (!left.every(isNamed)) return left.map((field) => withNamesakes(field, right));

  const origins = left.some(({ mayHaveMoved }) => mayHaveMoved)
    ? []
    : byPosition(right, left.length);

  return left.map((field, index) => ({
    ...field,
    origin: merged([field.origin, origins[index] ?? UNRESOLVED]),
  }));
}

function withNamesakes(field: Field, others: Field[]): Field {
  const both = (origin: ValueOrigin, name: string): ValueOrigin =>
    merged([origin, find(others, name) ?? UNRESOLVED]);

  if (isNamed(field)) return { ...field, origin: both(field.origin, field.name) };

  return {
    ...field,
    tables: [...field.tables, ...others.flatMap((other) => (isNamed(other) ? [] : other.tables))],
    originOf: (name) => both(field.originOf(name), name),
  };
}
