import type { InventoryRecord } from '../../../model/inventory.js';
import type { Observation, ObservationKind } from '../../../model/lineage.js';
import type { MetricViewText } from '../../../model/metric-views.js';
import {
  HIVE_METASTORE,
  isHiveCatalog,
  type TableName,
  withInstance,
} from '../../../model/names.js';
import {
  type Cursor,
  type DayRange,
  type Finding,
  type HiveProbe,
  type InventoryRequest,
  type LineageApi,
  type Page,
  type Probe,
  type ReadRequest,
  type Slice,
  type SourceReader,
  SQL_FEATURES,
} from '../../../model/source.js';
import { type Day, dayOf } from '../../../model/time.js';
import type { StatementRuns } from '../../../model/usage.js';
import type { WorkspaceConfig } from '../../source-config.js';
import type { WorkspaceReader } from '../workspace-reader.js';
import type { HiveMetastore } from './metastore.js';
import { WorkspacePlaces } from './places.js';

/** Heads the cursors of the Hive part of the list of catalogs. No catalog has a slash in its name. */
const HIVE_PART = '/hive';

/**
 * A workspace: what a reader of Unity Catalog gives, and the Hive metastore as one more catalog.
 * Whatever Unity Catalog itself says of a `hive_metastore` is dropped, so none is read twice.
 */
export class ReaderWithHive implements SourceReader {
  readonly #unity: WorkspaceReader;
  readonly #metastore: HiveMetastore | undefined;
  readonly #source: WorkspaceConfig;

  /** There is no `metastore` where it is switched off. */
  constructor(
    unity: WorkspaceReader,
    metastore: HiveMetastore | undefined,
    source: WorkspaceConfig,
  ) {
    this.#unity = unity;
    this.#metastore = metastore;
    this.#source = source;
  }

  async probe(): Promise<Probe> {
    const probe = this.#isAlone ? await this.#probeWithoutUnity() : await this.#unity.probe();

    return {
      ...probe,
      metastore: await this.#unity.metastoreName(),
      hive: (await this.#metastore?.probe(probe.principal)) ?? this.#hiveOf(probe),
    };
  }

  async *readInventory(
    request: InventoryRequest,
    after: Cursor | undefined,
  ): AsyncGenerator<Page<InventoryRecord>> {
    const { kind, slice, probe } = request;
    const hive = this.#hiveOf(probe);

    if (slice.database) {
      const schema = { catalog: hive.catalog, schema: slice.database.name };

      return yield* this.#metastore?.readTables(schema, probe, after) ?? [];
    }

    const hiveCursor = after?.[0] === HIVE_PART ? after.slice(1) : undefined;

    if (!this.#isAlone && hiveCursor === undefined) {
      for await (const page of this.#unity.readInventory(request, after)) {
        yield { ...page, items: page.items.filter(({ name }) => !isHiveCatalog(name.catalog)) };
      }
    }

    if (kind !== 'catalogs') return;

    for await (const page of this.#metastore?.list(hive, hiveCursor) ?? []) {
      yield { ...page, cursor: [HIVE_PART, ...page.cursor] };
    }
  }

  async *readLineage(
    request: ReadRequest<ObservationKind>,
    after: Cursor | undefined,
  ): AsyncGenerator<Page<Observation>> {
    const places = this.#placesOf(request.probe);

    for await (const page of this.#unity.readLineage(request, after)) {
      yield { ...page, items: page.items.map((item) => places.observation(item)) };
    }
  }

  async *readUsage(
    request: ReadRequest<'usage'> & { catalogs?: string[] },
    after: Cursor | undefined,
  ): AsyncGenerator<Page<StatementRuns>> {
    const places = this.#placesOf(request.probe);

    for await (const page of this.#unity.readUsage(request, after)) {
      yield { ...page, items: page.items.map((item) => places.runs(item)) };
    }
  }

  lineageApi(probe: Probe): LineageApi {
    return this.#placesOf(probe).lineageApi(this.#unity.lineageApi());
  }

  listUsageDays(days: DayRange, probe: Probe): Promise<Day[]> {
    return this.#unity.listUsageDays(days, probe);
  }

  readMetricView(table: TableName, probe: Probe): Promise<MetricViewText | undefined> {
    return this.#unity.readMetricView(table, probe);
  }

  async narrow(request: ReadRequest): Promise<Slice[]> {
    return request.slice.database ? [] : this.#unity.narrow(request);
  }

  async examine(probe: Probe): Promise<Finding[]> {
    return [
      ...(this.#isAlone ? [] : await this.#unity.examine(probe)),
      ...((await this.#metastore?.examine(this.#hiveOf(probe), probe)) ?? []),
    ];
  }

  async close(): Promise<void> {
    await Promise.all([this.#unity.close(), this.#metastore?.close()]);
  }

  get #isAlone(): boolean {
    return this.#source.hive === 'alone';
  }

  /** Nothing in `system` describes the Hive metastore, so nothing there is asked for. */
  async #probeWithoutUnity(): Promise<Probe> {
    const now = Date.now();
    const readable = { state: 'readable' } as const;
    const features = [...SQL_FEATURES, 'foreign_catalogs', 'group_membership'];

    return {
      access: {
        ...Object.fromEntries(features.map((feature) => [feature, { state: 'off' }])),
        catalogs: readable,
        schemas: readable,
        tables: readable,
        ...(this.#source.reads.switchedOff.includes('views') ? {} : { views: readable }),
      },
      window: { firstDay: dayOf(now), end: now },
      principal: (await this.#metastore?.principal()) ?? null,
      memo: {},
      notes: [],
    };
  }

  #hiveOf({ hive }: Probe): HiveProbe {
    const { instance } = this.#source.reads.filters;

    return hive ?? { catalog: withInstance(HIVE_METASTORE, instance), state: 'off' };
  }

  #placesOf(probe: Probe): WorkspacePlaces {
    return new WorkspacePlaces(this.#hiveOf(probe).catalog, this.#source.workspace.origin);
  }
}
