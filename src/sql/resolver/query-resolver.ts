import { intersection } from 'es-toolkit/array';
import { SqlError, UNNAMED } from '../lineage.js';
import type { Expression, Join, Query, Relation, Select, SelectItem, Star } from '../tree.js';
import type { ColumnUses } from './column-uses.js';
import {
  CONSTANT,
  combined,
  type Field,
  find,
  isNamed,
  merged,
  openField,
  renamed,
  treated,
  UNRESOLVED,
  unknownMembers,
  type ValueOrigin,
  withOrigin,
  without,
} from './fields.js';
import { emptyScope, expand, lookUp, membersOf, type NameScope, type ScopeEntry } from './scope.js';
import type { TableResolver } from './table-resolver.js';

/** Each CTE can double the width of the one before it, so the width needs a limit. */
const MOST_FIELDS = 50_000;

/** A recursive CTE's columns can feed each other, and each round follows one more step. */
const RECURSION_ROUNDS = 3;

/** Resolves the queries of one statement to their outputs, and records the columns that they use. */
export class QueryResolver {
  readonly #tables: TableResolver;
  readonly #uses: ColumnUses;

  constructor(tables: TableResolver, uses: ColumnUses) {
    this.#tables = tables;
    this.#uses = uses;
  }

  query(query: Query, inherited: NameScope['ctes'], outer?: NameScope): Field[] {
    const ctes = this.#withCtes(query, inherited, outer);

    switch (query.kind) {
      case 'select':
        return this.#select(query, ctes, outer);
      case 'relation':
        return this.#relation(query.relation, emptyScope(ctes, outer)).flatMap(
          ({ fields }) => fields,
        );
      case 'set': {
        // The two sides must match in width, whichever columns are picked from them later.
        const left = this.#uses.addAll(this.query(query.left, ctes, outer));
        const right = this.#uses.addAll(this.query(query.right, ctes, outer));
        const fields = combined(left, right, query.isByName);

        this.#expression(query.ordering, { ...emptyScope(ctes, outer), fields });

        return fields;
      }
    }
  }

  /** A list of names goes by position, so it depends on every field. */
  #renamed(fields: Field[], names: string[]): Field[] {
    return names.length === 0 ? fields : renamed(this.#uses.addAll(fields), names);
  }

  #withCtes(
    { ctes, isRecursive }: Query,
    inherited: NameScope['ctes'],
    outer: NameScope | undefined,
  ): NameScope['ctes'] {
    if (ctes.length === 0) return inherited;

    const visible = new Map(inherited);

    for (const { name, columns, query } of ctes) {
      if (isRecursive) visible.set(name, [openField(() => CONSTANT)]);

      for (let round = 0; round < (isRecursive ? RECURSION_ROUNDS : 1); round += 1) {
        visible.set(name, this.#renamed(this.query(query, visible, outer), columns));
      }
    }

    return visible;
  }

  #select(select: Select, ctes: NameScope['ctes'], outer: NameScope | undefined): Field[] {
    const scope = { ...this.#joins(select.from, ctes, outer), windows: select.windows };
    const outputs: Field[] = [];

    this.#expression(select.filter, scope);

    for (const item of select.items) {
      for (const field of this.#item(item, scope)) {
        outputs.push(field);
        if ('isAliased' in item && item.isAliased) scope.aliases.push(field);
      }

      if (outputs.length > MOST_FIELDS)
        throw new SqlError('too_complex', `It has over ${MOST_FIELDS} columns.`);
    }

    for (const clause of [select.grouping, ...select.windows.values()])
      this.#expression(clause, scope);

    this.#expression(select.ordering, { ...scope, fields: outputs.filter(isNamed), outer: scope });

    return select.isDistinct ? this.#uses.addAll(outputs) : outputs;
  }

  /** A column that a star leaves out must still exist. */
  #expand(star: Star, scope: NameScope): Field[] | undefined {
    for (const name of star.except)
      this.#uses.add(lookUp([...star.qualifier, ...name.split('.')], scope));

    return expand(star, scope);
  }

  #item(item: SelectItem, scope: NameScope): Field[] {
    if ('names' in item) {
      const origin = this.#expression(item.value, scope);
      const members = item.members?.map(({ name, value }) => ({
        name,
        origin: this.#expression(value, scope),
      }));

      // The star of `from_json(…).*`.
      if (item.names[0] === '*') return members ?? [unknownMembers(origin)];

      return item.names.map((name) => ({ name, origin, members }));
    }

    const expanded = this.#expand(item.star, scope);

    if (expanded === undefined) {
      const struct = this.#uses.add(lookUp(item.star.qualifier, scope));

      return without(
        membersOf(item.star.qualifier, scope) ?? [unknownMembers(struct)],
        item.star.except,
      );
    }

    const replaced = new Map(
      [...item.replaced].map(([name, value]) => [name, this.#expression(value, scope)]),
    );

    return expanded.map((field) => {
      if (!isNamed(field))
        return { ...field, originOf: (name) => replaced.get(name) ?? field.originOf(name) };

      const replacement = replaced.get(field.name);

      return replacement ? withOrigin(field, replacement) : field;
    });
  }

  #expression(expression: Expression, scope: NameScope, windowsSeen: string[] = []): ValueOrigin {
    const { references, stars, subqueries, tests, windows, treatments } = expression;

    for (const test of tests) this.query(test, scope.ctes, scope);

    const originsOf = (part: Query | Star, fields: Field[]): ValueOrigin[] =>
      this.#uses
        .addAll(fields)
        .map((field) => treated(isNamed(field) ? field.origin : UNRESOLVED, treatments?.get(part)));

    const ofSubqueries = subqueries.flatMap((subquery) =>
      originsOf(subquery, this.query(subquery, scope.ctes, scope)),
    );
    const ofStars = stars.flatMap((star) =>
      originsOf(
        star,
        this.#expand(star, scope) ?? [{ name: UNNAMED, origin: lookUp(star.qualifier, scope) }],
      ),
    );

    const ofWindows = windows.flatMap((name) => {
      const window = windowsSeen.includes(name) ? undefined : scope.windows.get(name);

      return window ? this.#expression(window, scope, [...windowsSeen, name]) : [];
    });

    return this.#uses.add(
      merged([
        ...references.map((path) => treated(lookUp(path, scope), treatments?.get(path))),
        ...ofSubqueries,
        ...ofStars,
        ...ofWindows.map((origin) => treated(origin, 'counted')),
      ]),
    );
  }

  #joins(joins: Join[], ctes: NameScope['ctes'], outer: NameScope | undefined): NameScope {
    let scope = emptyScope(ctes, outer);

    for (const { relation, on, using = [], onlyFilters } of joins) {
      const sources = this.#relation(relation, scope);
      const left = scope.fields;
      const right = sources[0]?.fields ?? [];

      if (using === 'natural') this.#uses.addAll([...left, ...right]);

      const keys = using === 'natural' ? sharedNames(left, right) : using;

      const keyFields = keys.map((name) => ({
        name,
        origin: this.#uses.add(merged([left, right].map((side) => find(side, name) ?? UNRESOLVED))),
      }));

      const wider = {
        ...scope,
        sources: [...scope.sources, ...sources],
        fields: [...keyFields, ...without([...left, ...right], keys)],
      };

      if (on) this.#expression(on, wider);
      if (!onlyFilters) scope = wider;
    }

    return scope;
  }

  /** The first result has all the fields. Parenthesised joins also leave their tables in scope. */
  #relation(relation: Relation, scope: NameScope): ScopeEntry[] {
    const aliased = (fields: Field[], name: string[] = []): ScopeEntry[] => [
      {
        qualifier: relation.alias === undefined ? name : [relation.alias],
        fields: this.#renamed(fields, relation.columns),
      },
    ];

    switch (relation.kind) {
      case 'table':
        return aliased(...this.#tables.resolve(relation, scope.ctes));
      case 'query':
        return aliased(
          this.query(relation.query, scope.ctes, relation.isLateral ? scope : scope.outer),
        );
      case 'joins': {
        const inner = this.#joins(relation.joins, scope.ctes, scope.outer);

        return [...aliased(inner.fields), ...(relation.alias === undefined ? inner.sources : [])];
      }
      case 'values':
        return aliased(
          (relation.rows[0] ?? []).map((_, index) => ({
            name: `col${index + 1}`,
            origin: merged(
              relation.rows
                .flatMap((row) => row.slice(index, index + 1))
                .map((cell) => this.#expression(cell, scope)),
            ),
          })),
        );
      case 'function': {
        const origins = relation.inputs.map((input) => this.#expression(input, scope));
        const all = merged(origins);
        const names = relation.columns.length > 0 ? relation.columns : relation.names;

        return aliased(
          names?.map((name, index) => ({
            name,
            origin: (relation.isPositional && origins[index]) || all,
          })) ?? [openField(() => all)],
        );
      }
      case 'reshaped': {
        const inner = this.#joins([{ relation: relation.input }], scope.ctes, scope.outer);
        const consumed = relation.consumed.references.map((path) => path.at(-1) ?? '');
        const made = relation.made.map(({ name, value }) => ({
          name,
          origin: this.#expression(value, inner),
        }));

        return aliased([...without(inner.fields, consumed), ...made], inner.sources[0]?.qualifier);
      }
    }
  }
}

function sharedNames(left: Field[], right: Field[]): string[] {
  const namesIn = (fields: Field[]): string[] => fields.filter(isNamed).map(({ name }) => name);

  return intersection(namesIn(left), namesIn(right));
}
