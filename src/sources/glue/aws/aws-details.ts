import type { S3 } from '@aws-sdk/client-s3';
import { getOrCreate } from '../../../model/collections.js';
import { isKind, LakemapError } from '../../../model/errors.js';
import type { Tag } from '../../../model/inventory.js';
import { fullName, parseGlueCatalog, type TableName } from '../../../model/names.js';
import { COLUMN_COUNTS, COLUMN_VALUES } from '../../../model/profiles.js';
import { ServiceFault } from '../../../network/service-fault.js';
import { accountOf, catalogNamedBy } from '../catalog-names.js';
import type { GlueSettings, ProfilingSettings } from '../config/reads.js';
import type { ReplyPage } from '../listings.js';
import { type DataflowReply, dataflowReply, type TableReply, tableReply } from '../replies.js';
import { type LakeFormationReply, lakeFormationReply, s3TagSet } from '../tags.js';
import { callerAccount } from './aws-listings.js';
import type { AwsClients } from './clients.js';
import { nameOfError } from './errors.js';
import { isolatingObjectFaults, required } from './faults.js';

export interface Script {
  text: string;
  dataflow: DataflowReply;
}

const PARTITIONS_PER_PAGE = 1000;
const LARGEST_SCRIPT = 5_000_000;
const NO_GRAPH: DataflowReply = { DagNodes: [], DagEdges: [] };

/** Undefined if the location is not on S3, or if the SDK would refuse its bucket, such as an ARN. */
export function parseS3(location: string | null): { Bucket: string; Key: string } | undefined {
  const [, Bucket, Key = ''] =
    /^s3[an]?:\/\/(?:[^/]*@)?([\w.-]+)(?:\/(.*))?$/is.exec(location ?? '') ?? [];

  return Bucket === undefined ? undefined : { Bucket, Key };
}

/** The calls that ask about one table, job, connection or bucket. */
export class AwsDetails {
  readonly #aws: AwsClients;
  readonly #call: AwsClients['call'];
  readonly #settings: GlueSettings;
  readonly #connections = new Map<string, Promise<string | undefined>>();
  readonly #buckets = new Map<string, Promise<Tag[]>>();

  constructor(aws: AwsClients, settings: GlueSettings) {
    this.#aws = aws;
    this.#call = (...call) =>
      isolatingObjectFaults(aws, settings.catalogId, () => aws.call(...call));
    this.#settings = settings;
  }

  /** The table may be in another account and region. Undefined if it does not exist. */
  async table(name: TableName): Promise<TableReply | undefined> {
    const { region, account } = parseGlueCatalog(name.catalog) ?? {};
    const input = { CatalogId: account, DatabaseName: name.schema, Name: name.table };
    const call = { action: 'glue:GetTable', subject: fullName(name), region };

    const reply = await this.#call('glue', call, (glue, options) =>
      glue.getTable(input, options),
    ).catch(ignoreNotFound);

    return reply && tableReply.safeParse(required(reply.Table, 'glue:GetTable')).data;
  }

  /** `isGone` means that Glue no longer finds the table that it has just listed. */
  async partitions(
    { catalog, schema, table }: TableName,
    NextToken: string | undefined,
  ): Promise<ReplyPage & { isGone: boolean }> {
    const input = {
      CatalogId: accountOf(catalog),
      DatabaseName: schema,
      TableName: table,
      ExcludeColumnSchema: !readsColumnStatistics(this.#settings.profiling),
      MaxResults: PARTITIONS_PER_PAGE,
      NextToken,
    };

    const call = { action: 'glue:GetPartitions', subject: `${schema}.${table}` };
    const reply = await this.#call('glue', call, (glue, options) =>
      glue.getPartitions(input, options),
    ).catch(ignoreNotFound);

    return {
      replies: reply ? required(reply.Partitions, `glue:GetPartitions on ${schema}.${table}`) : [],
      next: reply?.NextToken,
      isGone: reply === undefined,
    };
  }

  /** The tags assigned to the database or table itself, and with `withInherited` those above it. */
  async lakeFormationTags(
    { catalog, schema: database, table }: { catalog: string; schema: string; table?: string },
    { withInherited = false } = {},
  ): Promise<LakeFormationReply> {
    const CatalogId = accountOf(catalog);
    const subject = table === undefined ? database : `${database}.${table}`;

    const Resource =
      table === undefined
        ? { Database: { CatalogId, Name: database } }
        : { Table: { CatalogId, DatabaseName: database, Name: table } };

    const input = { CatalogId, Resource, ShowAssignedLFTags: !withInherited };
    const call = { action: 'lakeformation:GetResourceLFTags', subject };
    const reply = await this.#call('lakeformation', call, (client, options) =>
      client.getResourceLFTags(input, options),
    ).catch(ignoreNotFound);

    return lakeFormationReply.parse(reply ?? {});
  }

  bucketTags(Bucket: string): Promise<Tag[]> {
    return getOrCreate(this.#buckets, Bucket, () =>
      this.#s3Tags('s3:GetBucketTagging', (s3, options) =>
        s3.getBucketTagging({ Bucket }, options),
      ),
    );
  }

  /** A table's location is usually a folder, which is not an object and has no tags. */
  async objectTags(object: { Bucket: string; Key: string }): Promise<Tag[]> {
    if (object.Key === '') return [];

    return this.#s3Tags('s3:GetObjectTagging', (s3, options) =>
      s3.getObjectTagging(object, options),
    );
  }

  /** GetJobs takes no CatalogId: it lists the caller's jobs, whichever catalog is being read. */
  async catalogOfJobs(catalog: string): Promise<string> {
    if (this.#settings.catalogId === undefined) return catalog;

    return catalogNamedBy(catalog, { CatalogId: await callerAccount(this.#aws) });
  }

  async scriptAt(location: string): Promise<Script | undefined> {
    const text = await this.script(location);

    return text?.trim() ? { text, dataflow: await this.dataflow(text) } : undefined;
  }

  async script(location: string): Promise<string | undefined> {
    const object = parseS3(location);

    if (object === undefined && /^s3/i.test(location))
      throw new LakemapError('missing', "Its script's location names no valid bucket.");
    if (!object?.Key) return undefined;

    const call = { action: 's3:GetObject' };
    const { text, ETag, ContentType } = await this.#call('s3', call, async (s3, options) => {
      const { Body, ContentLength = 0, ...headers } = await s3.getObject(object, options);
      const text = ContentLength > LARGEST_SCRIPT ? undefined : await Body?.transformToString();

      return { ...headers, text };
    });

    // Any text could be a script, so only the headers can tell S3's reply from a proxy's error page.
    required(ContentType?.startsWith('text/html') ? undefined : ETag, call.action);

    return text;
  }

  /** The call has no `subject`, so that an error omits AWS's message, which can quote the script. */
  async dataflow(PythonScript: string): Promise<DataflowReply> {
    const action = 'glue:GetDataflowGraph';

    try {
      const { DagNodes, DagEdges } = await this.#call('glue', { action }, (glue, options) =>
        glue.getDataflowGraph({ PythonScript }, options),
      );

      return dataflowReply.parse({ DagNodes: required(DagNodes, action), DagEdges });
    } catch (error) {
      if (isKind(error, 'missing') && nameOfError(error.cause).startsWith('InvalidInput'))
        return NO_GRAPH;

      // A script that the service never finishes with would otherwise fail every run.
      throw isKind(error, 'transient') ? new ServiceFault(error.message) : error;
    }
  }

  connectionUrl(Name: string): Promise<string | undefined> {
    return getOrCreate(this.#connections, Name, async () => {
      const input = { CatalogId: this.#settings.catalogId, Name, HidePassword: true };
      const action = 'glue:GetConnection';

      const reply = await this.#call('glue', { action }, (glue, options) =>
        glue.getConnection(input, options),
      ).catch(ignoreNotFound);
      if (reply === undefined) return undefined;

      const { ConnectionProperties, SparkProperties } = required(reply.Connection, action);

      return ConnectionProperties?.JDBC_CONNECTION_URL ?? SparkProperties?.JDBC_CONNECTION_URL;
    });
  }

  async #s3Tags(
    action: string,
    send: (s3: S3, options: { abortSignal: AbortSignal }) => Promise<{ TagSet?: unknown }>,
  ): Promise<Tag[]> {
    const reply = await this.#call('s3', { action }, send).catch(ignoreNotFound);

    return reply ? s3TagSet.parse(required(reply.TagSet, action)) : [];
  }
}

function readsColumnStatistics({ parameters, includeColumns }: ProfilingSettings): boolean {
  return includeColumns && [...COLUMN_COUNTS, ...COLUMN_VALUES].some((each) => parameters[each]);
}

function ignoreNotFound(error: unknown): undefined {
  if (isKind(error, 'missing') && /^(EntityNotFound|NoSuch)/.test(nameOfError(error.cause)))
    return undefined;

  throw error;
}
