import {
  defineQuery,
  defineSignal,
  setCurrentDetails,
  setHandler,
  upsertMemo,
} from '@temporalio/workflow';
import type { Outcome } from '../src/model/run.js';
import { PROGRESS_QUERY, type Progress, type ShardProgress } from './contracts.js';

export const shardsRead = defineSignal<[ShardProgress]>('shardsRead');

const progressQuery = defineQuery<Progress>(PROGRESS_QUERY);

/** Keeps the `progress` query, the current details and the memo in agreement. */
export class ProgressBoard {
  readonly #progress: Progress = {
    status: 'starting',
    run: null,
    resumed: false,
    step: null,
    shards: [],
  };

  constructor() {
    setHandler(progressQuery, () => this.#progress);

    setHandler(shardsRead, (news) => {
      // Signals that were sent together can arrive in any order.
      if (
        this.#progress.shards.some(({ source, done }) => source === news.source && done > news.done)
      )
        return;

      const others = this.#progress.shards.filter(({ source }) => source !== news.source);

      this.#update({ shards: [...others, news] });
    });

    setCurrentDetails('Asking for the lease.');
  }

  open(run: number, resumed: boolean): void {
    this.#update({ status: 'running', run, resumed });
  }

  enter(step: Progress['step']): void {
    this.#update({ step });
  }

  close(status: Outcome, details: string): void {
    this.#update({ status, step: null });

    setCurrentDetails(details);
    upsertMemo({ run: this.#progress.run, outcome: status });
  }

  #update(change: Partial<Progress>): void {
    const { run, resumed, step, shards } = Object.assign(this.#progress, change);

    const heading = `Run ${run}${resumed ? ', resumed from its checkpoints' : ''}: **${step ?? 'starting'}**`;
    const lines = shards.map(
      ({ source, done, total }) => `- \`${source}\`: ${done} of ${total} shards read`,
    );

    setCurrentDetails([heading, '', ...lines].join('\n'));
  }
}
