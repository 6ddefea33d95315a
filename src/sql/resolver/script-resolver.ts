import { groupBy } from '../../model/collections.js';
import type { SqlRequest, StatementLineage, WrittenName } from '../lineage.js';
import { type TableReference, writtenName } from '../names.js';
import type { Feed, Statement } from '../statements/statement.js';
import type { Query } from '../tree.js';
import { type Field, find, hasPosition, isNamed, merged, renamed } from './fields.js';
import { QueryResolver } from './query-resolver.js';
import { TableResolver } from './table-resolver.js';

/** Resolves a script's statements in order. Each sees the USE, tables and views of earlier ones. */
export class ScriptResolver {
  readonly #schemas: SqlRequest['schemas'];
  readonly #altered: Set<WrittenName>;
  readonly #created = new Map<WrittenName, string[] | undefined>();
  readonly #temporary = new Map<string, Field[]>();
  readonly #behindTemporary = new Map<Field[], WrittenName[]>();
  readonly #variables: string[] = [];
  #defaults: SqlRequest['defaults'];

  constructor({ schemas, altered, defaults }: SqlRequest) {
    this.#altered = new Set(altered);
    this.#schemas = schemas;
    this.#defaults = defaults;
  }

  resolve(statement: Statement<Query>): StatementLineage {
    const { operation, feeds, isTemporary = false } = statement;
    if (statement.use) this.#defaults = { ...this.#defaults, ...statement.use };

    this.#variables.push(...(statement.declares ?? []));

    const tables = new TableResolver({
      variables: this.#variables,
      nameOf: (table) => this.#nameOf(table),
      columnsOf: (table) => this.#columnsOf(table),
      isAltered: (table) => this.#altered.has(table),
    });
    const resolver = new QueryResolver(tables);

    const writes = statement.writes
      ? writtenName(statement.writes, isTemporary ? {} : this.#defaults)
      : null;
    const targetColumns =
      writes === null || statement.creates ? undefined : this.#columnsOf(writes);

    const isTargetAltered = writes !== null && !statement.creates && this.#altered.has(writes);

    const fields = feeds.flatMap((feed) => {
      const selected = resolver.query(feed.query, this.#temporary);

      return isTargetAltered && feed.naming === 'position'
        ? []
        : toTargetColumns(selected, feed, targetColumns);
    });
    const reads = new Set([
      ...tables.reads,
      ...tables.ctesRead.flatMap((cte) => this.#behindTemporary.get(cte) ?? []),
    ]);

    if (statement.reads) reads.add(this.#nameOf(statement.reads));
    if (statement.editsInPlace && writes !== null) reads.delete(writes);
    if (statement.creates && writes !== null)
      this.#remember(writes, fields, isTemporary, [...reads]);

    const outputs = [...groupBy(fields.filter(isNamed), ({ name }) => name)].map(
      ([name, alike]) => ({
        name,
        origin: resolver.use(merged(alike.map(({ origin }) => origin))),
      }),
    );

    return {
      operation,
      reads: [...reads],
      writes,
      changes: statement.changes ? this.#nameOf(statement.changes) : null,
      isTemporary,
      isOpaque: statement.isOpaque ?? false,
      outputs: outputs.map(({ name, origin }) => ({ name, from: [...origin.columns] })),
      stars: [...new Set(fields.flatMap((field) => (isNamed(field) ? [] : field.tables)))],
      used: [...resolver.used],
      unresolved: [
        ...outputs.filter(({ origin }) => origin.hasGap).map(({ name }) => name),
        ...(fields.every(isNamed) ? [] : ['*']),
      ],
    };
  }

  #nameOf(table: TableReference): WrittenName {
    return writtenName(table, this.#defaults);
  }

  #columnsOf(table: WrittenName): string[] | undefined {
    return (
      this.#created.get(table) ?? this.#schemas?.get(table)?.map((column) => column.toLowerCase())
    );
  }

  #remember(name: WrittenName, fields: Field[], isTemporary: boolean, reads: WrittenName[]): void {
    if (fields.length === 0) return;

    if (isTemporary) {
      this.#temporary.set(name, fields);
      this.#behindTemporary.set(fields, reads);
    } else {
      if (fields.every(hasPosition)) this.#altered.delete(name);
      else this.#altered.add(name);

      this.#created.set(
        name,
        fields.every(isNamed) ? fields.map((field) => field.name) : undefined,
      );
    }
  }
}

/** Maps a query's outputs to the columns of the table that it writes. */
function toTargetColumns(
  fields: Field[],
  { naming, except = [] }: Feed<Query>,
  target: string[] | undefined,
): Field[] {
  if (Array.isArray(naming)) return renamed(fields, naming);
  if (naming === 'filter') return [];
  if (naming === 'name' || target === undefined) return fields;

  if (naming === 'match') {
    return target.flatMap((name) => {
      const origin = find(fields, name);

      return origin ? { name, origin } : [];
    });
  }

  const columns = target.filter((column) => !except.includes(column));

  // Target columns beyond the query's last output take their default values.
  return renamed(fields, fields.every(hasPosition) ? columns.slice(0, fields.length) : columns);
}
