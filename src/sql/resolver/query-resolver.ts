import { type ColumnName, SqlError, UNNAMED, type WrittenName } from '../lineage.js';
import { parseWrittenName, type TableReference } from '../names.js';
import type { Expression, Join, Query, Relation, Select, SelectItem } from '../tree.js';
import {
  CONSTANT,
  combined,
  type Field,
  find,
  isNamed,
  merged,
  type OpenField,
  renamed,
  UNRESOLVED,
  type ValueOrigin,
  without,
} from './fields.js';
import { emptyScope, expand, lookUp, type NameScope, type Source } from './scope.js';

export interface Catalogue {
  /** A table with no schema is not assumed to have a column called as one of these. */
  variables: string[];
  nameOf(table: TableReference): WrittenName;
  columnsOf(table: WrittenName): string[] | undefined;
  isAltered(table: WrittenName): boolean;
}

/** A CTE can double the width of the one before it. */
const MOST_FIELDS = 50_000;

/** A recursive CTE's columns can feed each other, one step a round. */
const RECURSION_ROUNDS = 3;

/** Resolves the queries of one statement, and notes the tables and columns that they touch. */
export class QueryResolver {
  readonly reads = new Set<WrittenName>();
  readonly used = new Set<ColumnName>();
  readonly ctesRead: Field[][] = [];
  readonly #catalogue: Catalogue;
  readonly #columns = new Map<string, ValueOrigin>();

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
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
        const left = this.query(query.left, ctes, outer);
        const fields = combined(left, this.query(query.right, ctes, outer), query.isByName);

        this.#expression(query.ordering, { ...emptyScope(ctes, outer), fields });

        return fields;
      }
    }
  }

  use(origin: ValueOrigin): ValueOrigin {
    for (const column of origin.columns) this.used.add(column);

    return origin;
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
        visible.set(name, renamed(this.query(query, visible, outer), columns));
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

    this.#expression(select.ordering, scope);

    return outputs;
  }

  #item(item: SelectItem, scope: NameScope): Field[] {
    if ('names' in item) {
      const origin = this.#expression(item.value, scope);

      return item.names.map((name) => ({ name, origin }));
    }

    const expanded = expand(item.star, scope);

    if (expanded === undefined) {
      const struct = this.use(lookUp(item.star.qualifier, scope));

      return [openField(() => struct)];
    }

    const replaced = new Map(
      [...item.replaced].map(([name, value]) => [name, this.#expression(value, scope)]),
    );

    return expanded.map((field) =>
      isNamed(field)
        ? { ...field, origin: replaced.get(field.name) ?? field.origin }
        : { ...field, originOf: (name) => replaced.get(name) ?? field.originOf(name) },
    );
  }

  #expression(expression: Expression, scope: NameScope, windowsSeen: string[] = []): ValueOrigin {
    const { references, stars, subqueries, tests, windows } = expression;

    for (const test of tests) this.query(test, scope.ctes, scope);

    const fields = [
      ...subqueries.flatMap((subquery) => this.query(subquery, scope.ctes, scope)),
      ...stars.flatMap(
        (star) => expand(star, scope) ?? [{ name: UNNAMED, origin: lookUp(star.qualifier, scope) }],
      ),
    ];

    const ofWindows = windows.flatMap((name) => {
      const window = windowsSeen.includes(name) ? undefined : scope.windows.get(name);

      return window ? this.#expression(window, scope, [...windowsSeen, name]) : [];
    });

    return this.use(
      merged([
        ...references.map((path) => lookUp(path, scope)),
        ...fields.map((field) => (isNamed(field) ? field.origin : UNRESOLVED)),
        ...ofWindows,
      ]),
    );
  }

  #joins(joins: Join[], ctes: NameScope['ctes'], outer: NameScope | undefined): NameScope {
    let scope = emptyScope(ctes, outer);

    for (const { relation, on, using = [], onlyFilters } of joins) {
      const sources = this.#relation(relation, scope);
      const left = scope.fields;
      const right = sources[0]?.fields ?? [];

      const keys = using === 'natural' ? sharedNames(left, right) : using;

      const keyFields = keys.map((name) => ({
        name,
        origin: this.use(merged([left, right].map((side) => find(side, name) ?? UNRESOLVED))),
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

  /** The first has all of its fields. Joins in parentheses also keep their own sources in view. */
  #relation(relation: Relation, scope: NameScope): Source[] {
    const aliased = (fields: Field[], name: string[] = []): Source[] => [
      {
        qualifier: relation.alias === undefined ? name : [relation.alias],
        fields: renamed(fields, relation.columns),
      },
    ];

    switch (relation.kind) {
      case 'table':
        return aliased(...this.#table(relation.table, scope));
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

  #table(table: TableReference, { ctes }: NameScope): [Field[], string[]] {
    const parts = 'parts' in table ? table.parts : [];
    const cte = parts.length === 1 ? ctes.get(parts[0] ?? '') : undefined;

    if (cte) {
      this.ctesRead.push(cte);

      return [cte, parts];
    }

    const name = this.#catalogue.nameOf(table);
    const whole = parseWrittenName(name);

    this.reads.add(name);

    const mayHaveMoved = this.#catalogue.isAltered(name);
    const fields = this.#catalogue
      .columnsOf(name)
      ?.map((column) => ({ name: column, origin: this.#column(name, column), mayHaveMoved }));

    return [
      fields ??
        without(
          [openField((column) => this.#column(name, column), [name])],
          this.#catalogue.variables,
        ),
      'parts' in whole ? whole.parts : [],
    ];
  }

  /** One object for each column, so that sets can hold them. */
  #column(table: WrittenName, column: string): ValueOrigin {
    const key = `${table}\0${column}`;
    const origin = this.#columns.get(key) ?? {
      columns: new Set([{ table, column }]),
      hasGap: false,
    };

    this.#columns.set(key, origin);

    return origin;
  }
}

function openField(originOf: OpenField['originOf'], tables: string[] = []): OpenField {
  return { tables, originOf, except: [] };
}

function sharedNames(left: Field[], right: Field[]): string[] {
  const names = new Set(right.filter(isNamed).map(({ name }) => name));

  return left
    .filter(isNamed)
    .map(({ name }) => name)
    .filter((name) => names.has(name));
}
