import { z } from '@hono/zod-openapi';
import { readTables } from '../../features/inventory/store/tables.js';
import { traceColumn } from '../../features/lineage/graph-report.js';
import { countEdges, pageOfEdges, type StoredEdge } from '../../features/lineage/store/edges.js';
import { isMissed } from '../../features/runs/run-report.js';
import { type LineageNode, nodeKey } from '../../model/lineage.js';
import { normaliseLocation } from '../../model/locations.js';
import { fullName } from '../../model/names.js';
import { pageKeys } from '../../model/paging.js';
import { type Feature, LINEAGE_FEATURES } from '../../model/source.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { type ApiRoutes, text } from '../api.js';
import type { GraphEdge, GraphNode, NodeDetails } from '../contract.js';
import type { Snapshot } from '../run-cache.js';
import { explainGap } from '../scan-status.js';
import type { Services } from '../services.js';
import * as shapes from '../shapes.js';
import { paged, words, yes } from '../shapes.js';
import { byName, noSuchTable, scanned, tableKey } from './lookup.js';

const FEATURES: Feature[] = [...LINEAGE_FEATURES, 'jobs', 'foreign_catalogs'];
const MOST_GAPS = 5;
const FIRST = { offset: 0, limit: 1 };

export function addLineageRoutes(api: ApiRoutes, services: Services): void {
  api.add(
    'get',
    '/lineage/node',
    {
      summary: 'A table or a location',
      query: byName,
      answer: z.object({ ...shapes.node.shape, columns: words, gaps: words }),
    },
    async ({ query }): Promise<NodeDetails> => {
      const snapshot = await scanned(services);
      const { node, columns } = await findNode(snapshot.view, query.name);

      return {
        ...(await counter(snapshot.view, [node]))(node),
        columns,
        gaps: await gapsIn(snapshot),
      };
    },
  );

  api.add(
    'get',
    '/lineage/edges',
    {
      summary: 'The edges into a node, or out of it',
      query: z.object({
        ...byName.shape,
        direction: z.enum(['upstream', 'downstream']),
        ...pageKeys,
      }),
      answer: paged(shapes.edge),
    },
    async ({ query: { name, direction, offset, limit } }) => {
      const { view } = await scanned(services);
      const key = nodeKey((await findNode(view, name)).node);

      const items = await toGraphEdges(
        view,
        await pageOfEdges(view, key, direction, { offset, limit }),
      );

      return {
        items,
        total: (await countEdges(view, [key], direction)).get(key) ?? 0,
        offset,
        limit,
      };
    },
  );

  api.add(
    'get',
    '/lineage/trace',
    {
      summary: 'Where a column comes from and goes to',
      query: z.object({ ...byName.shape, column: text().min(1) }),
      answer: z.object({ edges: z.array(shapes.edge), is_truncated: yes }),
    },
    async ({ query }) => {
      const { view } = await scanned(services);
      const { node } = await findNode(view, query.name);
      const { edges, isTruncated } = await traceColumn(view, nodeKey(node), query.column);

      return { edges: await toGraphEdges(view, edges), is_truncated: isTruncated };
    },
  );
}

/** What is not a table of the map is known only from the edges that touch it. */
async function findNode(
  view: View,
  name: string,
): Promise<{ node: LineageNode; columns: string[] }> {
  const key = tableKey(name);
  const table = (await readTables(view, [key])).get(key);

  if (table) {
    const columns = table.columns?.map((column) => column.name) ?? [];

    return { node: { name: fullName(table.name), kind: 'table', type: table.type }, columns };
  }

  for (const candidate of new Set([normaliseLocation(name), key])) {
    const [outflow] = await pageOfEdges(view, candidate, 'downstream', FIRST);
    if (outflow)
      return {
        node: outflow.source,
        columns: [...new Set(outflow.columns.map(({ source }) => source))],
      };

    const [inflow] = await pageOfEdges(view, candidate, 'upstream', FIRST);
    if (inflow)
      return {
        node: inflow.target,
        columns: [...new Set(inflow.columns.map(({ target }) => target))],
      };
  }

  throw noSuchTable(name);
}

async function gapsIn(snapshot: Snapshot): Promise<string[]> {
  const scopes = await snapshot.scopes();

  const missed = scopes
    .filter((scope) => isMissed(scope) && FEATURES.includes(scope.feature))
    .map(explainGap);
  const lacking = scopes
    .filter(
      ({ feature, state }) =>
        feature === 'table_lineage' && (state === 'absent' || state === 'off'),
    )
    .map(
      ({ source, state }) =>
        `Lineage is ${state === 'off' ? 'switched off for' : 'not provided by'} ${source}.`,
    );

  return [...missed, ...lacking].slice(0, MOST_GAPS);
}

async function counter(
  view: View,
  nodes: LineageNode[],
): Promise<(node: LineageNode) => GraphNode> {
  const keys = new Set(nodes.map(nodeKey));
  const [upstream, downstream] = [
    await countEdges(view, keys, 'upstream'),
    await countEdges(view, keys, 'downstream'),
  ];

  return (node) => {
    const key = nodeKey(node);

    return {
      ...node,
      key,
      upstream_count: upstream.get(key) ?? 0,
      downstream_count: downstream.get(key) ?? 0,
    };
  };
}

async function toGraphEdges(view: View, edges: StoredEdge[]): Promise<GraphEdge[]> {
  const withCounts = await counter(
    view,
    edges.flatMap(({ source, target }) => [source, target]),
  );

  return edges.map(
    ({ source, target, kind, columns, sql, entityTypes, jobs = [], origins, lastSeen }) => ({
      source: withCounts(source),
      target: withCounts(target),
      kind,
      columns,
      sql,
      entity_types: entityTypes,
      jobs,
      origins,
      last_seen: isoTime(lastSeen),
    }),
  );
}
