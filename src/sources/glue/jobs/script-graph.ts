import { groupBy, sortedByKey } from '../../../model/collections.js';
import type { DataflowReply } from '../replies.js';
import type { JobEndpoint, JobGraphNode } from './graph.js';
import { type Literal, parseLiteral } from './python-literal.js';
import { serviceEndpoint } from './services.js';

const ROLES = new Map<string, JobGraphNode['role']>([
  ['DataSource', 'source'],
  ['DataSink', 'sink'],
]);

export function scriptGraph(
  { DagNodes, DagEdges }: DataflowReply,
  storesSql: boolean,
  region: string,
): JobGraphNode[] {
  const incoming = groupBy(DagEdges, (edge) => edge.Target);

  return DagNodes.map(({ Id, NodeType, Args }) => {
    const role = ROLES.get(NodeType) ?? 'transform';
    const inputs = (incoming.get(Id) ?? []).map((edge) => edge.Source);
    const node = { id: Id, type: NodeType, role, inputs };

    // The arguments of a source or sink can hold a password, so only the table or path is kept.
    if (role !== 'transform') {
      const args = new Map(Args.map(({ Name, Value }) => [Name, parseLiteral(Value)]));

      return { ...node, endpoint: endpointOf(args, region) };
    }

    const kept = Args.filter(({ Name, Value }) => storesSql || !holdsSql(NodeType, Name, Value));
    const written = Object.fromEntries(kept.map(({ Name, Value }) => [Name, Value]));

    return { ...node, arguments: sortedByKey(written) };
  });
}

function holdsSql(nodeType: string, name: string, value: string): boolean {
  return /sql|query/i.test(`${nodeType} ${name}`) || /\bselect\s/i.test(value);
}

function endpointOf(args: Map<string, Literal>, region: string): JobEndpoint | undefined {
  const written = args.get('connection_options');
  const options = written instanceof Map ? written : new Map<string, Literal>();

  const database = textOf(args.get('database'));
  const table = textOf(args.get('table_name'));
  const catalogId = textOf(args.get('catalog_id'));

  if (database && table) {
    // With the account in a variable, any guess could put the edge in the wrong one.
    return args.has('catalog_id') && !catalogId
      ? undefined
      : { kind: 'catalog', database, table, catalogId };
  }

  const service = serviceEndpoint(textOf(args.get('connection_type')) ?? '', options, region);
  if (service) return service;

  const paths = [options.get('path'), options.get('paths')]
    .flat()
    .flatMap((path) => textOf(path) ?? []);
  if (paths.length > 0) return { kind: 's3', paths };

  const remoteTable = textOf(options.get('dbtable') ?? options.get('query'));
  if (remoteTable === undefined) return undefined;

  return {
    kind: 'jdbc',
    engine: textOf(args.get('connection_type')),
    url: textOf(options.get('url')),
    connection: textOf(options.get('connectionName') ?? args.get('catalog_connection')),
    database: textOf(options.get('database')),
    table: remoteTable,
  };
}

function textOf(literal: Literal): string | undefined {
  return typeof literal === 'string' && literal !== '' && !literal.includes('\0')
    ? literal
    : undefined;
}
