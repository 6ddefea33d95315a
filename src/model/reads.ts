import type { LakemapError } from './errors.js';
import type { Feature } from './features.js';
import type {
  InventoryContent,
  InventoryKind,
  InventoryRecord,
  SchemaContent,
  Table,
} from './inventory.js';
import type { ObservationKind } from './lineage.js';
import type { ObjectName } from './names.js';
import type { Note } from './notes.js';
import type { Probe } from './probe.js';
import type { Day } from './time.js';

export interface DayRange {
  first: Day;
  last: Day;
}

/** The keys from one, and before another. With no `before`, it goes on to the end. */
export interface KeyRange {
  from: string;
  before?: string | undefined;
}

export const ALL_KEYS: KeyRange = { from: '' };

/** The part of a source that one read covers. An empty slice covers all of it. */
export interface Slice {
  catalog?: string;
  /** A Glue database or a Hive schema, which can be refused on its own. */
  database?: { name: string } & Pick<SchemaContent, 'linkedTo'>;
  schemas?: string[];
  tables?: string[];
  days?: DayRange;
  /** Of lineage: the targets' names, in lower case and without backticks. A path has an empty name. */
  targets?: KeyRange;
}

/** The whole sort key of the last row read. No part of it is null. */
export type Cursor = string[];

export interface Page<Item> {
  items: Item[];
  cursor: Cursor;
  notes?: Note[];
  missed?: MissedSchema;
}

/** A schema that a read of its catalog had to skip. */
export interface MissedSchema {
  schema: string;
  features: Feature[];
  problem: string;
}

export type ReadKind = InventoryKind | ObservationKind | 'first_write' | 'lineage_api' | 'usage';

export interface ReadRequest<Kind extends ReadKind = ReadKind> {
  kind: Kind;
  slice: Slice;
  probe: Probe;
}

export interface InventoryRequest extends ReadRequest<InventoryKind> {
  /** The slice's tables, for a reader that must ask about each. */
  storedTables?(after: Cursor | undefined): AsyncIterable<Page<Table>>;
  /** Undefined in a run that accepts removals. */
  earlier?: EarlierRecords | undefined;
}

/** Its slice is one day. `catalogs` keeps only the statements with lineage in one of them. */
export type UsageRequest = ReadRequest<'usage'> & { catalogs?: string[] };

/** What earlier runs stored, for a reader whose service leaves an empty list out of its reply. */
export interface EarlierRecords {
  contentOf<Kind extends InventoryKind>(
    kind: Kind,
    name: ObjectName,
  ): Promise<InventoryContent[Kind] | undefined>;
  /** The records that would be removed if this read ended now, in pages and without their parts. */
  unseen(): AsyncIterable<InventoryRecord[]>;
}

/** How one call about one object went. `gone` is an object dropped since it was listed. */
export type Answer<Value> =
  | { state: 'given'; value: Value }
  | { state: 'gone' }
  | { state: 'denied' | 'failed'; error: LakemapError };

/** How a reader reports its progress to the step that runs it, and learns when to stop. */
export interface ReadWatcher {
  signal: AbortSignal;
  /** A request has been sent. */
  requested(): void;
  /** The work has advanced, or the service has confirmed that it is still working. */
  alive(): void;
  /** Why nothing seems to be happening, in words for the person watching. */
  waiting(reason: string): void;
  /** Adds a note that belongs to no page to the run's report. */
  noted?(note: Note): Promise<void>;
  /** Whether the step would be retried if it threw this error. Absent where nothing retries. */
  willRetry?(error: unknown): boolean;
}
