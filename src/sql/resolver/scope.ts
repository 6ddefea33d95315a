import type { Expression, Star } from '../tree.js';
import {
  type Field,
  find,
  findNamed,
  findOpen,
  UNRESOLVED,
  type ValueOrigin,
  without,
} from './fields.js';

export interface Source {
  /** Its alias, or the parts of its name. */
  qualifier: string[];
  fields: Field[];
}

/** What the expressions of one SELECT can see. */
export interface NameScope {
  sources: Source[];
  /** What a star gives, in which a USING key stands once. */
  fields: Field[];
  /** The outputs so far, which a later one can use. */
  aliases: Field[];
  windows: ReadonlyMap<string, Expression>;
  ctes: ReadonlyMap<string, Field[]>;
  outer: NameScope | undefined;
}

export function emptyScope(ctes: NameScope['ctes'], outer: NameScope | undefined): NameScope {
  return { sources: [], fields: [], aliases: [], windows: new Map(), ctes, outer };
}

/**
 * What a dotted name means. Parts after the column's are a struct's fields. What is known to exist
 * wins over what a table with no schema might hold, since a valid query has only one meaning.
 */
export function lookUp(path: string[], scope: NameScope | undefined): ValueOrigin {
  const [name = ''] = path;
  let possible: ValueOrigin | undefined;

  for (let level = scope; level; level = level.outer) {
    const qualified = findQualified(path, level);
    if (qualified) return qualified;

    const known = findNamed(level.fields, name) ?? findAlias(level, name);

    // An inner table that might have the name would hide this one.
    if (known) return possible ? UNRESOLVED : known;

    possible ??= findOpen(level.fields, name);
  }

  return possible ?? UNRESOLVED;
}

/** Undefined for a star on a struct, whose fields are not known. */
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

/** A column wins over an alias, so a table that might have the name leaves it in doubt. */
function findAlias({ aliases, fields }: NameScope, name: string): ValueOrigin | undefined {
  const aliased = findNamed(aliases, name);
  const rival = aliased && findOpen(fields, name);

  return rival && rival !== aliased ? UNRESOLVED : aliased;
}

function findQualified(path: string[], scope: NameScope): ValueOrigin | undefined {
  for (let length = Math.min(3, path.length - 1); length > 0; length -= 1) {
    const fields = sourcesCalled(path.slice(0, length), scope).flatMap((source) => source.fields);
    const found = find(fields, path[length] ?? '');

    if (found) return found;
  }

  return undefined;
}

function sourcesCalled(qualifier: string[], { sources }: NameScope): Source[] {
  return sources.filter(
    (source) =>
      source.qualifier.length >= qualifier.length &&
      qualifier.every((part, index) => part === source.qualifier.at(index - qualifier.length)),
  );
}
