import { isKind, recover } from '../../model/errors.js';
import { type Feature, SOURCE_LISTS, SQL_FEATURES } from '../../model/features.js';
import { createFilter } from '../../model/filters.js';
import type { InventoryRecord } from '../../model/inventory.js';
import type { MetricViewText } from '../../model/metric-views.js';
import {
  HIVE_METASTORE,
  isHiveCatalog,
  type TableName,
  withInstance,
  withoutInstance,
} from '../../model/names.js';
import {
  type HiveProbe,
  inventoryProbe,
  isOverRest,
  type Lack,
  type Probe,
} from '../../model/probe.js';
import type { Cursor, InventoryRequest, Page } from '../../model/reads.js';
import type {
  Finding,
  LineageReader,
  MetricViewReader,
  ReadSplitter,
  SourceDoctor,
  SourceReader,
  UsageReader,
} from '../../model/source.js';
import type { WorkspaceConfig } from './config/settings.js';
import { withHiddenPaths } from './hidden-paths.js';
import type { HiveMetastore } from './hive/metastore.js';
import { WorkspacePlaces } from './hive/places.js';
import type { MembershipSource } from './membership/membership-source.js';
import { metricViewReply } from './metric-view-text.js';
import { NO_WAREHOUSE, unreachableTables } from './no-warehouse.js';
import { adviseOnRest } from './rest/advice.js';
import type { RestClient } from './rest/client.js';
import { restHistory } from './rest/history.js';
import { RestInventory } from './rest/inventory.js';
import { RestLineage } from './rest/lineage.js';
import { Listings } from './rest/listings.js';
import { readMetastoreName } from './rest/metastore.js';
import { withRemovalsConfirmed } from './rest/removals.js';
import { RestSurvey } from './rest/survey.js';
import { withHiddenTexts } from './rest/view-texts.js';
import { workspaceLists } from './rest/workspace-lists.js';
import { chosenForRest, withRestRoutes } from './routing.js';
import { SystemTableReader } from './system-table-reader.js';
import type { SystemTables } from './system-tables.js';

export interface WorkspaceParts {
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
  readonly #source: WorkspaceConfig;
  readonly #parts: WorkspaceParts;
  readonly #listings: Listings;
  readonly #survey: RestSurvey;
  readonly #inventory: RestInventory;
  readonly #history: UsageReader;
  readonly #sql: SystemTableReader;

  constructor(source: WorkspaceConfig, parts: WorkspaceParts) {
    const { client, tables } = parts;

    this.#source = source;
    this.#parts = parts;
    this.#listings = new Listings(client, source);
    this.#survey = new RestSurvey(client, this.#listings);
    this.#inventory = new RestInventory(client, this.#listings, source);
    this.#history = restHistory(client, !source.reads.usage.includeOperations);
    this.#sql = this.#sqlReader(tables ?? this.#unreachableTables(NO_WAREHOUSE));
  }

  readonly splitter: ReadSplitter = {
    split: async (request) => (request.slice.database ? [] : this.#sql.splitter.split(request)),
  };

  readonly lineage: LineageReader = {
    read: (request, after) => {
      const places = this.#placesOf(request.probe);

      return mapItems(this.#sql.lineage.read(request, after), (item) => places.observation(item));
    },

    api: (probe) =>
      this.#placesOf(probe).lineageApi(new RestLineage(this.#parts.client, this.#source)),
  };

  readonly usage: UsageReader = {
    activeDays: (days, probe) => this.#usageRoute(probe).activeDays(days, probe),

    read: (request, after) => {
      const { probe } = request;
      const places = this.#placesOf(probe);

      return mapItems(this.#usageRoute(probe).read(request, after), (item) => places.runs(item));
    },
  };

  readonly metricViews: MetricViewReader = {
    read: async (table, probe) =>
      (await this.#sql.metricViews.read(table, probe)) ??
      (isOverRest(probe, 'tables') ? this.#listedMetricView(table) : undefined),
  };

  readonly doctor: SourceDoctor = {
    examine: async (probe) => [
      ...(this.#readsUnity ? await this.#examineUnity(probe) : []),
      ...((await this.#parts.hive?.examine(this.#hiveOf(probe), probe)) ?? []),
    ],
  };

  async probe(): Promise<Probe> {
    const { client, hive } = this.#parts;

    const probe = this.#readsUnity
      ? await withRestRoutes(await this.#probeBySql(), this.#source, this.#survey)
      : await this.#probeWithoutUnity();

    return {
      ...probe,
      metastore: this.#source.reads.includeMetastore ? await readMetastoreName(client) : undefined,
      hive: (await hive?.probe(probe.principal)) ?? this.#hiveOf(probe),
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
    return this.#source.hive !== 'alone';
  }

  async *#readUnity(request: InventoryRequest, after: Cursor | undefined): Records {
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

  async #listedMetricView(table: TableName): Promise<MetricViewText | undefined> {
    const catalog = withoutInstance(table.catalog, this.#source.reads.filters.instance);
    const entry = await this.#listings
      .find({ ...table, catalog })
      .catch(recover(['denied', 'missing'], () => undefined));

    return metricViewReply.safeParse(entry).data;
  }

  async #examineUnity(probe: Probe): Promise<Finding[]> {
    const rest = { client: this.#parts.client, listings: this.#listings };

    return [
      ...(await this.#sql.doctor.examine(probe)),
      ...(await adviseOnRest(this.#source, probe, rest)),
    ];
  }

  /** If the warehouse refuses the reader, its tables count as unreadable and REST takes over. */
  async #probeBySql(): Promise<Probe> {
    try {
      return await this.#sql.probe();
    } catch (error) {
      const mayFallBack =
        isKind(error, 'invalid', 'denied') &&
        this.#source.snapshotSchema === undefined &&
        (await this.#survey.tryFeature('tables').catch(() => undefined)) === 'works';
      if (!mayFallBack) throw error;

      const tables = this.#unreachableTables({
        state: 'unreadable',
        problem: error.message,
        cure: 'To do without a warehouse, set warehouse_id: none.',
      });

      return this.#sqlReader(tables).probe();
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
        ...(this.#source.reads.switchedOff.includes('views') ? {} : { views: readable }),
      },
      principal: (await this.#parts.hive?.principal()) ?? null,
      memo: {},
    });
  }

  #usageRoute(probe: Probe): UsageReader {
    return isOverRest(probe, 'usage') ? this.#history : this.#sql.usage;
  }

  #hiveOf({ hive }: Probe): HiveProbe {
    const { instance } = this.#source.reads.filters;

    return hive ?? { catalog: withInstance(HIVE_METASTORE, instance), state: 'off' };
  }

  #placesOf(probe: Probe): WorkspacePlaces {
    return new WorkspacePlaces(this.#hiveOf(probe).catalog, this.#source.workspace.origin);
  }

  #unreachableTables(status: Lack): SystemTables {
    return unreachableTables(status, () => this.#survey.principal());
  }

  #sqlReader(tables: SystemTables): SystemTableReader {
    const { reads, rest, pageSize } = this.#source;
    const { client, membershipOf } = this.#parts;
    const switchedOff = [...reads.switchedOff, ...chosenForRest(rest)];

    return new SystemTableReader(tables, workspaceLists(client), membershipOf(tables), {
      pageSize,
      reads: { ...reads, switchedOff },
    });
  }
}

async function* mapItems<Item>(
  pages: AsyncIterable<Page<Item>>,
  change: (item: Item) => Item,
): AsyncGenerator<Page<Item>> {
  for await (const page of pages) yield { ...page, items: page.items.map(change) };
}
