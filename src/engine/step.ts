import { LakemapError } from '../model/errors.js';
import type { Note } from '../model/notes.js';
import type { ReadWatcher } from '../model/reads.js';
import type { Lease, StepName } from '../model/run.js';
import type { SourceReader } from '../sources/reader.js';
import { type Source, withCompanions } from '../sources/source.js';
import type { View } from '../store/schema.js';
import { type PlannedTask, planTasks } from './checkpoints.js';
import { writeAlongside, writeUnder } from './lease.js';
import { addNotes } from './notes.js';
import { type Attempt, Progress } from './progress.js';
import { recordWork } from './step-records.js';
import type { WorkerContext } from './worker-context.js';

type Change<Result> = (transaction: View) => Promise<Result>;

/** One attempt at one step of a run: its view of the store, and its only way to write. */
export class Step {
  readonly context: WorkerContext;
  readonly name: StepName;
  /** Set if this activity is to do only one of the step's shards. */
  readonly shard: string | undefined;
  readonly view: View;
  readonly watcher: ReadWatcher;
  readonly #lease: Lease;
  readonly #progress: Progress;

  constructor(
    context: WorkerContext,
    lease: Lease,
    name: StepName,
    attempt: Attempt,
    shard?: string,
  ) {
    this.context = context;
    this.name = name;
    this.shard = shard;
    this.view = { db: context.store.db, run: lease.run };
    this.#lease = lease;

    // The reason is only informative, so a failure to store it is left for the next write to report.
    this.#progress = new Progress(attempt, (reason) => this.report(reason).catch(() => {}));

    this.watcher = {
      ...this.#progress.watcher,
      noted: (note) =>
        this.#alongside((transaction) => this.note(transaction, null, [note]), 0, null),
    };
  }

  /** It changes whenever a run starts or is resumed. */
  get epoch(): number {
    return this.#lease.epoch;
  }

  source(id: string): Source {
    const source = this.findSource(id);
    if (source) return source;

    throw new LakemapError('invalid', `This worker's config has no source named ${id}.`);
  }

  /** The store can hold sources that only another config names. */
  findSource(id: string): Source | undefined {
    return this.context.config.sources.flatMap(withCompanions).find((source) => source.id === id);
  }

  reading<Result>(source: Source, use: (reader: SourceReader) => Promise<Result>): Promise<Result> {
    return this.context.sources.with(source, this.watcher, use, this.epoch);
  }

  /** Commits a change under the lease, together with the time and requests spent on it. */
  write<Result>(change: Change<Result>): Promise<Result> {
    return this.#advancing(() => this.#alone(change, null));
  }

  /** The same for a page of rows that no other activity writes, so that a fleet's pages need not queue. */
  writePage<Result>(change: Change<Result>, rows = 0): Promise<Result> {
    return this.#advancing(() => this.#alongside(change, rows, null));
  }

  /** Commits a change that every attempt repeats, which therefore does not count as advancing. */
  prepare<Result>(change: Change<Result>): Promise<Result> {
    return this.#alone(change, this.#progress.waiting);
  }

  plan(tasks: PlannedTask[]): Promise<void> {
    const { waiting } = this.#progress;

    return this.#alongside((transaction) => planTasks(transaction, tasks), 0, waiting);
  }

  /** Stores the time and requests spent so far, and why the step is held up if it is. */
  report(waiting: string | null = null): Promise<void> {
    return this.#alongside(async () => {}, 0, waiting);
  }

  note(transaction: View, source: string | null, notes: Note[]): Promise<void> {
    return addNotes(transaction, { step: this.name, source }, notes);
  }

  /** Call it during long computations, which would otherwise block the worker's other work. */
  yieldIfDue(): Promise<void> {
    return this.#progress.yieldIfDue();
  }

  async #advancing<Result>(commit: () => Promise<Result>): Promise<Result> {
    this.watcher.signal.throwIfAborted();

    const result = await commit();
    await this.#progress.advance();

    return result;
  }

  #alone<Result>(change: Change<Result>, waiting: string | null): Promise<Result> {
    return writeUnder(this.view.db, this.#lease, this.#recorded(change, 0, waiting));
  }

  #alongside<Result>(
    change: Change<Result>,
    rows: number,
    waiting: string | null,
  ): Promise<Result> {
    return writeAlongside(this.context.store, this.#lease, this.#recorded(change, rows, waiting));
  }

  #recorded<Result>(change: Change<Result>, rows: number, waiting: string | null): Change<Result> {
    this.#progress.waiting = waiting;

    return async (transaction) => {
      const result = await change(transaction);

      // All shards add to one row, so it is locked last, and only until the commit.
      await recordWork(transaction, this.name, { ...this.#progress.takeWork(), rows, waiting });

      return result;
    };
  }
}
