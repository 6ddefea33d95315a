import type { TableName } from '../../model/names.js';
import { isShallowCloneType, METRIC_VIEW_TYPE } from '../../model/table-types.js';
import type { ColumnId, ColumnPool } from './column-pool.js';
import type { TableHistory } from './table-history.js';
import type { TracedColumns } from './traced-columns.js';

/** All that scoring, tagging and ranking know about a table. */
export interface TableFacts {
  key: string;
  fullName: string;
  name: TableName;
  type: string;
  owner: string | null;
  sources: string[];
  createdAt: number | null;
  createdBy: string | null;
  updatedAt: number | null;
  bytes: number | null;
  location: string | null;
  isDocumented: boolean;
  /** From the table's tags, or else its schema's, or else its catalog's. */
  status: 'certified' | 'deprecated' | null;
  columns: ColumnId[];
  /** Tables with the same identity are aliases of each other. */
  identity: string;
  /** The full names of the aliases that `foldAliases` merged into this table. */
  aliases: readonly string[];
  /** The tables that feed it directly, by key. */
  parents: ReadonlyMap<string, TracedColumns>;
  /** Whether any table feeds it or is fed by it. */
  hasLineage: boolean;
  history: TableHistory;
}

export interface LoadedTables {
  /** Sorted by key. */
  tables: TableFacts[];
  columns: ColumnPool;
  /** The present, as the map knows it. */
  now: number;
}

/** Whether dropping every other table would leave its rows intact. */
export function holdsOwnFiles({ type, history }: TableFacts): boolean {
  const isComputed = type === 'VIEW' || type === METRIC_VIEW_TYPE;

  return !isComputed && !isShallowCloneType(type) && !history.origin?.isShallow;
}

export function feeds(source: TableFacts, target: TableFacts): boolean {
  return target.parents.has(source.key);
}

export function areNeighbours(a: TableFacts, b: TableFacts): boolean {
  return feeds(a, b) || feeds(b, a);
}

export function sharedParents(a: TableFacts, b: TableFacts): string[] {
  const [fewer, more] = a.parents.size < b.parents.size ? [a, b] : [b, a];

  return [...fewer.parents.keys()].filter((parent) => more.parents.has(parent));
}

/** 1 if either feeds the other, else the Jaccard index of their direct parents. */
export function lineageSimilarity(a: TableFacts, b: TableFacts): number {
  if (areNeighbours(a, b)) return 1;
  if (a.parents.size === 0 || b.parents.size === 0) return 0;

  const shared = sharedParents(a, b).length;

  return shared / (a.parents.size + b.parents.size - shared);
}

export function haveCommonParent([first, ...others]: TableFacts[]): boolean {
  return [...(first?.parents.keys() ?? [])].some((parent) =>
    others.every((member) => member.parents.has(parent)),
  );
}
