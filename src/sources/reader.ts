import type { InventoryRecord, TableContent } from '../model/inventory.js';
import type {
  Observation,
  ObservationKind,
  TableColumn,
  TableNeighbours,
} from '../model/lineage.js';
import type { LineageApiLimits } from '../model/lineage-quota.js';
import type { MetricViewText } from '../model/metric-views.js';
import type { TableName } from '../model/names.js';
import type { FirstWrite } from '../model/origins.js';
import type { Probe } from '../model/probe.js';
import type {
  Answer,
  Cursor,
  DayRange,
  InventoryRequest,
  Page,
  ReadRequest,
  Slice,
  UsageRequest,
} from '../model/reads.js';
import type { Day } from '../model/time.js';
import type { StatementRuns } from '../model/usage.js';

/**
 * An open connection to a source. Every read can resume after any cursor that it gave before.
 * Each optional member is an ability that a source may lack.
 */
export interface SourceReader {
  probe(): Promise<Probe>;
  readInventory(
    request: InventoryRequest,
    after: Cursor | undefined,
  ): AsyncIterable<Page<InventoryRecord>>;
  close?(): Promise<void>;

  splitter?: ReadSplitter;
  lineage?: LineageReader;
  auditLog?: ObservationReader;
  usage?: UsageReader;
  metricViews?: MetricViewReader;
  sizes?: SizeReader;
  linkTargets?: LinkTargetReader;
  doctor?: SourceDoctor;
}

export interface ReadSplitter {
  /** Smaller slices that together cover one that was too large. Empty if it cannot be split. */
  split(request: ReadRequest): Promise<Slice[]>;
}

export interface ObservationReader {
  read(
    request: ReadRequest<ObservationKind>,
    after: Cursor | undefined,
  ): AsyncIterable<Page<Observation>>;
}

export interface LineageReader extends ObservationReader {
  /** The writes that may have made each table, in the order of the tables. */
  firstWrites?(
    request: ReadRequest<'first_write'>,
    after: Cursor | undefined,
  ): AsyncIterable<Page<FirstWrite>>;
  /** Only a live service has one. */
  api?(probe: Probe): LineageApi;
}

/** Lineage at the cost of a call for each table and column. Answers keep the order of the questions. */
export interface LineageApi {
  limits: LineageApiLimits;
  neighboursOf(tables: TableName[]): Promise<[TableName, Answer<TableNeighbours>][]>;
  upstreamColumnsOf(columns: TableColumn[]): Promise<[TableColumn, Answer<TableColumn[]>][]>;
}

export interface UsageReader {
  /** The days in a range on which any statement ran. */
  activeDays(days: DayRange, probe: Probe): Promise<Day[]>;
  read(request: UsageRequest, after: Cursor | undefined): AsyncIterable<Page<StatementRuns>>;
}

export interface MetricViewReader {
  /** Undefined if there is no way to read the view's YAML. */
  read(table: TableName, probe: Probe): Promise<MetricViewText | undefined>;
}

export interface SizeReader {
  /** Bytes, at the cost of a request for each table. Null for one that is refused or does not say. */
  read(tables: TableName[]): Promise<(number | null)[]>;
}

export interface LinkTargetReader {
  /** The table that a link points at. Null if it does not exist. */
  read(table: TableName): Promise<Pick<TableContent, 'columns' | 'storagePath'> | null>;
}

/** What a source adds to `lakemap doctor`. */
export interface SourceDoctor {
  /** Runs the checks that are too costly for every harvest. */
  examine(probe: Probe): Promise<Finding[]>;
  /** What an admin must set up. There is no probe if the source could not be reached. */
  policies?(probe: Probe | undefined): AccessPolicy[];
}

export interface Finding {
  subject: string;
  status: 'ok' | 'untested' | 'warning' | 'partial';
  problem: string | null;
  loses: string;
  cure: string | null;
}

export interface AccessPolicy {
  subject: string;
  purpose: string;
  document: unknown;
}
