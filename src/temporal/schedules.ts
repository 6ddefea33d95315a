import { setTimeout as sleep } from 'node:timers/promises';
import type {
  Client,
  ScheduleDescription,
  ScheduleHandle,
  ScheduleOptions,
} from '@temporalio/client';
import { LakemapError, messageOf } from '../model/errors.js';
import { ignoreNotFound } from './not-found.js';
import { listWorkers } from './queues.js';

/** The public JSON of a schedule. */
export interface ScheduleReport {
  id: string;
  /** The expression last given to `schedule set`. */
  cron: string | null;
  timezone: string;
  paused: boolean;
  task_queue: string;
  workers: number;
  next_runs: string[];
  last_run: string | null;
  running: boolean;
}

const TRIGGER_WAIT_MS = 10_000;

/** A config's only schedule, which is named after the config's task queue. */
export class HarvestSchedule {
  readonly #client: Client;
  readonly #taskQueue: string;
  readonly #handle: ScheduleHandle;

  constructor(client: Client, taskQueue: string) {
    this.#client = client;
    this.#taskQueue = taskQueue;
    this.#handle = client.schedule.getHandle(taskQueue);
  }

  /** Creates the schedule or changes its times. A paused schedule stays paused. */
  async set(cron: string, timezone: string): Promise<void> {
    const earlier = await this.#describe();
    const options = this.#options(cron, timezone);

    try {
      if (earlier) await this.#handle.update(({ state }) => ({ ...options, state }));
      else await this.#client.schedule.create(options);
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;

      throw badCron(`Temporal refused "${cron}" (${messageOf(error)}).`);
    }

    // Temporal accepts dates such as 31 February. The only sign is that no run is planned, but some
    // servers plan none for a paused schedule either.
    const { state, info } = await this.#require();
    if (state.paused || info.nextActionTimes.length > 0) return;

    if (earlier) await this.#handle.update(() => earlier);
    else await this.#handle.delete();

    throw badCron(`"${cron}" names a time that never comes.`);
  }

  async report(): Promise<ScheduleReport | undefined> {
    const description = await this.#describe();
    if (description === undefined) return undefined;

    const { spec, state, info, action } = description;

    return {
      id: this.#taskQueue,
      cron: typeof action.memo?.cron === 'string' ? action.memo.cron : null,
      timezone: spec.timezone || 'UTC',
      paused: state.paused,
      task_queue: action.taskQueue,
      workers: (await listWorkers(this.#client, action.taskQueue)).length,
      next_runs: state.paused
        ? []
        : info.nextActionTimes.slice(0, 3).map((time) => time.toISOString()),
      last_run: info.recentActions.at(-1)?.takenAt.toISOString() ?? null,
      running: info.runningActions.length > 0,
    };
  }

  async pause(): Promise<void> {
    await this.#require();
    await this.#handle.pause('Paused with lakemap schedule pause');
  }

  async resume(): Promise<void> {
    await this.#require();
    await this.#handle.unpause('Resumed with lakemap schedule resume');
  }

  async delete(): Promise<void> {
    await this.#require();
    await this.#handle.delete();
  }

  /** Returns the new workflow's id, or undefined if the schedule's last one is still running. */
  async trigger(): Promise<string | undefined> {
    const { info: before } = await this.#require();

    // A trigger ignores the schedule's overlap policy unless told. It returns nothing, so poll.
    await this.#handle.trigger('SKIP');

    for (const deadline = Date.now() + TRIGGER_WAIT_MS; Date.now() < deadline; await sleep(100)) {
      const { info } = await this.#require();

      if (info.numActionsTaken > before.numActionsTaken)
        return info.recentActions.at(-1)?.action.workflow.workflowId;
      if (info.numActionsSkippedOverlap > before.numActionsSkippedOverlap) return undefined;
    }

    throw new LakemapError(
      'transient',
      'Temporal took the trigger, but has not acted on it yet. See `lakemap schedule list`.',
    );
  }

  #options(cron: string, timezone: string): ScheduleOptions {
    return {
      scheduleId: this.#taskQueue,
      spec: { cronExpressions: [cron], timezone },
      policies: { overlap: 'SKIP', catchupWindow: '1h' },
      action: {
        type: 'startWorkflow',
        workflowType: 'harvest',
        workflowId: `${this.#taskQueue}-scheduled`,
        taskQueue: this.#taskQueue,
        args: [{}],
        staticSummary: 'lakemap harvest, started by its schedule',
        // Temporal keeps only the calendar that it compiles, not the cron expression.
        memo: { cron },
      },
    };
  }

  async #require(): Promise<ScheduleDescription> {
    const description = await this.#describe();
    if (description) return description;

    throw new LakemapError(
      'usage',
      `There is no schedule ${this.#taskQueue}. Make one with \`lakemap schedule set "0 3 * * *"\`.`,
    );
  }

  #describe(): Promise<ScheduleDescription | undefined> {
    return this.#handle.describe().catch(ignoreNotFound);
  }
}

function badCron(problem: string): LakemapError {
  return new LakemapError(
    'usage',
    `${problem} Give five fields, in quotes: minute, hour, day, month and weekday, as in "0 3 * * *".`,
  );
}
