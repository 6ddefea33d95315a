import { isKind } from '../../model/errors.js';
import { createFilter } from '../../model/filters.js';
import type { InventoryRecord } from '../../model/inventory.js';
import type { Observation, ObservationKind } from '../../model/lineage.js';
import type { MetricViewText } from '../../model/metric-views.js';
import { type TableName, withoutInstance } from '../../model/names.js';
import {
  type Cursor,
  type DayRange,
  type Feature,
  type Finding,
  type InventoryRequest,
  isOverRest,
  type Lack,
  type LineageApi,
  type Page,
  type Probe,
  type ReadRequest,
  type Slice,
  type SourceReader,
} from '../../model/source.js';
import type { Day } from '../../model/time.js';
import type { StatementRuns } from '../../model/usage.js';
import type { WorkspaceConfig } from '../source-config.js';
import { withHiddenPaths } from './hidden-paths.js';
import type { MembershipSource } from './membership/membership-source.js';
import { metricViewReply } from './metric-view-text.js';
import { NO_WAREHOUSE, NoWarehouse } from './no-warehouse.js';
import { adviseOnRest } from './rest/advice.js';
import type { RestClient } from './rest/client.js';
import { RestHistory } from './rest/history.js';
import { RestInventory } from './rest/inventory.js';
import { RestLineage } from './rest/lineage.js';
import { Listings } from './rest/listings.js';
import { readMetastoreName } from './rest/metastore.js';
import { withRemovalsConfirmed } from './rest/removals.js';
import { RestSurvey } from './rest/survey.js';
import { withHiddenTexts } from './rest/view-texts.js';
import { WorkspaceLists } from './rest/workspace-lists.js';
import { chosenForRest, withRestRoutes } from './routing.js';
import { DatabricksReader } from './system-table-reader.js';
import type { SystemTables } from './system-tables.js';

export interface WorkspaceParts {
  client: RestClient;
  /** Undefined without a warehouse. */
  tables: SystemTables | undefined;
  membershipOf(tables: SystemTables): MembershipSource;
}

/** Reads a live workspace: each feature from the system tables or over REST, as its probe decided. */
export class WorkspaceReader implements SourceReader {
  readonly #source: WorkspaceConfig;
  readonly #parts: WorkspaceParts;
  readonly #listings: Listings;
  readonly #survey: RestSurvey;
  readonly #inventory: RestInventory;
  readonly #history: RestHistory;
  readonly #sql: DatabricksReader;

  constructor(source: WorkspaceConfig, parts: WorkspaceParts) {
    const { client, tables } = parts;

    this.#source = source;
    this.#parts = parts;
    this.#listings = new Listings(client, source);
    this.#survey = new RestSurvey(client, this.#listings);
    this.#inventory = new RestInventory(client, this.#listings, source);
    this.#history = new RestHistory(client, !source.reads.usage.includeOperations);
    this.#sql = this.#sqlReader(tables ?? this.#outOfReach(NO_WAREHOUSE));
  }

  async probe(): Promise<Probe> {
    return withRestRoutes(await this.#probeBySql(), this.#source, this.#survey);
  }

  async metastoreName(): Promise<string | undefined> {
    return this.#source.reads.includeMetastore ? readMetastoreName(this.#parts.client) : undefined;
  }

  async *readInventory(
    request: InventoryRequest,
    after: Cursor | undefined,
  ): AsyncGenerator<Page<InventoryRecord>> {
    const { kind, probe } = request;
    const { reads, snapshotSchema } = this.#source;

    if (isOverRest(probe, kind === 'excluded_locations' ? 'tables' : (kind as Feature)))
      return yield* this.#inventory.read(request, after);

    // The reader of a snapshot has no rights on what it describes, so REST could add nothing.
    const client = snapshotSchema === undefined ? this.#parts.client : undefined;
    const filter = createFilter(reads.filters);

    const pages = this.#sql.readInventory(request, after);

    if (kind === 'foreign_catalogs' && client)
      return yield* withRemovalsConfirmed(pages, request, after, { client, reads });

    for await (const page of pages) {
      if (kind === 'views') yield await withHiddenTexts(page, { client, reads });
      else yield client ? withHiddenPaths(page, filter) : page;
    }
  }

  readLineage(
    request: ReadRequest<ObservationKind>,
    after: Cursor | undefined,
  ): AsyncIterable<Page<Observation>> {
    return this.#sql.readLineage(request, after);
  }

  lineageApi(): LineageApi {
    return new RestLineage(this.#parts.client, this.#source.reads.filters.instance);
  }

  listUsageDays(days: DayRange, probe: Probe): Promise<Day[]> {
    return isOverRest(probe, 'usage')
      ? this.#history.days(days, probe)
      : this.#sql.listUsageDays(days, probe);
  }

  readUsage(
    request: ReadRequest<'usage'> & { catalogs?: string[] },
    after: Cursor | undefined,
  ): AsyncIterable<Page<StatementRuns>> {
    const { slice, probe } = request;

    return isOverRest(probe, 'usage') && slice.days
      ? this.#history.read(slice.days.first, probe, after)
      : this.#sql.readUsage(request, after);
  }

  async readMetricView(table: TableName, probe: Probe): Promise<MetricViewText | undefined> {
    const text = await this.#sql.readMetricView(table, probe);
    if (text !== undefined || !isOverRest(probe, 'tables')) return text;

    const catalog = withoutInstance(table.catalog, this.#source.reads.filters.instance);

    try {
      return metricViewReply.safeParse(await this.#listings.find({ ...table, catalog })).data;
    } catch (error) {
      if (isKind(error, 'denied', 'missing')) return undefined;

      throw error;
    }
  }

  narrow(request: ReadRequest): Promise<Slice[]> {
    return this.#sql.narrow(request);
  }

  async examine(probe: Probe): Promise<Finding[]> {
    const rest = { client: this.#parts.client, listings: this.#listings };

    return [
      ...(await this.#sql.examine(probe)),
      ...(await adviseOnRest(this.#source, probe, rest)),
    ];
  }

  close(): Promise<void> {
    return this.#sql.close();
  }

  /** A warehouse that turns the reader away is one more thing for REST to stand in for. */
  async #probeBySql(): Promise<Probe> {
    try {
      return await this.#sql.probe();
    } catch (error) {
      const mayFallBack =
        isKind(error, 'invalid', 'denied') &&
        this.#source.snapshotSchema === undefined &&
        (await this.#survey.verdictOn('tables').catch(() => undefined)) === 'works';
      if (!mayFallBack) throw error;

      const tables = this.#outOfReach({
        state: 'unreadable',
        problem: error.message,
        cure: 'To do without a warehouse, set warehouse_id: none.',
      });

      return this.#sqlReader(tables).probe();
    }
  }

  #outOfReach(status: Lack): SystemTables {
    return new NoWarehouse(status, () => this.#survey.principal());
  }

  #sqlReader(tables: SystemTables): DatabricksReader {
    const { reads, rest } = this.#source;
    const { client, membershipOf } = this.#parts;
    const switchedOff = [...reads.switchedOff, ...chosenForRest(rest)];

    return new DatabricksReader(tables, new WorkspaceLists(client), membershipOf(tables), {
      ...this.#source,
      reads: { ...reads, switchedOff },
    });
  }
}
