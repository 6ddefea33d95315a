import { splitName, withoutInstance } from '../../model/names.js';
import type { ColumnName, WrittenName } from '../../sql/lineage.js';
import { writtenName } from '../../sql/names.js';
import {
  type ResolvedName,
  readSql,
  resolveNames,
  type SqlContext,
} from '../lineage/sql-reading.js';
import type { JoinSpec } from './spec.js';

/** The main source or a join, with the joins nested under it. */
export interface SourceNode {
  alias: string;
  /** Undefined if they are not all known. */
  columns: string[] | undefined;
  /** Undefined if it has no such column, or its origin is unknown. */
  trace(column: string): ColumnName[] | undefined;
  /** For a table: assumes that it has a column which the inventory does not list yet. */
  assume?(column: string): ColumnName[];
  joins: SourceNode[];
}

type Rows = Pick<SourceNode, 'columns' | 'trace' | 'assume'>;

const UNKNOWN: Rows = { columns: undefined, trace: () => undefined };

export function isQuery(source: string): boolean {
  return /[\s(]/.test(source.replace(/`[^`]*`/g, '').trim());
}

/** Opens a metric view's sources, and gathers the tables behind them. */
export class MetricViewSources {
  readonly places = new Map<WrittenName, ResolvedName>();
  /** The columns that the queries among the sources use. */
  readonly used: ColumnName[] = [];
  hasAllTables = true;
  readonly #context: SqlContext;

  constructor(context: SqlContext) {
    this.#context = context;
  }

  async open({ name = '', source = '', joins }: JoinSpec): Promise<SourceNode> {
    const rows = await (isQuery(source) ? this.#query(source) : this.#table(source.trim()));
    const node: SourceNode = { alias: name.toLowerCase(), ...(rows ?? UNKNOWN), joins: [] };

    if (rows === undefined) this.hasAllTables = false;
    for (const join of joins) node.joins.push(await this.open(join));

    return node;
  }

  async #table(text: string): Promise<Rows | undefined> {
    const parts = splitName(text);
    if (parts === undefined) return undefined;

    // A name of two parts is in the view's own catalog by definition, whether or not we can see it.
    const { catalog, instance } = this.#context;
    const table = writtenName(
      { parts },
      { catalog: catalog && withoutInstance(catalog, instance) },
    );

    const placed = (await resolveNames([table], this.#context)).get(table);
    if (placed === undefined) return undefined;

    this.places.set(table, placed);
    const columns = placed.table?.columns?.map(({ name }) => name.toLowerCase());

    return {
      columns,
      trace: (column) => (columns?.includes(column) === false ? undefined : [{ table, column }]),
      assume: (column) => [{ table, column }],
    };
  }

  async #query(sql: string): Promise<Rows | undefined> {
    const analysis = await readSql(sql, undefined, this.#context);
    if ('failure' in analysis) return undefined;

    const { statements, places } = analysis.result;
    const [statement] = statements;
    if (statement?.operation !== 'SELECT') return undefined;

    const { reads, outputs, stars, unresolved } = statement;
    const [starred, rival] = stars;

    this.used.push(...statement.used, ...statement.mayUse);
    for (const [name, placed] of places) this.places.set(name, placed);
    if (!reads.every((name) => places.has(name))) this.hasAllTables = false;

    return {
      columns: unresolved.includes('*') ? undefined : outputs.map(({ name }) => name),
      trace: (column) =>
        outputs.find(({ name }) => name === column)?.from ??
        (starred !== undefined && rival === undefined ? [{ table: starred, column }] : undefined),
    };
  }
}
