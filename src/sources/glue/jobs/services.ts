// The datasets of services that are not reached over JDBC, named as DataHub names them.

import { compact } from 'es-toolkit/array';
import { parseJson } from '../../../text/json.js';
import type { JobEndpoint } from './graph.js';

/** Gives a connection option by its name in lower case and without punctuation, as scripts and visual jobs spell them apart. */
type Option = (name: string) => string | undefined;

type Datasets = { name: string; instance?: string | undefined }[];

const SERVICES: Record<
  string,
  [platform: string, find: (option: Option, region: string) => Datasets]
> = {
  dynamodb: ['dynamodb', dynamoTables],
  kinesis: [
    'kinesis',
    (option) => named(option('streamname') ?? option('streamarn')?.split('/')[1]),
  ],
  kafka: ['kafka', kafkaTopics],
  mongodb: ['mongodb', (option) => dotted(option('database'), option('collection'))],
  documentdb: ['mongodb', (option) => dotted(option('database'), option('collection'))],
  azurecosmos: [
    'cosmosdb',
    (option) => dotted(option('sparkcosmosdatabase'), option('sparkcosmoscontainer')),
  ],
  opensearch: ['opensearch', (option) => named(option('opensearchresource'))],
  bigquery: ['bigquery', (option) => named(option('table'))],
  azuresql: ['mssql', sqlTable],
  saphana: ['hana', sqlTable],
  teradata: ['teradata', sqlTable],
  vertica: ['vertica', sqlTable],
  athena: ['athena', (option) => dotted(option('schemaname'), option('connectiontable'))],
};

/** `type` is a connection type, such as `marketplace.athena`, or the kind of a visual node. */
export function serviceEndpoint(
  type: string,
  options: Iterable<[string, unknown]>,
  region: string,
): JobEndpoint | undefined {
  const [, service] =
    Object.entries(SERVICES).find(([name]) => type.toLowerCase().includes(name)) ?? [];
  if (service === undefined) return undefined;

  const values = new Map(
    [...options].map(([name, value]) => [name.toLowerCase().replace(/\W/g, ''), value]),
  );

  const option: Option = (name) => {
    const value = values.get(name);

    return typeof value === 'string' && value !== '' && !value.includes('\0') ? value : undefined;
  };

  const [platform, find] = service;
  const datasets = find(option, region);

  return datasets.length > 0 ? { kind: 'service', platform, datasets } : undefined;
}

/** A table that is given by its name alone is in the job's own region. */
function dynamoTables(option: Option, ownRegion: string): Datasets {
  const written =
    option('dynamodbtablearn') ??
    option('dynamodbinputtablename') ??
    option('dynamodboutputtablename');
  const [, region = ownRegion, account, table = written] =
    /^arn:[^:]*:dynamodb:([^:]+):(\d+):table\/([^/]+)/.exec(written ?? '') ?? [];

  return table ? [{ name: `${region}.${table}`, instance: account }] : [];
}

/** `assign` is JSON that maps topics to their partitions. */
function kafkaTopics(option: Option): Datasets {
  const assigned = Object.keys(Object(parseJson(option('assign') ?? '')));

  return named(...(option('topicname')?.split(',') ?? assigned));
}

/** Two databases may each have a `dbo.orders`, so a name without its database goes under its connection's. */
function sqlTable(option: Option): Datasets {
  const name = (option('dbtable') ?? option('table'))?.toLowerCase();
  if (name === undefined || /[\s(]/.test(name)) return [];

  return [{ name, instance: name.split('.').length < 3 ? option('connectionname') : undefined }];
}

function dotted(...parts: (string | undefined)[]): Datasets {
  return parts.includes(undefined) ? [] : named(parts.join('.'));
}

function named(...names: (string | undefined)[]): Datasets {
  return compact(names.map((name) => name?.trim())).map((name) => ({ name }));
}
