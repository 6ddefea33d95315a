import { isKind } from '../../model/errors.js';
import { type Feature, SOURCE_LISTS, SQL_FEATURES } from '../../model/features.js';
import { createFilter } from '../../model/filters.js';
import type { InventoryRecord } from '../../model/inventory.js';
import { HIVE_METASTORE, isHiveCatalog, withInstance } from '../../model/names.js';
import {
  type HiveProbe,
  inventoryProbe,
  isOverRest,
  type Lack,
  type Probe,
} from '../../model/probe.js';
import type { Cursor, InventoryRequest, Page } from '../../model/reads.js';
import type {
  LineageReader,
  MetricViewReader,
  ObservationReader,
  ReadSplitter,
  SizeReader,
  SourceDoctor,
  SourceReader,
  UsageReader,
} from '../reader.js';
import type { WorkspaceConfig } from './config/settings.js';
import { describeSizes } from './describe-detail.js';
import { withHiddenPaths, withHiddenTexts } from './hidden-details.js';
import type { HiveMetastore } from './hive/metastore.js';
import { mapNames, sourceName } from './map-names.js';
import type { MembershipSource } from './membership/membership-source.js';
import { metricViewReply } from './metric-view-text.js';
import { NO_WAREHOUSE, unreachableTables } from './no-warehouse.js';
import { adviseOnRest } from './rest/advice.js';
import type { RestClient } from './rest/client.js';
import { restHistory } from './rest/history.js';
import { RestInventory } from './rest/inventory.js';
import { restLineage } from './rest/lineage.js';
import { Listings, type RestContext } from './rest/listings.js';
import { withRemovalsConfirmed } from './rest/removals.js';
import { RestSurvey } from './rest/survey.js';
import { workspaceLists } from './rest/workspace-lists.js';
import { chosenForRest, withRestRoutes } from './routing.js';
import { SystemTableReader } from './system-table-reader.js';
import type { SystemTables } from './system-tables.js';

interface WorkspaceParts {
  client: RestClient;
  /** Undefined without a warehouse. */
  tables: SystemTables | undefined;
  /** Undefined without a warehouse, or where Hive is switched off. */
  hive: HiveMetastore | undefined;
  membershipOf(tables: SystemTables): MembershipSource;
}

type Records = AsyncGenerator<Page<InventoryRecord>>;

/** Heads the cursors of the Hive part of the list of catalogs. No catalog has a slash in its name. */
const HIVE_PART = '/hive';

/**
 * Reads a live workspace. Each feature comes from the system tables or over REST, as the probe
 * decided, and the Hive metastore is one more catalog.
 */
export class WorkspaceReader implements SourceReader {
  readonly #context: RestContext;
  readonly #parts: WorkspaceParts;
  readonly #survey: RestSurvey;
  readonly #inventory: RestInventory;
  readonly #sql: SystemTableReader;

  constructor(source: WorkspaceConfig, parts: WorkspaceParts) {
    const { client, tables } = parts;

    this.#context = { ...source, client, listings: new Listings(client, source) };
    this.#parts = parts;
    this.#survey = new RestSurvey(this.#context);
    this.#inventory = new RestInventory(this.#context);
    this.#sql = this.#sqlReader(tables ?? NO_WAREHOUSE);
  }

  readonly splitter: ReadSplitter = {
    split: async (request) => (request.slice.database ? [] : this.#sql.splitter.split(request)),
  };

  readonly lineage: LineageReader = {
    read: (request, after) => this.#sql.lineage.read(request, after),
    firstWrites: (request, after) => this.#sql.lineage.firstWrites(request, after),
    api: (probe) => restLineage(this.#context, mapNames(this.#context, probe)),
  };

  readonly auditLog: ObservationReader = {
    read: (request, after) => this.#sql.auditLog.read(request, after),
  };

  readonly usage: UsageReader = {
    activeDays: (days, probe) => this.#usageRoute(probe).activeDays(days, probe),
    read: (request, after) => this.#usageRoute(request.probe).read(request, after),
  };

  readonly metricViews: MetricViewReader = {
    read: async (table, probe) => {
      const text = await this.#sql.metricViews.read(table, probe);
      if (text || !isOverRest(probe, 'tables')) return text;

      const listed = await this.#context.listings.find([table], ['denied', 'missing']);

      return metricViewReply.safeParse(listed.get(table)).data;
    },
  };

  readonly sizes: SizeReader = {
    read: async (names) => {
      const { tables } = this.#parts;
      const sourceNames = names.map((name) => sourceName(name, this.#context.reads));

      return tables ? describeSizes({ tables, relations: {} }, sourceNames) : [];
    },
  };

  readonly doctor: SourceDoctor = {
    examine: async (probe) => [
      ...(await this.#sql.doctor.examine(probe)),
      ...(this.#readsUnity ? await adviseOnRest(this.#context, probe) : []),
      ...((await this.#parts.hive?.examine(this.#hiveOf(probe), probe)) ?? []),
    ],
  };

  async probe(): Promise<Probe> {
    const probe = this.#readsUnity
      ? await withRestRoutes(await this.#probeBySql(), this.#context, this.#survey)
      : await this.#probeWithoutUnity();

    return {
      ...probe,
      metastore: this.#context.reads.includeMetastore
        ? await this.#survey.metastoreName()
        : undefined,
      hive: (await this.#parts.hive?.probe(probe.principal)) ?? this.#hiveOf(probe),
    };
  }

  async *readInventory(request: InventoryRequest, after: Cursor | undefined): Records {
    const { kind, slice, probe } = request;
    const hive = this.#hiveOf(probe);

    if (slice.database) {
      const schema = { catalog: hive.catalog, schema: slice.database.name };

      return yield* this.#parts.hive?.readTables(schema, probe, after) ?? [];
    }

    const hiveCursor = after?.[0] === HIVE_PART ? after.slice(1) : undefined;

    if (this.#readsUnity && hiveCursor === undefined) {
      // Unity Catalog can list a `hive_metastore` too, which would then be read twice.
      for await (const page of this.#readUnity(request, after)) {
        yield { ...page, items: page.items.filter(({ name }) => !isHiveCatalog(name.catalog)) };
      }
    }

    if (kind !== 'catalogs') return;

    for await (const page of this.#parts.hive?.list(hive, hiveCursor) ?? []) {
      yield { ...page, cursor: [HIVE_PART, ...page.cursor] };
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#sql.close(), this.#parts.hive?.close()]);
  }

  get #readsUnity(): boolean {
    return this.#context.hive !== 'alone';
  }

  async *#readUnity(request: InventoryRequest, after: Cursor | undefined): Records {
    const { kind, probe } = request;
    const { reads, snapshotSchema } = this.#context;

    if (isOverRest(probe, kind === 'excluded_locations' ? 'tables' : (kind as Feature)))
      return yield* this.#inventory.read(request, after);

    const pages = this.#sql.readInventory(request, after);
    const filter = createFilter(reads.filters);
    const isLive = snapshotSchema === undefined;

    // The reader of a snapshot has no rights on what it describes, so REST could confirm nothing.
    if (kind === 'foreign_catalogs' && isLive)
      return yield* withRemovalsConfirmed(pages, request, after, this.#context);

    for await (const page of pages) {
      if (kind === 'views') yield await withHiddenTexts(page, this.#context);
      else yield isLive ? withHiddenPaths(page, filter) : page;
    }
  }

  /** If the warehouse refuses the reader, its tables count as unreadable and REST takes over. */
  async #probeBySql(): Promise<Probe> {
    try {
      return await this.#sql.probe();
    } catch (error) {
      const mayFallBack =
        isKind(error, 'invalid', 'denied') &&
        this.#context.snapshotSchema === undefined &&
        (await this.#survey.tryFeature('tables').catch(() => undefined)) === 'works';
      if (!mayFallBack) throw error;

      const cure = 'To do without a warehouse, set warehouse_id: none.';

      return this.#sqlReader({ state: 'unreadable', problem: error.message, cure }).probe();
    }
  }

  /** Nothing in `system` describes the Hive metastore, so nothing there is asked for. */
  async #probeWithoutUnity(): Promise<Probe> {
    const readable = { state: 'readable' } as const;
    const features = [...SQL_FEATURES, ...SOURCE_LISTS];

    return inventoryProbe({
      access: {
        ...Object.fromEntries(features.map((feature) => [feature, { state: 'off' }])),
        catalogs: readable,
        schemas: readable,
        tables: readable,
        ...(this.#context.reads.switchedOff.includes('views') ? {} : { views: readable }),
      },
      principal: (await this.#parts.hive?.principal()) ?? null,
      memo: {},
    });
  }

  #usageRoute(probe: Probe): UsageReader {
    return isOverRest(probe, 'usage') ? restHistory(this.#context) : this.#sql.usage;
  }

  #hiveOf({ hive }: Probe): HiveProbe {
    const { instance } = this.#context.reads.filters;

    return hive ?? { catalog: withInstance(HIVE_METASTORE, instance), state: 'off' };
  }

  /** Takes the system tables, or the reason why they are out of reach. */
  #sqlReader(given: SystemTables | Lack): SystemTableReader {
    const { reads, rest } = this.#context;
    const { client, membershipOf } = this.#parts;
    const tables = 'cure' in given ? unreachableTables(given, this.#survey) : given;
    const switchedOff = [...reads.switchedOff, ...chosenForRest(rest)];

    return new SystemTableReader(tables, workspaceLists(client), membershipOf(tables), {
      ...this.#context,
      reads: { ...reads, switchedOff },
    });
  }
}
