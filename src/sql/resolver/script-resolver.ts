import { groupBy } from '../../model/collections.js';
import {
  type Projection,
  type SourceColumn,
  type SqlRequest,
  type StatementLineage,
  UNNAMED,
  type WrittenName,
} from '../lineage.js';
import {
  parseWrittenName,
  renamedTo,
  type TableReference,
  withoutLiveSchema,
  writtenName,
} from '../names.js';
import type { Feed, Statement } from '../statements/statement.js';
import type { Query } from '../tree.js';
import { ColumnUses } from './column-uses.js';
import {
  type Field,
  find,
  hasPosition,
  isNamed,
  merged,
  renamed,
  type ValueOrigin,
} from './fields.js';
import { projectionOf } from './projections.js';
import { QueryResolver } from './query-resolver.js';
import { TableResolver } from './table-resolver.js';

/** Resolves a script's statements in order. Each sees the USE, tables and views of earlier ones. */
export class ScriptResolver {
  readonly #schemas: SqlRequest['schemas'];
  readonly #altered: Set<WrittenName>;
  readonly #created = new Map<WrittenName, string[] | undefined>();
  readonly #temporary = new Map<string, Field[]>();
  readonly #behindTemporary = new Map<Field[], WrittenName[]>();
  readonly #temporaryProjections = new Map<string, Projection | null>();
  readonly #variables: string[] = [];
  readonly #isPipeline: boolean;
  #defaults: SqlRequest['defaults'];

  constructor({ schemas, altered, defaults }: SqlRequest, isPipeline: boolean) {
    this.#isPipeline = isPipeline;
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
    const uses = new ColumnUses();
    const resolver = new QueryResolver(tables, uses);

    const writes = statement.writes
      ? writtenName(this.#plain(statement.writes), isTemporary ? {} : this.#defaults)
      : null;
    const targetColumns =
      writes === null || statement.creates ? undefined : this.#columnsOf(writes);

    const isTargetAltered = writes !== null && !statement.creates && this.#altered.has(writes);

    const fields = feeds.flatMap((feed) => {
      const selected = uses.addAll(resolver.query(feed.query, this.#temporary));

      if (writes !== null && (feed.naming === 'position' || feed.fillsTarget))
        uses.addTable(writes);
      if (writes !== null && feed.picksReplacedRows) tables.reads.delete(writes);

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

    const projection = writes === null ? null : this.#projectionOf(statement);

    if (isTemporary && writes !== null)
      for (const name of this.#spellings(writes)) this.#temporaryProjections.set(name, projection);

    // Outputs with no name stay apart, since a view can name them by position.
    const byName = groupBy(fields.filter(isNamed), (field) =>
      field.name === UNNAMED ? field : field.name,
    );

    const outputs = [...byName.values()].map((alike) => ({
      name: alike[0]?.name ?? UNNAMED,
      origin: uses.add(merged(alike.map(({ origin }) => origin))),
    }));

    return {
      operation,
      reads: [...reads],
      writes,
      ...this.#alter(statement),
      isTemporary,
      isOpaque: statement.isOpaque ?? false,
      outputs: outputs.map(({ name, origin }) => ({ name, from: sourcesOf(origin) })),
      stars: [...new Set(fields.flatMap((field) => (isNamed(field) ? [] : field.tables)))],
      ...uses.list(),
      creation: statement.creation ?? null,
      copy: statement.clone ?? (statement.isView ? null : projection),
      unresolved: [
        ...outputs.filter(({ origin }) => origin.hasGap).map(({ name }) => name),
        ...(fields.every(isNamed) ? [] : ['*']),
      ],
    };
  }

  #projectionOf({ operation, feeds }: Statement<Query>): Projection | null {
    const feed = feeds.at(-1);

    // A partition with a fixed value is a column that the source does not have.
    if (!feed || !['CREATE', 'INSERT'].includes(operation) || feed.except?.length) return null;

    const projection = projectionOf(feed.query, this.#temporaryProjections);

    return projection && feed.isSampled ? 'filtered_projection' : projection;
  }

  #nameOf(table: TableReference): WrittenName {
    return writtenName(this.#plain(table), this.#defaults);
  }

  #plain(table: TableReference): TableReference {
    return this.#isPipeline ? withoutLiveSchema(table) : table;
  }

  /** A pipeline may also call its temporary view `LIVE.name`. */
  #spellings(view: string): string[] {
    return this.#isPipeline ? [view, `live.${view}`] : [view];
  }

  /** Returns whether there was such a view. Its name then means the table again. */
  #dropTemporary(view: TableReference): boolean {
    const name = writtenName(view);

    this.#temporary.delete(name);

    return this.#temporaryProjections.delete(name);
  }

  #alter(statement: Statement<Query>): Pick<StatementLineage, 'changes' | 'renamesTo'> {
    const dropped = statement.operation === 'DROP' ? statement.changes : undefined;
    if (dropped && this.#dropTemporary(dropped)) return { changes: null };

    const changes = statement.changes ? this.#nameOf(statement.changes) : null;
    if (changes === null || !statement.renamesTo) return { changes };

    const written = parseWrittenName(this.#nameOf(statement.renamesTo));
    const renamesTo = writtenName(renamedTo(parseWrittenName(changes), written));

    this.#created.set(renamesTo, this.#columnsOf(changes));
    if (this.#altered.has(changes)) this.#altered.add(renamesTo);

    return { changes, renamesTo };
  }

  #columnsOf(table: WrittenName): string[] | undefined {
    return (
      this.#created.get(table) ?? this.#schemas?.get(table)?.map((column) => column.toLowerCase())
    );
  }

  #remember(name: WrittenName, fields: Field[], isTemporary: boolean, reads: WrittenName[]): void {
    if (fields.length === 0) return;

    if (isTemporary) {
      for (const spelling of this.#spellings(name)) this.#temporary.set(spelling, fields);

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

function sourcesOf({ columns, treatments }: ValueOrigin): SourceColumn[] {
  return [...columns].map((column) => {
    const treatment = treatments?.get(column);

    return treatment ? { ...column, treatment } : column;
  });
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
