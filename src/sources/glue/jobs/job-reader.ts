import { type LakemapError, recover } from '../../../model/errors.js';
import type { GlueJob, JobNode, RemoteDatabase } from '../../../model/jobs.js';
import { parseGlueCatalog } from '../../../model/names.js';
import type { Note } from '../../../model/notes.js';
import { ServiceFault } from '../../../network/service-fault.js';
import { analyser } from '../../../sql/analyser.js';
import { failureNote } from '../../../sql/failures.js';
import { DIALECTS, type SqlDialect } from '../../../sql/lineage.js';
import { keptText } from '../../../sql/mask.js';
import { parseWrittenName } from '../../../sql/names.js';
import type { AwsDetails, Script } from '../aws/aws-details.js';
import { accountOf, catalogNamedBy } from '../catalog-names.js';
import type { GlueSettings } from '../config/reads.js';
import type { MappedRecords } from '../records.js';
import type { JobReply } from '../replies.js';
import type { JdbcEndpoint, JobGraphNode } from './graph.js';
import { datasetIn, isQuery, parseJdbcUrl, platformOfEngine, remoteTable } from './jdbc.js';
import { graphWarnings, jobUnread, scriptUnread } from './job-notes.js';
import { scriptGraph } from './script-graph.js';
import { visualGraph } from './visual-graph.js';

interface JobContext {
  settings: GlueSettings;
  /** Looks up scripts and connections, which an export does not have. */
  details: AwsDetails | undefined;
  /** The catalog under which the job's record is stored. */
  catalog: string;
  /** The catalog of the account in which the job runs, which is the default for its tables. */
  runsIn: string;
}

type ResolvedSql = Pick<JobNode, 'ends' | 'database' | 'dialect' | 'sql'>;

/** Turns one job's entry into a record, with the sources and sinks of its graph resolved. */
export class JobReader {
  readonly #context: JobContext;
  readonly #faults: LakemapError[] = [];
  readonly #notes: Note[] = [];

  constructor(context: JobContext) {
    this.#context = context;
  }

  async read(reply: JobReply): Promise<MappedRecords> {
    const { settings, catalog, runsIn } = this.#context;
    const { region = '' } = parseGlueCatalog(runsIn) ?? {};

    const visual = visualGraph(reply, region);
    const script = await this.#scriptOf(reply, visual.length > 0);
    const isIncomplete = this.#faults.length > 0;

    const keepsText = settings.sql.definitions === 'whole';
    const scripted = await this.#resolveAll(
      script ? scriptGraph(script.dataflow, keepsText, region) : [],
    );
    const nodes = visual.length > 0 ? await this.#resolveAll(visual) : scripted;
    const keepsScript = settings.storesScripts && keepsText && scripted.length === 0;

    const content: GlueJob = {
      name: reply.Name,
      description: reply.Description || null,
      role: reply.Role ?? null,
      createdAt: reply.CreatedOn,
      updatedAt: reply.LastModifiedOn,
      scriptLocation: reply.Command?.ScriptLocation || null,
      nodes,
      scriptNodes: visual.length > 0 ? scripted : undefined,
      script: keepsScript ? script?.text : undefined,
    };

    const [first] = this.#faults;
    const failure = this.#faults.find((each) => each instanceof ServiceFault);
    const fault = failure && jobUnread(reply.Name, failure).message;

    return {
      items: [{ kind: 'jobs', name: { catalog }, part: reply.Name, content, isIncomplete, fault }],
      notes: first ? [jobUnread(reply.Name, first)] : [...this.#notes, ...graphWarnings(nodes)],
    };
  }

  /** A visual job's lineage needs no script, so an unreadable script is only a warning. */
  async #scriptOf({ Command }: JobReply, isVisual: boolean): Promise<Script | undefined> {
    const { settings, details } = this.#context;
    const location = Command?.ScriptLocation;
    if (location === undefined || (isVisual && !settings.storesScripts)) return undefined;

    const script = await this.#lookUp(details?.scriptAt(location));
    if (isVisual) this.#notes.push(...this.#faults.splice(0).map(scriptUnread));

    return script;
  }

  async #resolveAll(graph: JobGraphNode[]): Promise<JobNode[]> {
    const nodes: JobNode[] = [];

    for (const node of graph) {
      const faultsBefore = this.#faults.length;
      const resolved = await this.#resolve(node);

      nodes.push(
        this.#faults.length > faultsBefore ? { ...resolved, isUnresolved: true } : resolved,
      );
    }

    return nodes;
  }

  async #resolve({ endpoint, sql, ...node }: JobGraphNode): Promise<JobNode> {
    switch (endpoint?.kind) {
      case 'catalog': {
        const catalog = catalogNamedBy(this.#context.runsIn, { CatalogId: endpoint.catalogId });
        const table = { catalog, schema: endpoint.database, table: endpoint.table };

        return { ...node, ends: [{ table, type: null }] };
      }
      case 's3':
        return { ...node, ends: endpoint.paths.map((path) => ({ path })) };
      case 'service': {
        const { platform, datasets } = endpoint;
        const stamp = this.#context.settings.platformStamps[platform];

        // DataHub takes a DynamoDB table's account for its platform instance.
        const own = platform === 'dynamodb' ? accountOf(this.#context.runsIn) : undefined;

        const ends = datasets.map(({ name, instance = own }) => ({
          dataset: { platform, name, ...stamp, instance: stamp?.instance ?? instance },
        }));

        return { ...node, ends };
      }
      case 'jdbc': {
        const database = await this.#databaseOf(endpoint);

        if (database === undefined) return { ...node, ends: [] };
        if (!isQuery(endpoint.table)) return { ...node, ...remoteTable(database, endpoint.table) };

        return { ...node, ...(await this.#resolveQuery(endpoint.table, database)) };
      }
      default:
        return sql ? { ...node, ...(await this.#resolveTransform(sql)) } : { ...node, ends: [] };
    }
  }

  /** Spark puts a JDBC source's `dbtable` after a FROM, so its query can have an alias. */
  async #resolveQuery(query: string, database: RemoteDatabase): Promise<ResolvedSql> {
    const dialect = DIALECTS.find((each) => each === database.platform);
    const sql = query.trimStart().startsWith('(') ? `SELECT * FROM ${query}` : query;

    const names = await this.#namesReadBy(sql, dialect);
    const ends = names.map((parts) => ({ dataset: datasetIn(database, parts.join('.')) }));

    return { ends, database, dialect, sql: this.#keptSql(query, dialect) };
  }

  /** A name of one part is one of the transform's inputs, and not a table of the catalog. */
  async #resolveTransform(sql: string): Promise<ResolvedSql> {
    const catalog = this.#context.runsIn;

    const ends = (await this.#namesReadBy(sql, 'spark')).flatMap(([schema, table, third]) =>
      schema && table && third === undefined
        ? { table: { catalog, schema, table }, type: null }
        : [],
    );

    return { ends, sql: this.#keptSql(sql) };
  }

  async #namesReadBy(sql: string, dialect: SqlDialect | undefined): Promise<string[][]> {
    const analysis = await analyser.lineage({ sql, dialect });

    if ('failure' in analysis) {
      this.#notes.push(failureNote(analysis.failure, 'job node'));

      return [];
    }

    return analysis.result
      .flatMap(({ reads }) => reads.map(parseWrittenName))
      .flatMap((reference) => ('parts' in reference ? [reference.parts] : []));
  }

  async #databaseOf(endpoint: JdbcEndpoint): Promise<RemoteDatabase | undefined> {
    const { engine, url, connection, database } = endpoint;
    const address =
      url ?? (connection && (await this.#lookUp(this.#context.details?.connectionUrl(connection))));
    const parsed = address ? parseJdbcUrl(address) : undefined;

    const platform = parsed?.platform ?? platformOfEngine(engine);
    const name = database ?? parsed?.name ?? null;
    if (platform === undefined || (parsed === undefined && name === null)) return undefined;

    return { platform, ...this.#context.settings.platformStamps[platform], name };
  }

  #keptSql(sql: string, dialect?: SqlDialect): string | undefined {
    return keptText(sql, this.#context.settings.sql.definitions, dialect) ?? undefined;
  }

  /** A lookup that AWS refuses gives undefined, and is noted among the job's faults. */
  async #lookUp<Result>(lookup: Promise<Result> | undefined): Promise<Result | undefined> {
    return lookup?.catch(recover(['denied', 'missing'], (fault) => void this.#faults.push(fault)));
  }
}
