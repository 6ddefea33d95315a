import { useQueries } from '@tanstack/react-query';
import type { Neighbours } from '../../server/api-types.js';
import { apiQuery } from '../data/queries.js';
import { EdgeIndex } from './edge-index.js';
import {
  DIRECTIONS,
  type Direction,
  handleOf,
  type LineageEdge,
  type LineageNode,
  mergeEdges,
} from './graph.js';

interface Request {
  focus: LineageNode;
  /** A consumer comes with its edges. */
  ownEdges: LineageEdge[];
  column: string | undefined;
  opened: Record<Direction, string[]>;
}

interface LoadedEdges {
  index: EdgeIndex;
  isLoading: boolean;
  error: Error | null;
  retry: () => void;
}

/** Loads a column's whole trace, or else every edge of the focus and of the tables that were opened. */
export function useEdges({ focus, ownEdges, column, opened }: Request): LoadedEdges {
  const isTable = (name: string): boolean => focus.kind !== 'consumer' || name !== handleOf(focus);

  const sides = DIRECTIONS.flatMap((direction) =>
    [...new Set([handleOf(focus), ...opened[direction]])]
      .filter(isTable)
      .map((name) => apiQuery<Neighbours>('/lineage/neighbours', { name, direction })),
  );

  const queries = useQueries({
    queries: column
      ? [apiQuery<Neighbours>('/lineage/trace', { name: focus.name, column })]
      : sides,
  });

  const answers = queries.flatMap(({ data }) => data ?? []);
  const failed = queries.filter(({ isError }) => isError);

  return {
    index: new EdgeIndex(focus, mergeEdges(focus, ownEdges, answers)),
    isLoading: queries.some(({ isPending }) => isPending),
    error: failed[0]?.error ?? null,
    retry: () => {
      for (const query of failed) void query.refetch();
    },
  };
}
