import type { Secrets } from '../credentials/secrets.js';
import { LakemapError } from '../model/errors.js';
import type { Note } from '../model/notes.js';
import type { Cursor, Page, ReadWatcher } from '../model/reads.js';
import type { Day } from '../model/time.js';
import type { NetworkSettings } from '../network/settings.js';
import type { SourceView } from './source-view.js';

/** The unit that is sent, refused and retracted as one. */
export interface SinkRecord<Body> {
  /** Its identity on the server. If a source lists a key twice, only the first record is sent. */
  key: string;
  body: Body;
  /** What is compared with the ledger in place of the body, for a body that contains the time. */
  essence?: unknown;
}

/** The days of one source's usage that the server has, just as they are in the map. */
export interface SettledUsage {
  /** The run that the last publication sent. A table stored after it has no settled days. */
  run: number;
  days: ReadonlySet<Day>;
}

export const NOTHING_SETTLED: SettledUsage = { run: 0, days: new Set() };

/** One kind of record. It reads the store and never the server, so that a dry run can list it. */
export interface Listing<Body> {
  /** The ledger stores this name, so it must never change. */
  name: string;
  /** It may leave out the records of settled days, if its sink has `dayOf`. */
  read(
    sourceView: SourceView,
    after: Cursor | undefined,
    settled?: SettledUsage,
  ): AsyncIterable<Page<SinkRecord<Body>>>;
}

export interface ChangedRecord<Body, Memo> extends SinkRecord<Body> {
  /** What the sink noted when the server last accepted this key. */
  earlier: Memo | undefined;
  /** The server may not have what `earlier` describes, so the whole body must be sent. */
  isFull?: boolean | undefined;
  /** The record had left the map, and has come back. */
  hasReturned?: boolean;
  /** Its source's SQL is masked more than when the server last accepted it. */
  isMaskedFurther?: boolean;
}

/** A record that is no longer in the map, as the ledger knows it. */
export interface Remembered<Memo> {
  key: string;
  earlier: Memo;
}

/** A record whose SQL is masked less than its source now asks. */
export interface Erasure<Memo> extends Remembered<Memo> {
  sourceView: SourceView;
}

export interface ReadBack<Memo> {
  /** The records that the server acknowledged and does not have. */
  unstored: { key: string; earlier: Memo | undefined; reason: string }[];
  notes: Note[];
}

export type Receipt<Memo> =
  | {
      accepted: Memo;
      /** The record must be sent again, even if unchanged, once removals are allowed. */
      owesRemovals?: boolean;
      /** The record refers to something that the server lacks. It is retried after a harvest, or once anything else is sent. */
      waiting?: Note | undefined;
    }
  | { refused: string };

export interface Batch<Item> {
  listing: string;
  items: Item[];
}

/**
 * Turns the map into one system's records, and delivers them. The ledger, checkpoints, batching
 * and the search for a bad record are not its concern.
 *
 * An outage is thrown as `transient` or `busy`, and a refused login as `invalid`. Sending or
 * retracting something twice must do no harm.
 */
export interface Sink<Body = unknown, Memo = unknown> {
  /** In the order of sending. Retraction takes them in reverse. */
  readonly listings: Listing<Body>[];
  readonly batchSize: number;
  /** Batches in flight at once. They are all of one listing, and share no key. */
  readonly concurrency: number;
  /** A file is written anew each time, and so is sent every record. */
  readonly holdsEverything: boolean;
  /** For `doctor`: connects and signs in, and writes nothing. Returns what it found, or throws. */
  check?(): Promise<string>;
  /** Called before each attempt sends anything. */
  open?(): Promise<void>;
  /**
   * Gives a receipt for each change, in order, or throws `BatchRefused`. Without `mayRemove`, it
   * must take nothing away from a record, such as a tag or an edge.
   */
  send(batch: Batch<ChangedRecord<Body, Memo>>, mayRemove: boolean): Promise<Receipt<Memo>[]>;
  /** Soft-deletes what has gone. `asOf` is when the run began. It can throw `BatchRefused` too. */
  retract(batch: Batch<Remembered<Memo>>, asOf: number): Promise<void>;
  /** False for a record that is only forgotten when it has gone, such as a day of usage. */
  isRetractable(listing: string, earlier: Memo): boolean;
  /** The day of usage that the record with this key describes, if it is such a record. */
  dayOf?(key: string): Day | undefined;
  /** True where a record's memo is still of use if it returns after it has gone. */
  canReturn?(listing: string, earlier: Memo): boolean;
  /** A memo by which a record can be retracted, if the answer to its first write is lost. */
  presumedMemo?(listing: string, body: Body): Memo | undefined;
  /** Whether the server may have SQL of lakemap's in this record. */
  holdsSql(listing: string, record: Remembered<Memo>): boolean;
  /** Takes that SQL away, and gives each record's new memo. It can throw `BatchRefused` too. */
  eraseSql(batch: Batch<Erasure<Memo>>, asOf: number): Promise<Memo[]>;
  /** For a server that answers before it has stored: checks some of what this attempt has sent. */
  readBack?(): Promise<ReadBack<Memo>>;
  /** Called once for each `open`. `isWhole` is true if everything has been sent. */
  close?(isWhole: boolean): Promise<void>;
}

/** What every sink is made with. */
export interface SinkParts {
  /** lakemap's home folder, where the sink is to write. A file in it is kept private. */
  home?: string;
  network: NetworkSettings;
  secrets: Secrets;
  watcher: ReadWatcher;
}

/** The server has refused a whole batch because of some record in it. */
export class BatchRefused extends LakemapError {
  constructor(reason: string) {
    super('invalid', reason);
  }
}

/** The server keeps answering a request with a 5xx. It is down, or something in the request breaks it. */
export class ServerFault extends LakemapError {
  readonly status: number;
  /** In the server's words. */
  readonly reason: string;

  constructor({ message, retryAfterMs }: LakemapError, status: number, reason: string) {
    super('transient', message, { retryAfterMs });
    this.status = status;
    this.reason = reason;
  }
}
