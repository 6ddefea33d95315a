import { useQueries } from '@tanstack/react-query';
import type { Neighbours, Trace } from '../../server/api-types.js';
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

type Answer = Neighbours & Partial<Trace>;

interface LoadedEdges {
  index: EdgeIndex;
  /** The trace may go on beyond these. */
  isTruncated: boolean;
  isLoading: boolean;
  error: Error | null;
  retry: () => void;
}

/** A column can reach most of an estate, which no page could list. */
const ENOUGH_EDGES = 1000;

/** Loads a column's trace, or else every edge of the focus and of the tables that were opened. */
export function useEdges({ focus, ownEdges, column, opened }: Request): LoadedEdges {
  const isTable = (name: string): boolean => focus.kind !== 'consumer' || name !== handleOf(focus);

  const sides = DIRECTIONS.flatMap((direction) =>
    [...new Set([handleOf(focus), ...opened[direction]])]
      .filter(isTable)
      .map((name) => apiQuery<Answer>('/lineage/neighbours', { name, direction })),
  );

  const queries = useQueries({
    queries: column
      ? [
          apiQuery<Answer>('/lineage/trace', {
            name: focus.name,
            column,
            enough_edges: ENOUGH_EDGES,
          }),
        ]
      : sides,
  });

  const answers = queries.flatMap(({ data }) => data ?? []);
  const failed = queries.filter(({ isError }) => isError);

  return {
    index: new EdgeIndex(focus, mergeEdges(focus, ownEdges, answers)),
    isTruncated: answers.some(({ is_truncated }) => is_truncated),
    isLoading: queries.some(({ isPending }) => isPending),
    error: failed[0]?.error ?? null,
    retry: () => {
      for (const query of failed) void query.refetch();
    },
  };
}
