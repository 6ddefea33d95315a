import type { Sql } from 'sql-template-tag';
import { type Feature, SOURCE_LISTS } from '../../model/features.js';
import {
  type InventoryKind,
  type InventoryRecord,
  isRestNameKind,
  isSqlNameKind,
  isTableExtraKind,
  REST_NAME_KINDS,
} from '../../model/inventory.js';
import type { Observation, ObservationKind } from '../../model/lineage.js';
import { withoutInstance } from '../../model/names.js';
import type { Probe } from '../../model/probe.js';
import type { Cursor, DayRange, Page, ReadRequest } from '../../model/reads.js';
import { dayOf, firstDayOf, latestPlausibleTime } from '../../model/time.js';
import type {
  LineageReader,
  MetricViewReader,
  ObservationReader,
  ReadSplitter,
  SourceDoctor,
  SourceReader,
  UsageReader,
} from '../reader.js';
import { accessFrom, relationsFor } from './access.js';
import type { UnityConfig } from './config/reads.js';
import { readForeignCatalogs } from './foreign-catalogs.js';
import { noteFutureEvents } from './future-events.js';
import { type MapNames, mapNames, sourceName } from './map-names.js';
import { type MembershipSource, NO_MEMBERSHIP } from './membership/membership-source.js';
import { readMetricViewText } from './metric-view-text.js';
import { listNames, NAME_LISTS } from './names/from-rest.js';
import { queryNames } from './names/from-system-tables.js';
import { narrowByDay } from './narrowing.js';
import { narrowInventory, queryInventory } from './queried-inventory.js';
import { ACTIVITY_KEY, activityQuery } from './queries/activity.js';
import { auditQuery } from './queries/audit.js';
import { type QueryContext, selectAll } from './queries/fragments.js';
import type { QueriedKind } from './queries/inventory.js';
import { EDGE_KEY, edgesQuery, type LineageRange, redactionQuery } from './queries/lineage.js';
import { FIRST_WRITE_KEY, firstWritesQuery } from './queries/origins.js';
import { USAGE_KEY, type UsageRange, usageDaysQuery, usageQuery } from './queries/usage.js';
import { checkRedaction } from './redaction.js';
import type { RestList, RestLists } from './rest-lists.js';
import { toActivity, toAuditedActivity } from './rows/activity.js';
import { toEdgeObservation } from './rows/lineage.js';
import { toFirstWrite } from './rows/origins.js';
import { toPages } from './rows/pages.js';
import { toStatementRuns, toUsageDay } from './rows/usage.js';
import type { RelationStatuses, Row, SystemTables } from './system-tables.js';
import { accessToTriggers } from './table-extras/job-triggers.js';
import { queryTableExtras } from './table-extras/query-table-extras.js';

/** A query over the events of some days, and how to read its rows. */
interface DatedRead<Item> {
  build(context: QueryContext, range: LineageRange): Sql;
  sortKey: string[];
  /** It uses the query history to leave out lakemap's own statements, and takes no SQL from it. */
  needsHistory?: boolean;
  parse(row: Row, names: MapNames, undated: number): Item;
}

const LINEAGE_READS: Record<ObservationKind, DatedRead<Observation>> = {
  edge: { build: edgesQuery, sortKey: EDGE_KEY, parse: toEdgeObservation },
  activity: { build: activityQuery, sortKey: ACTIVITY_KEY, parse: toActivity },
};

const FIRST_WRITES = { build: firstWritesQuery, sortKey: FIRST_WRITE_KEY, parse: toFirstWrite };
const AUDITED_READS = {
  build: auditQuery,
  sortKey: ACTIVITY_KEY,
  needsHistory: true,
  parse: toAuditedActivity,
};

const LISTED_FEATURES: [Feature, RestList][] = [
  ['foreign_catalogs', 'catalogs'],
  ...REST_NAME_KINDS.map((kind): [Feature, RestList] => [kind, NAME_LISTS[kind].list]),
];

/** Reads Unity Catalog from its system tables, with the same SQL whichever engine holds them. */
export class SystemTableReader implements SourceReader {
  readonly #tables: SystemTables;
  readonly #rest: RestLists;
  readonly #membership: MembershipSource;
  readonly #source: UnityConfig;

  constructor(
    tables: SystemTables,
    rest: RestLists,
    membership: MembershipSource,
    source: UnityConfig,
  ) {
    this.#rest = rest;
    this.#membership = source.reads.switchedOff.includes('group_membership')
      ? NO_MEMBERSHIP
      : membership;
    this.#tables = tables;
    this.#source = source;
  }

  readonly splitter: ReadSplitter = {
    split: async ({ kind, slice, probe }) => {
      if (kind in LINEAGE_READS || kind === 'first_write')
        return narrowByDay(slice.days ?? daysOf(probe)).map((half) => ({ ...slice, ...half }));
      if (['catalogs', ...SOURCE_LISTS, 'usage'].includes(kind)) return [];

      return narrowInventory(this.#contextOf(probe), kind as QueriedKind, slice);
    },
  };

  readonly lineage: Required<Omit<LineageReader, 'api'>> = {
    read: (request, after) => this.#readDays(LINEAGE_READS[request.kind], request, after),
    firstWrites: (request, after) => this.#readDays(FIRST_WRITES, request, after),
  };

  readonly auditLog: ObservationReader = {
    read: (request, after) => this.#readDays(AUDITED_READS, request, after),
  };

  readonly usage: UsageReader = {
    activeDays: async (days, probe) => {
      const context = this.#contextOf(probe);
      const query = usageDaysQuery(context, this.#usageRange(days, probe));

      return (await selectAll(context, query)).map(toUsageDay);
    },

    read: ({ slice, probe, catalogs }, after) => {
      const { instance } = this.#source.reads.filters;
      const context = this.#contextOf(probe);
      const names = mapNames(this.#source, probe);

      const query = usageQuery(context, {
        ...this.#usageRange(slice.days ?? daysOf(probe), probe),
        catalogs: catalogs?.map((name) => withoutInstance(name, instance).toLowerCase()),
        after,
      });

      return toPages(this.#tables.query(query, context.relations), {
        subject: 'usage',
        sortKey: USAGE_KEY,
        pageSize: this.#source.pageSize,
        parse: (row) => toStatementRuns(row, names),
      });
    },
  };

  readonly metricViews: MetricViewReader = {
    read: (table, probe) =>
      readMetricViewText(sourceName(table, this.#source.reads), this.#rest, this.#contextOf(probe)),
  };

  readonly doctor: SourceDoctor = {
    // Redaction raises no error, so it shows only in the text of the statements.
    examine: async (probe) => {
      if (probe.access.query_history?.state !== 'readable') return [];

      const context = this.#contextOf(probe);
      const [row] = await selectAll(context, redactionQuery(context, daysOf(probe)));

      return checkRedaction(row);
    },
  };

  async probe(): Promise<Probe> {
    const { switchedOff, lineageStart, end: latest = Infinity } = this.#source.reads;
    const { relations, now, signatures, principal, notes } = await this.#tables.survey([
      ...relationsFor(switchedOff),
      ...this.#membership.relations,
    ]);
    const end = Math.min(now, latest, latestPlausibleTime());

    const context = { tables: this.#tables, relations };
    const futureEvents = await noteFutureEvents(context);
    const access = accessFrom(relations, switchedOff);

    return {
      access: {
        ...access,
        job_triggers: await accessToTriggers(context, access.job_triggers),
        ...(await this.#accessToLists()),
        group_membership: await this.#membership.access(relations),
      },
      window: { firstDay: firstDayOf(lineageStart, end), end, signatures },
      principal,
      snapshot: this.#tables.snapshot,
      memo: relations,
      notes: [...notes, ...futureEvents],
    };
  }

  async *readInventory(
    { kind, slice, probe }: ReadRequest<InventoryKind>,
    after: Cursor | undefined,
  ): AsyncGenerator<Page<InventoryRecord>> {
    const context = this.#contextOf(probe);

    if (kind === 'foreign_catalogs') {
      if (after === undefined) yield await readForeignCatalogs(this.#rest, context.reads);
    } else if (kind === 'group_membership') {
      yield* this.#membership.read(context.relations, after);
    } else if (isSqlNameKind(kind)) {
      yield* queryNames(context, kind, after);
    } else if (isTableExtraKind(kind)) {
      yield* queryTableExtras(context, { kind, probe }, after);
    } else if (isRestNameKind(kind)) {
      yield* listNames(this.#rest, this.#source, kind, after);
    } else {
      yield* queryInventory(context, kind as QueriedKind, { slice, after });
    }
  }

  close(): Promise<void> {
    return this.#tables.close();
  }

  async #accessToLists(): Promise<Probe['access']> {
    const access: Probe['access'] = {};

    for (const [feature, list] of LISTED_FEATURES) {
      access[feature] = this.#source.reads.switchedOff.includes(feature)
        ? { state: 'off' }
        : await this.#rest.accessTo(list);
    }

    return access;
  }

  #readDays<Item>(
    { build, sortKey, needsHistory, parse }: DatedRead<Item>,
    { slice, probe }: ReadRequest,
    after: Cursor | undefined,
  ): AsyncIterable<Page<Item>> {
    const { end } = probe.window;
    const days = slice.days ?? daysOf(probe);
    const context = this.#contextOf(probe);
    const names = mapNames(this.#source, probe);

    // The query history may have been probed only for usage, and then edges must not get its SQL.
    const givesNoSql = !needsHistory && probe.access.query_history?.state === 'off';
    const relations = givesNoSql
      ? { ...context.relations, query_history: undefined }
      : context.relations;
    const query = build({ ...context, relations }, { days, end, targets: slice.targets, after });

    return toPages(this.#tables.query(query, context.relations), {
      subject: 'lineage',
      sortKey,
      pageSize: this.#source.pageSize,
      parse: (row) => parse(row, names, end),
    });
  }

  /** A probe's memo holds what it found of each relation. */
  #contextOf({ memo, ownScans }: Probe): QueryContext & UnityConfig {
    return { ...this.#source, tables: this.#tables, relations: memo as RelationStatuses, ownScans };
  }

  #usageRange(days: DayRange, { window }: Probe): UsageRange {
    return { days, end: window.end, onlySelects: !this.#source.reads.usage.includeOperations };
  }
}

function daysOf({ window }: Probe): DayRange {
  return { first: window.firstDay, last: dayOf(window.end) };
}
