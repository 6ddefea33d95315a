import { groupBy } from '../../model/collections.js';
import { ALL_COLUMNS, GUESS_MARK } from '../../model/consumers.js';
import type { Table } from '../../model/inventory.js';
import { type ColumnPair, type LineageNode, nodeKey } from '../../model/lineage.js';
import type { View } from '../../store/schema.js';
import { readSummaries, readTables, type TableSummary } from '../inventory/store/tables.js';
import { aliasKeysOf } from './store/aliases.js';
import { type ActiveEdge, activeEdgesAround, type Direction, NO_ACTIVITY } from './store/edges.js';
import { ENDS_OF, type GraphPosition } from './walk.js';

/**
 * How the far end of an edge depends on the position at its near end.
 * - `table`: the position is a whole table.
 * - `values`: the column's values flow along the edge, as `pair` says.
 * - `filter`: its SQL uses the column but no mapping does, so any row or column may depend on it.
 * - `unknown`: neither its mappings nor its SQL say.
 * - `none`: it is known to use only other columns.
 */
export type Dependence =
  | { via: 'values'; pair: ColumnPair }
  | { via: 'table' | 'filter' | 'unknown' | 'none'; pair?: undefined };

export type FlowStep<From> = Dependence & { from: From; edge: ActiveEdge; to: LineageNode };

/** Follows tables and columns along edges, and across to their aliases. Use one for each walk. */
export function followFlows<From extends GraphPosition>(
  view: View,
  direction: Direction,
): (frontier: From[]) => Promise<FlowStep<From>[]> {
  const { near, far } = ENDS_OF[direction];
  const crossed = new Set<string>();

  /** Each set of aliases is crossed once, or a large one would cost the square of its size. */
  const acrossAliases = async (
    frontier: From[],
    linked: Set<string>,
  ): Promise<FlowStep<From>[]> => {
    const aliases = await aliasKeysOf(
      view,
      frontier.map(({ node }) => node),
    );
    const tables = await readSummaries(view, [...new Set(aliases.values())].flat());

    return frontier.flatMap((from) => {
      const [names = [], own] = [aliases.get(from.node), tables.get(from.node)];
      const crossing = JSON.stringify([names[0], from.column, from.variant]);
      if (own === undefined || crossed.has(crossing)) return [];

      crossed.add(crossing);

      return names.flatMap((key): FlowStep<From> | [] => {
        const other = tables.get(key);
        if (other === undefined || key === from.node || linked.has(`${from.node} ${key}`))
          return [];

        const edge = direction === 'downstream' ? aliasEdge(own, other) : aliasEdge(other, own);

        return {
          from,
          edge,
          to: edge[far],
          ...(from.column ? sameName(from.column) : { via: 'table' }),
        };
      });
    });
  };

  return async (frontier) => {
    const positions = groupBy(frontier, ({ node }) => node);
    const around = await activeEdgesAround(view, positions.keys(), direction);
    const edges = around.filter(({ kind }) => kind !== 'LOCATION');

    const hasColumns = frontier.some(({ column }) => column !== undefined);
    const starred = hasColumns
      ? edges.filter(({ usedColumns }) => usedColumns?.includes(ALL_COLUMNS))
      : [];
    const farTables = await readTables(
      view,
      starred.map((edge) => nodeKey(edge[far])),
    );

    const steps = edges.flatMap((edge) => {
      const farTable = farTables.get(nodeKey(edge[far]));

      return (positions.get(nodeKey(edge[near])) ?? []).flatMap((from) =>
        dependences(edge, direction, from.column, farTable).map((how) => ({
          ...how,
          from,
          edge,
          to: edge[far],
        })),
      );
    });

    const links = edges.filter(({ kind }) => kind === 'COPY');
    const linked = new Set(links.map((edge) => `${nodeKey(edge[near])} ${nodeKey(edge[far])}`));

    return [...steps, ...(await acrossAliases(frontier, linked))];
  };
}

/** Whether it stands for two names of the same files, which no stored edge joins. */
export function isAliasEdge({ kind, origins }: ActiveEdge): boolean {
  return kind === 'COPY' && origins.includes('storage_path');
}

function dependences(
  { kind, columns, usedColumns, hasUnknownColumns }: ActiveEdge,
  direction: Direction,
  column: string | undefined,
  farTable: Table | undefined,
): Dependence[] {
  if (column === undefined) return [{ via: 'table' }];

  const pairs = columns.filter((pair) => pair[ENDS_OF[direction].near].toLowerCase() === column);
  if (pairs.length > 0) return pairs.map((pair) => ({ via: 'values', pair }));

  const usesAll = usedColumns?.includes(ALL_COLUMNS);
  const isMapped = columns.length > 0;
  const farHasIt = farTable?.columns?.some(({ name }) => name.toLowerCase() === column);

  if ((kind === 'COPY' && !isMapped) || (usesAll && farHasIt)) return [sameName(column)];
  if (direction === 'upstream') return [{ via: isMapped ? 'none' : 'unknown' }];
  if (usedColumns?.includes(column)) return [{ via: 'filter' }];

  // The far end lacks the column, so a star may pass it on under another name, or not at all.
  const mayUseIt = usesAll || usedColumns?.includes(column + GUESS_MARK);

  return [
    {
      via:
        mayUseIt || hasUnknownColumns || (!isMapped && usedColumns === null) ? 'unknown' : 'none',
    },
  ];
}

function sameName(column: string): Dependence {
  return { via: 'values', pair: { source: column, target: column } };
}

function aliasEdge(...ends: [TableSummary, TableSummary]): ActiveEdge {
  const [source, target] = ends.map(
    ({ fullName, type }): LineageNode => ({ name: fullName, kind: 'table', type }),
  ) as [LineageNode, LineageNode];

  return { source, target, kind: 'COPY', origins: ['storage_path'], columns: [], ...NO_ACTIVITY };
}
