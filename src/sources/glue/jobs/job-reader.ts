import { type LakemapError, recover } from '../../../model/errors.js';
import type { GlueJob, JobNode, RemoteDatabase } from '../../../model/jobs.js';
import type { ReportedEnd } from '../../../model/lineage.js';
import type { Note } from '../../../model/notes.js';
import { ServiceFault } from '../../../network/service-fault.js';
import { failureNote } from '../../../sql/failures.js';
import type { Analysis, SqlDialect } from '../../../sql/lineage.js';
import { keptText } from '../../../sql/mask.js';
import { catalogNamedBy } from '../catalog-names.js';
import type { GlueSettings } from '../config/reads.js';
import type { MappedRecords } from '../records.js';
import type { DataflowReply, JobReply } from '../replies.js';
import type { JdbcEndpoint, JobGraphNode } from './graph.js';
import { isQuery, parseJdbcUrl, platformOfEngine, remoteTable } from './jdbc.js';
import { graphWarnings, jobUnread, scriptUnread } from './job-notes.js';
import { dialectOf, endsOfJdbcQuery, endsOfTransform } from './queries.js';
import { scriptGraph } from './script-graph.js';
import { visualGraph } from './visual-graph.js';

export interface Script {
  text: string;
  dataflow: DataflowReply;
}

/** The calls for what a job's own entry lacks. */
export interface JobLookups {
  scriptAt(location: string): Promise<Script | undefined>;
  connectionUrl(name: string): Promise<string | undefined>;
}

export interface JobPlace {
  /** The catalog under which the job's record is stored. */
  catalog: string;
  /** The catalog of the account in which the job runs, which is the default for its tables. */
  runsIn: string;
}

/** Turns one job's entry into a record, with the sources and sinks of its graph resolved. */
export class JobReader {
  readonly #settings: GlueSettings;
  readonly #lookups: JobLookups | undefined;
  readonly #place: JobPlace;
  readonly #faults: LakemapError[] = [];
  readonly #notes: Note[] = [];

  constructor(settings: GlueSettings, lookups: JobLookups | undefined, place: JobPlace) {
    this.#settings = settings;
    this.#lookups = lookups;
    this.#place = place;
  }

  async read(reply: JobReply): Promise<MappedRecords> {
    const visual = visualGraph(reply);
    const script = await this.#scriptOf(reply, visual.length > 0);
    const isStandIn = this.#faults.length > 0;

    const keepsText = this.#settings.sql.definitions === 'whole';
    const scripted = await this.#resolveAll(script ? scriptGraph(script.dataflow, keepsText) : []);
    const nodes = visual.length > 0 ? await this.#resolveAll(visual) : scripted;
    const keepsScript = this.#settings.storesScripts && keepsText && scripted.length === 0;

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

    const name = { catalog: this.#place.catalog };
    const [fault] = this.#faults;
    const failure = this.#faults.find((each) => each instanceof ServiceFault);

    return {
      items: [
        {
          kind: 'jobs',
          name,
          part: reply.Name,
          content,
          isStandIn,
          fault: failure && jobUnread(reply.Name, failure).message,
        },
      ],
      notes: fault ? [jobUnread(reply.Name, fault)] : [...this.#notes, ...graphWarnings(nodes)],
    };
  }

  /** A visual job's lineage needs no script, so an unreadable script is only a warning. */
  async #scriptOf({ Command }: JobReply, isVisual: boolean): Promise<Script | undefined> {
    const location = Command?.ScriptLocation;
    if (location === undefined || (isVisual && !this.#settings.storesScripts)) return undefined;

    const script = await this.#lookUp(this.#lookups?.scriptAt(location));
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
        const catalog = catalogNamedBy(this.#place.runsIn, { CatalogId: endpoint.catalogId });
        const table = { catalog, schema: endpoint.database, table: endpoint.table };

        return { ...node, ends: [{ table, type: null }] };
      }
      case 's3':
        return { ...node, ends: endpoint.paths.map((path) => ({ path })) };
      case 'jdbc': {
        const database = await this.#databaseOf(endpoint);

        if (database === undefined) return { ...node, ends: [] };
        if (!isQuery(endpoint.table)) return { ...node, ...remoteTable(database, endpoint.table) };

        const ends = this.#endsOrWarn(await endsOfJdbcQuery(endpoint.table, database));

        const dialect = dialectOf(database);

        return { ...node, ends, database, dialect, sql: this.#keptSql(endpoint.table, dialect) };
      }
      default: {
        if (!sql) return { ...node, ends: [] };

        return {
          ...node,
          ends: this.#endsOrWarn(await endsOfTransform(sql, this.#place.runsIn)),
          sql: this.#keptSql(sql),
        };
      }
    }
  }

  #endsOrWarn(analysis: Analysis<ReportedEnd[]>): ReportedEnd[] {
    if ('result' in analysis) return analysis.result;

    this.#notes.push(failureNote(analysis.failure, 'job node'));

    return [];
  }

  async #databaseOf({
    engine,
    url,
    connection,
    database,
  }: JdbcEndpoint): Promise<RemoteDatabase | undefined> {
    const address =
      url ?? (connection && (await this.#lookUp(this.#lookups?.connectionUrl(connection))));
    const parsed = address ? parseJdbcUrl(address) : undefined;

    const platform = parsed?.platform ?? platformOfEngine(engine);
    const name = database ?? parsed?.name ?? null;
    if (platform === undefined || (parsed === undefined && name === null)) return undefined;

    return { platform, ...this.#settings.platformStamps[platform], name };
  }

  #keptSql(sql: string, dialect?: SqlDialect): string | undefined {
    return keptText(sql, this.#settings.sql.definitions, dialect) ?? undefined;
  }

  /** A lookup that AWS refuses gives undefined, and is noted among the job's faults. */
  async #lookUp<Result>(lookup: Promise<Result> | undefined): Promise<Result | undefined> {
    return lookup?.catch(recover(['denied', 'missing'], (fault) => void this.#faults.push(fault)));
  }
}
