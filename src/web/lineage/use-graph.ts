import { useQueries } from '@tanstack/react-query';
import type { GraphEdge, GraphNode, Paged, Trace } from '../../server/api-types.js';
import { apiQuery, useApi } from '../data/queries.js';
import { useAddress } from '../navigation/addresses.js';
import { type Graph, type GraphDirection, graphAround } from './graph.js';

const EDGES_PER_STEP = 8;
const DIRECTIONS = ['upstream', 'downstream'] as const;

interface GraphState {
  graph: Graph;
  isLoading: boolean;
  isTruncated: boolean;
  error: Error | null;
  retry: () => void;
}

/** Each time a name appears in the address's `upstream` or `downstream`, one more page is drawn. */
export function useGraph(focus: GraphNode, column: string | undefined): GraphState {
  const { params } = useAddress();
  const { name } = focus;
  const trace = useApi<Trace>('/lineage/trace', { name, column }, { enabled: Boolean(column) });

  const steps = DIRECTIONS.flatMap((direction) =>
    stepsOf([name, ...params.getAll(direction)], direction),
  );

  const pages = useQueries({
    queries: (column ? [] : steps).map((step) =>
      apiQuery<Paged<GraphEdge>>('/lineage/edges', step),
    ),
  });

  const edges = column ? (trace.data?.edges ?? []) : pages.flatMap(({ data }) => data?.items ?? []);
  const queries = column ? [trace] : pages;
  const failed = queries.filter(({ isError }) => isError);

  return {
    graph: graphAround(focus, edges),
    isLoading: queries.some(({ isPending }) => isPending),
    isTruncated: trace.data?.is_truncated ?? false,
    error: failed[0]?.error ?? null,
    retry: () => {
      for (const query of failed) void query.refetch();
    },
  };
}

function stepsOf(names: string[], direction: GraphDirection): Record<string, string | number>[] {
  return names.map((name, index) => ({
    name,
    direction,
    offset: names.slice(0, index).filter((earlier) => earlier === name).length * EDGES_PER_STEP,
    limit: EDGES_PER_STEP,
  }));
}
