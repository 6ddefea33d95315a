import { z } from 'zod';
import { compareText } from '../../../text/phrases.js';
import { type JobReply, text } from '../replies.js';
import type { JobEndpoint, JobGraphNode } from './graph.js';
import { serviceEndpoint } from './services.js';

const texts = z.array(z.string()).catch([]);

/** Redshift's nodes wrap their values in `{Value}`, and Snowflake's mostly do not. */
const option = z
  .union([z.string(), z.object({ Value: z.string() }).transform(({ Value }) => Value)])
  .optional()
  .catch(undefined);

// There are some seventy kinds of node. They share member names, so one schema reads them all.
const visualNode = z.looseObject({
  Inputs: texts,
  Database: text,
  Table: text,
  Path: text,
  Paths: texts,
  ConnectionName: text,
  ConnectionType: text,
  ConnectionTable: text,
  Query: text,
  SqlQuery: text,
  Data: z
    .looseObject({
      Connection: option,
      Database: option,
      Schema: option,
      Table: option,
      CatalogDatabase: option,
      CatalogTable: option,
      SampleQuery: option,
    })
    .optional()
    .catch(undefined),
});

type VisualNode = z.output<typeof visualNode>;

/** The members that hold a node's connection options. */
const OPTIONS = ['ConnectionOptions', 'StreamingOptions', 'AdditionalOptions', 'Data'];

export function visualGraph(
  { CodeGenConfigurationNodes: nodes }: JobReply,
  region: string,
): JobGraphNode[] {
  return Object.entries(nodes)
    .sort(([a], [b]) => compareText(a, b))
    .map(([id, wrapper]) => {
      const [type = 'Unknown', members] = Object.entries(wrapper).find(([, value]) => value) ?? [];
      const node = visualNode.safeParse(members).data ?? visualNode.parse({});

      // A kind that the SDK does not know arrives with no members, and so with no inputs.
      const isSource = type.endsWith('Source') || type === 'Unknown';
      const role = type.endsWith('Target') ? 'sink' : isSource ? 'source' : 'transform';

      return {
        id,
        type,
        role,
        inputs: node.Inputs,
        sql: node.SqlQuery,
        endpoint: role === 'transform' ? undefined : endpointOf(type, node, region),
      };
    });
}

function endpointOf(type: string, node: VisualNode, region: string): JobEndpoint | undefined {
  const { Database: database, ConnectionName: connection, Data: data } = node;
  const table = node.Table ?? node.ConnectionTable ?? node.Query;
  const paths = node.Path === undefined ? node.Paths : [node.Path];

  const options = [node, ...OPTIONS.map((member) => Object(node[member]))].flatMap(Object.entries);
  const service = serviceEndpoint(`${type} ${node.ConnectionType}`, options, region);

  if (service && !type.includes('Catalog')) return service;
  if (data) return warehouseEndpoint(type, data);
  if (connection && table)
    return { kind: 'jdbc', engine: node.ConnectionType, connection, database, table };
  if (database && table) return { kind: 'catalog', database, table };

  return paths.length > 0 ? { kind: 's3', paths } : undefined;
}

function warehouseEndpoint(
  type: string,
  data: NonNullable<VisualNode['Data']>,
): JobEndpoint | undefined {
  if (data.CatalogDatabase && data.CatalogTable) {
    return { kind: 'catalog', database: data.CatalogDatabase, table: data.CatalogTable };
  }

  const engine = /Redshift|Snowflake/.exec(type)?.[0];
  const table = data.Table ? [data.Schema, data.Table].filter(Boolean).join('.') : data.SampleQuery;

  return engine && table
    ? { kind: 'jdbc', engine, connection: data.Connection, database: data.Database, table }
    : undefined;
}
