import { z } from 'zod';
import {
  GraphEdge,
  Neighbours,
  NodeDetails,
  reportEdges,
  reportNeighbours,
  reportNode,
  reportTrace,
  Trace,
} from '../../features/lineage/graph-report.js';
import { reportTableGraph, TableGraph } from '../../features/lineage/table-graph-report.js';
import { fullName, keyOf } from '../../model/names.js';
import { paged } from '../../model/paging.js';
import type { Api } from '../api.js';
import { requireNode, requireTable } from './lookup.js';
import { NameQuery, name, PageQuery, TablePath } from './parameters.js';

const direction = z.enum(['upstream', 'downstream']);

export function addLineageRoutes(api: Api): void {
  api.add('GET /lineage/node', {
    summary: 'A table or a location',
    query: NameQuery,
    answer: NodeDetails,
    handle: async ({ latest, query }) =>
      reportNode(latest.view, await requireNode(latest, query.name), await latest.scopes()),
  });

  api.add('GET /lineage/edges', {
    summary: 'The edges into a node, or out of it',
    query: z.object({ name, direction, ...PageQuery.shape }),
    answer: paged(GraphEdge),
    handle: async ({ latest, query }) =>
      reportEdges(latest.view, await requireNode(latest, query.name), query.direction, query),
  });

  api.add('GET /lineage/neighbours', {
    summary: 'Every edge into a node, or every edge out of it and all its readers',
    query: z.object({ name, direction }),
    answer: Neighbours,
    handle: async ({ latest, query }) =>
      reportNeighbours(latest.view, await requireNode(latest, query.name), query.direction),
  });

  api.add('GET /lineage/trace', {
    summary: 'Where a column comes from and goes to',
    query: z.object({
      name,
      column: name,
      enough_edges: z.coerce
        .number()
        .int()
        .min(1)
        .optional()
        .describe('No further hop is taken in a direction that has given this many edges.'),
    }),
    answer: Trace,
    handle: async ({ latest, query }) =>
      reportTrace(
        latest.view,
        await requireNode(latest, query.name),
        query.column,
        query.enough_edges,
      ),
  });

  api.add('GET /catalog/table-lineage/{catalog}/{schema}/{table}', {
    summary: 'The tables around one',
    params: TablePath,
    query: z.object({ depth: z.coerce.number().int().min(1).max(8).default(3) }),
    answer: TableGraph,
    async handle({ latest, params, query }) {
      const table = await requireTable(latest, fullName(params));

      return reportTableGraph(latest.view, keyOf(table.name), query.depth);
    },
  });
}
