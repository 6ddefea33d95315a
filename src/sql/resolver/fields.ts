// The output columns ("fields") of a query or a relation, and where their values come from.

import { inSequence, plainest, type Treatment } from '../../model/treatments.js';
import type { ColumnName } from '../lineage.js';

/** The table columns that a value derives from. */
export interface ValueOrigin {
  columns: ReadonlySet<ColumnName>;
  /** Whether some of its sources are ambiguous or unknown. */
  hasGap: boolean;
  /** The columns that an ambiguous source could be. */
  candidates?: ReadonlySet<ColumnName>;
  /** For the columns that are counted, hashed or the like on every way to it. */
  treatments?: ReadonlyMap<ColumnName, Treatment> | undefined;
}

export interface NamedField {
  name: string;
  origin: ValueOrigin;
  /** Its table, for as long as only stars have passed it on. */
  tables?: string[];
  /** It comes from a `*` on a table that has been altered since, so its position is unreliable. */
  mayHaveMoved?: boolean;
  /** The fields of a struct, if they are known. */
  members?: NamedField[];
}

/** Stands for any number of unknown columns: of a table with no schema, or of a table function. */
export interface OpenField {
  /** The tables whose columns it passes on. */
  tables: string[];
  originOf(name: string): ValueOrigin;
  /** Names that it is known not to have. */
  except: string[];
  /** For the fields of a struct: the origin that they all share. */
  struct?: ValueOrigin;
}

export type Field = NamedField | OpenField;

export const CONSTANT: ValueOrigin = { columns: new Set(), hasGap: false };
export const UNRESOLVED: ValueOrigin = { columns: new Set(), hasGap: true };

export function openField(originOf: OpenField['originOf'], tables: string[] = []): OpenField {
  return { tables, originOf, except: [] };
}

export function unknownMembers(struct: ValueOrigin): OpenField {
  return { ...openField(() => struct), struct };
}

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
  const candidates = new Set<ColumnName>();

  for (const origin of origins) {
    for (const column of origin.columns) columns.add(column);
    for (const column of origin.candidates ?? []) candidates.add(column);
  }

  return {
    columns,
    candidates,
    hasGap: origins.some(({ hasGap }) => hasGap),
    treatments: origins.some(({ treatments }) => treatments) ? plainestOf(origins) : undefined,
  };
}

function plainestOf(origins: ValueOrigin[]): Map<ColumnName, Treatment> {
  const found = new Map<ColumnName, Treatment>();

  for (const { columns, treatments } of origins) {
    for (const column of columns) {
      const own = treatments?.get(column);

      found.set(column, found.has(column) ? plainest([own, found.get(column)]) : own);
    }
  }

  return found;
}

export function treated(origin: ValueOrigin, treatment: Treatment): ValueOrigin {
  if (treatment === undefined) return origin;

  const treatments = [...origin.columns].map(
    (column) => [column, inSequence(origin.treatments?.get(column), treatment)] as const,
  );

  return { ...origin, treatments: new Map(treatments) };
}

/** The origin of a name that means one of several things. */
export function oneOf(origins: ValueOrigin[]): ValueOrigin {
  const { columns, candidates = [] } = merged(origins);

  return { ...UNRESOLVED, candidates: new Set([...columns, ...candidates]) };
}

/** Undefined if no field is known to have the name, and unresolved if two have it. */
export function findNamed(fields: Field[], name: string): ValueOrigin | undefined {
  let found: ValueOrigin | undefined;

  for (const field of fields) {
    if (!isNamed(field) || field.name !== name) continue;
    if (found && found !== field.origin) return UNRESOLVED;

    found = field.origin;
  }

  return found;
}

/** Undefined if no open field could have the name, and unresolved if two could. */
export function findOpen(fields: Field[], name: string): ValueOrigin | undefined {
  const origins = fields
    .filter((field): field is OpenField => !isNamed(field) && !field.except.includes(name))
    .map((field) => field.originOf(name));

  return origins.length > 1 ? oneOf(origins) : origins[0];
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

/**
 * The origin at each of `count` positions. After a field of unknown width or position, only the
 * last positions can be worked out, by counting from the end.
 */
function byPosition(fields: Field[], count: number): ValueOrigin[] {
  const firstOpen = fields.findIndex((field) => !hasPosition(field));
  const lastOpen = fields.findLastIndex((field) => !hasPosition(field));

  const onlyOpen = firstOpen === lastOpen ? fields[firstOpen] : undefined;
  const between = (onlyOpen && !isNamed(onlyOpen) && onlyOpen.struct) || UNRESOLVED;

  return Array.from({ length: count }, (_, index) => {
    const fromEnd = fields.length - (count - index);
    const isBefore = firstOpen === -1 || index < firstOpen;
    const field = isBefore ? fields[index] : fromEnd > lastOpen ? fields[fromEnd] : undefined;

    return field && isNamed(field) ? field.origin : between;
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

/** The outputs of a set operation, which take their names from its left side. */
export function combined(left: Field[], right: Field[], isByName: boolean): Field[] {
  if (isByName) {
    const added = right.filter((field) => !isNamed(field) || !findNamed(left, field.name));

    return [...left.map((field) => mergedByName(field, right)), ...added];
  }

  if (!left.every(isNamed)) return left.map((field) => mergedByName(field, right));

  const origins = left.some(({ mayHaveMoved }) => mayHaveMoved)
    ? []
    : byPosition(right, left.length);

  return left.map((field, index) =>
    withOrigin(field, merged([field.origin, origins[index] ?? UNRESOLVED])),
  );
}

/** A struct's members were those of its old origin, so they are no longer known. */
export function withOrigin(field: NamedField, origin: ValueOrigin): NamedField {
  return { ...field, origin, members: undefined };
}

function mergedByName(field: Field, others: Field[]): Field {
  const both = (origin: ValueOrigin, name: string): ValueOrigin =>
    merged([origin, find(others, name) ?? UNRESOLVED]);

  if (isNamed(field)) return withOrigin(field, both(field.origin, field.name));

  return {
    ...field,
    tables: [...field.tables, ...others.flatMap((other) => (isNamed(other) ? [] : other.tables))],
    originOf: (name) => both(field.originOf(name), name),
    struct: undefined,
  };
}
