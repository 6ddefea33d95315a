import type { Treatment } from '../model/treatments.js';
import type { TableReference } from './names.js';

// A query's syntax tree, reduced to what lineage depends on. Names are in lower case.

/** An expression, reduced to the things that it refers to. */
export interface Expression {
  references: string[][];
  /** As in `struct(*)`. */
  stars: Star[];
  subqueries: Query[];
  /** The subqueries of EXISTS, whose outputs do not flow into the value. */
  tests: Query[];
  windows: string[];
  measures: string[];
  /** For each reference, star and subquery that is counted, hashed or the like. */
  treatments?: Map<string[] | Star | Query, Treatment>;
}

export interface NamedExpression {
  name: string;
  value: Expression;
}

export interface Star {
  qualifier: string[];
  except: string[];
}

/** One expression can have several names, as `explode(m) AS (k, v)` has. */
export type SelectItem =
  | {
      names: string[];
      value: Expression;
      isAliased: boolean;
      /** Whether the value is only a dotted name. */
      isReference: boolean;
      /** The fields of a struct, if the expression that makes it shows them. */
      members?: NamedExpression[];
    }
  | { star: Star; replaced: Map<string, Expression> };

export interface Cte {
  name: string;
  columns: string[];
  query: Query;
}

export type Query = { ctes: Cte[]; isRecursive: boolean } & (
  | Select
  | SetOperation
  | { kind: 'relation'; relation: Relation }
);

export interface Select {
  kind: 'select';
  items: SelectItem[];
  from: Join[];
  windows: Map<string, Expression>;
  filter: Expression;
  /** GROUP BY, HAVING and QUALIFY, where a name is a column before it is an output. */
  grouping: Expression;
  /** ORDER BY and LIMIT, where a name is an output before it is a column. */
  ordering: Expression;
  isDistinct: boolean;
  isGrouped: boolean;
  /** Whether it has WHERE, LIMIT or another clause that leaves rows out. */
  isFiltered: boolean;
}

export interface SetOperation {
  kind: 'set';
  left: Query;
  right: Query;
  isByName: boolean;
  ordering: Expression;
}

export interface Join {
  relation: Relation;
  on?: Expression;
  using?: string[] | 'natural';
  /** A semi or anti join, which adds no columns. */
  onlyFilters?: boolean;
}

export type Relation = { alias?: string; columns: string[] } & RelationBody;

export interface TableRelation {
  kind: 'table';
  table: TableReference;
  /** Whether a function such as `table_changes` makes the rows. */
  isDerived?: boolean;
  /** The columns that the query itself gives to some files. */
  declared?: string[];
}

export type RelationBody =
  | TableRelation
  | { kind: 'query'; query: Query; isLateral: boolean }
  | { kind: 'joins'; joins: Join[] }
  | { kind: 'values'; rows: Expression[][] }
  /** A table function. If `isPositional`, output `i` comes from input `i`, or else from them all. */
  | { kind: 'function'; names: string[] | undefined; inputs: Expression[]; isPositional: boolean }
  /** PIVOT and UNPIVOT, which keep the columns that they do not mention. */
  | {
      kind: 'reshaped';
      input: Relation;
      consumed: Expression;
      made: NamedExpression[];
    };
