import { setImmediate } from 'node:timers/promises';
import { LakemapError } from '../model/errors.js';
import type { Note } from '../model/notes.js';
import type { Lease, StepName } from '../model/run.js';
import type { ReadWatcher, SourceReader } from '../model/source.js';
import { type SourceConfig, withHalves } from '../sources/source-config.js';
import type { View } from '../store/schema.js';
import { type PlannedTask, planTasks } from './checkpoints.js';
import { writeUnder } from './lease.js';
import { addNotes } from './notes.js';
import { recordWork } from './step-records.js';
import type { WorkerContext } from './worker-context.js';

/** What a step needs from whatever runs it. */
export interface Attempt {
  signal: AbortSignal;
  /** Shows that the attempt is alive. */
  beat(): void;
  /** Shows that it has committed something, so that its earlier failures stop counting. */
  advanced(): void;
  /** Whether another attempt would follow if this one threw the error. */
  willRetry?(error: unknown): boolean;
}

/** How long a step may keep the worker's other work waiting. */
const LONGEST_TURN_MS = 50;

/** One attempt at one step of a run: its view of the store, its only way to write, and its meter. */
export class Step {
  readonly job: WorkerContext;
  readonly name: StepName;
  readonly view: View;
  readonly #lease: Lease;
  readonly #attempt: Attempt;
  #unreported = { since: Date.now(), requests: 0 };
  #waiting: string | null = null;
  #turnStartedAt = performance.now();

  constructor(job: WorkerContext, lease: Lease, name: StepName, attempt: Attempt) {
    this.job = job;
    this.name = name;
    this.view = { db: job.store.db, run: lease.run };
    this.#lease = lease;
    this.#attempt = attempt;
  }

  source(id: string): SourceConfig {
    const source = this.findSource(id);
    if (source) return source;

    throw new LakemapError('invalid', `This worker's config has no source named ${id}.`);
  }

  /** The store can hold sources that only another config names. */
  findSource(id: string): SourceConfig | undefined {
    return this.job.config.sources.flatMap(withHalves).find((source) => source.id === id);
  }

  reading<Result>(
    source: SourceConfig,
    use: (reader: SourceReader) => Promise<Result>,
  ): Promise<Result> {
    return this.job.sources.with(source, this.watcher, use, this.#lease.epoch);
  }

  get watcher(): ReadWatcher {
    return {
      signal: this.#attempt.signal,
      alive: () => this.#attempt.beat(),
      willRetry: this.#attempt.willRetry,
      requested: () => {
        this.#unreported.requests += 1;
      },
      waiting: (reason) => {
        // Only a courtesy: if it cannot be stored, the next page will say why.
        if (reason !== this.#waiting) this.report(reason).catch(() => {});
      },
      noted: (note) => this.#commit((transaction) => this.note(transaction, null, [note]), 0, null),
    };
  }

  /** Commits a change under the lease, together with the work that it stands for. */
  async write<Result>(change: (transaction: View) => Promise<Result>, rows = 0): Promise<Result> {
    this.#attempt.signal.throwIfAborted();

    const result = await this.#commit(change, rows, null);
    this.#attempt.advanced();
    await this.#yield();

    return result;
  }

  /** Commits what every attempt does again, and so does not count as advancing. */
  prepare<Result>(change: (transaction: View) => Promise<Result>): Promise<Result> {
    return this.#commit(change, 0, this.#waiting);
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

  /** For long computations. Awaiting SQLite never frees the event loop, and nor does arithmetic. */
  async yieldIfDue(): Promise<void> {
    if (performance.now() - this.#turnStartedAt > LONGEST_TURN_MS) await this.#yield();
  }

  async #yield(): Promise<void> {
    this.#attempt.beat();
    await setImmediate();

    this.#turnStartedAt = performance.now();
    this.#attempt.signal.throwIfAborted();
  }

  #commit<Result>(
    change: (transaction: View) => Promise<Result>,
    rows: number,
    waiting: string | null,
  ): Promise<Result> {
    this.#waiting = waiting;

    return writeUnder(this.view.db, this.#lease, async (transaction) => {
      const result = await change(transaction);

      await recordWork(transaction, this.name, { ...this.#unreported, rows, waiting });
      this.#unreported = { since: Date.now(), requests: 0 };

      return result;
    });
  }
}
