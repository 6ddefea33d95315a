import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { LakemapError } from '../model/errors.js';
import type { Listener } from './listen.js';
import type { WebOptions } from './web-options.js';

export interface ThreadData {
  options: WebOptions;
  /** Holds 1 while the worker is polling. */
  health: Int32Array;
}

export type ThreadReply = { url: string } | Pick<LakemapError, 'kind' | 'message'>;

const HEALTH_INTERVAL_MS = 100;

/** Runs the web server on a thread of its own, so that a harvest in this process does not stall it. */
export async function startWebThread(
  options: WebOptions,
  isHealthy: () => boolean,
): Promise<Listener> {
  const health = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const workerData: ThreadData = { options: { ...options, env: { ...options.env } }, health };

  const thread = new Worker(createRequire(import.meta.url).resolve('#web-thread'), { workerData });
  const [reply] = (await once(thread, 'message')) as [ThreadReply];

  if (!('url' in reply)) {
    await thread.terminate();

    throw new LakemapError(reply.kind, reply.message);
  }

  const reporting = setInterval(
    () => Atomics.store(health, 0, Number(isHealthy())),
    HEALTH_INTERVAL_MS,
  );

  return {
    url: reply.url,

    async close() {
      clearInterval(reporting);
      thread.postMessage('close');

      await once(thread, 'message');
      await thread.terminate();
    },
  };
}
