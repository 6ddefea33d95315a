import type { Expression, Star } from '../tree.js';
import {
  type Field,
  find,
  findNamed,
  findOpen,
  isNamed,
  oneOf,
  UNRESOLVED,
  type ValueOrigin,
  without,
} from './fields.js';

/** A table, subquery or function in a FROM clause. */
export interface ScopeEntry {
  /** Its alias, or else the parts of its name. */
  qualifier: string[];
  fields: Field[];
}

/** The names that the expressions of one SELECT can refer to. */
export interface NameScope {
  sources: ScopeEntry[];
  /** What a `*` expands to. A USING key appears only once. */
  fields: Field[];
  /** The aliased outputs so far, which later outputs can refer to. */
  aliases: Field[];
  windows: ReadonlyMap<string, Expression>;
  ctes: ReadonlyMap<string, Field[]>;
  outer: NameScope | undefined;
}

export function emptyScope(ctes: NameScope['ctes'], outer: NameScope | undefined): NameScope {
  return { sources: [], fields: [], aliases: [], windows: new Map(), ctes, outer };
}

/**
 * Resolves a dotted name. Any parts after the column are a struct's fields. A known column wins
 * over one that a table with no schema might have, since a valid query has only one meaning.
 */
export function lookUp(path: string[], scope: NameScope | undefined): ValueOrigin {
  const [name = ''] = path;
  const possible: ValueOrigin[] = [];

  for (let level = scope; level; level = level.outer) {
    const qualified = findQualified(path, level);
    if (qualified) return qualified;

    const known = findNamed(level.fields, name) ?? findAlias(level, name);

    // If an inner table might have the name too, it would shadow this column.
    if (known) return possible.length > 0 ? oneOf([...possible, known]) : known;

    const open = findOpen(level.fields, name);
    if (open) possible.push(open);
  }

  const [innermost = UNRESOLVED, ...outer] = possible;

  // The innermost table wins if it has the name, as it nearly always does.
  return outer.length > 0 ? { ...innermost, candidates: oneOf(possible).candidates } : innermost;
}

/** Expands a `*`. Returns undefined for one on a struct, whose fields are unknown. */
export function expand({ qualifier, except }: Star, scope: NameScope): Field[] | undefined {
  const sources = sourcesCalled(qualifier, scope);
  if (qualifier.length > 0 && sources.length === 0)
    return scope.outer && expand({ qualifier, except }, scope.outer);

  const names = except.flatMap((written) => {
    const parts = written.split('.');

    return parts.length === 1 || sourcesCalled(parts.slice(0, -1), scope).length > 0
      ? parts.slice(-1)
      : [written];
  });

  return without(
    qualifier.length === 0 ? scope.fields : sources.flatMap(({ fields }) => fields),
    names,
  );
}

/** The fields of the struct column with this dotted name, if they are known. */
export function membersOf(path: string[], scope: NameScope): Field[] | undefined {
  const visible = expand({ qualifier: path.slice(0, -1), except: [] }, scope) ?? [];

  return [...visible, ...scope.aliases].filter(isNamed).find(({ name }) => name === path.at(-1))
    ?.members;
}

/** A column shadows an alias, so the name is unresolved if a table might have such a column. */
function findAlias({ aliases, fields }: NameScope, name: string): ValueOrigin | undefined {
  const aliased = findNamed(aliases, name);
  const column = aliased && findOpen(fields, name);

  return column && column !== aliased ? oneOf([column, aliased]) : aliased;
}

function findQualified(path: string[], scope: NameScope): ValueOrigin | undefined {
  for (let length = Math.min(3, path.length - 1); length > 0; length -= 1) {
    const fields = sourcesCalled(path.slice(0, length), scope).flatMap((source) => source.fields);
    const found = find(fields, path[length] ?? '');

    if (found) return found;
  }

  return undefined;
}

function sourcesCalled(qualifier: string[], { sources }: NameScope): ScopeEntry[] {
  return sources.filter(
    (source) =>
      source.qualifier.length >= qualifier.length &&
      qualifier.every((part, index) => part === source.qualifier.at(index - qualifier.length)),
  );
}
