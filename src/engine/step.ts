import { LakemapError } from '../model/errors.js';
import type { Note } from '../model/notes.js';
import type { ReadWatcher } from '../model/reads.js';
import type { Lease, StepName } from '../model/run.js';
import type { SourceReader } from '../sources/reader.js';
import { type Source, withCompanions } from '../sources/source.js';
import type { View } from '../store/schema.js';
import { type PlannedTask, planTasks } from './checkpoints.js';
import { writeUnder } from './lease.js';
import { addNotes } from './notes.js';
import { type Attempt, Progress } from './progress.js';
import { recordWork } from './step-records.js';
import type { WorkerContext } from './worker-context.js';

/** One attempt at one step of a run: its view of the store, and its only way to write. */
export class Step {
  readonly context: WorkerContext;
  readonly name: StepName;
  readonly view: View;
  readonly watcher: ReadWatcher;
  readonly #lease: Lease;
  readonly #progress: Progress;

  constructor(context: WorkerContext, lease: Lease, name: StepName, attempt: Attempt) {
    this.context = context;
    this.name = name;
    this.view = { db: context.store.db, run: lease.run };
    this.#lease = lease;

    // The reason is only informative, so a failure to store it is left for the next write to report.
    this.#progress = new Progress(attempt, (reason) => this.report(reason).catch(() => {}));

    this.watcher = {
      ...this.#progress.watcher,
      noted: (note) => this.#commit((transaction) => this.note(transaction, null, [note]), 0, null),
    };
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
    return this.context.sources.with(source, this.watcher, use, this.#lease.epoch);
  }

  /** Commits a change under the lease, together with the time, rows and requests spent on it. */
  async write<Result>(change: (transaction: View) => Promise<Result>, rows = 0): Promise<Result> {
    this.watcher.signal.throwIfAborted();

    const result = await this.#commit(change, rows, null);
    await this.#progress.advance();

    return result;
  }

  /** Commits a change that every attempt repeats, which therefore does not count as advancing. */
  prepare<Result>(change: (transaction: View) => Promise<Result>): Promise<Result> {
    return this.#commit(change, 0, this.#progress.waiting);
  }

  plan(tasks: PlannedTask[]): Promise<void> {
    return this.prepare((transaction) => planTasks(transaction, tasks));
  }

  /** Stores the time and requests spent so far, and why the step is held up if it is. */
  async report(waiting: string | null = null): Promise<void> {
    await this.#commit(async () => {}, 0, waiting);
  }

  note(transaction: View, source: string | null, notes: Note[]): Promise<void> {
    return addNotes(transaction, { step: this.name, source }, notes);
  }

  /** Call it during long computations, which would otherwise block the worker's other work. */
  yieldIfDue(): Promise<void> {
    return this.#progress.yieldIfDue();
  }

  #commit<Result>(
    change: (transaction: View) => Promise<Result>,
    rows: number,
    waiting: string | null,
  ): Promise<Result> {
    this.#progress.waiting = waiting;

    return writeUnder(this.view.db, this.#lease, async (transaction) => {
      const result = await change(transaction);

      await recordWork(transaction, this.name, { ...this.#progress.takeWork(), rows, waiting });

      return result;
    });
  }
}
