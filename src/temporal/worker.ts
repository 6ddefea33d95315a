import { createRequire } from 'node:module';
import { IllegalStateError } from '@temporalio/common';
import {
  DefaultLogger,
  type LogEntry,
  NativeConnection,
  Runtime,
  Worker,
} from '@temporalio/worker';
import { createActivities } from '../../activities/index.js';
import { shardQueueOf } from '../../workflows/contracts.js';
import type { WorkerContext } from '../engine/worker-context.js';
import type { Logger } from '../monitoring/logger.js';
import { watchHolders } from './holders.js';
import { isPrivate } from './queues.js';
import { endOtherReleases, workerIdentity } from './releases.js';
import type { TemporalService } from './service.js';
import { watchStaging } from './staging-watch.js';

export interface RunningWorker {
  /** Rejects if the worker fails. Otherwise it resolves only after `stop`. */
  finished: Promise<void>;
  isPolling(): boolean;
  /** Stops polling, lets running activities finish or reach a checkpoint, and disconnects. */
  stop(): Promise<void>;
}

/** After this long, activities are cancelled at their next page, and resume on another worker. */
const DRAIN_TIME = '5s';

/**
 * While one shard waits for PostgreSQL, another has the thread. SQLite runs on that thread itself, so
 * there a second shard would add little but its memory.
 */
const SHARDS_AT_ONCE = { postgres: 2, sqlite: 1 };

let sdkLog: Logger | undefined;

export function workflowBundlePath(): string {
  return createRequire(import.meta.url).resolve('#workflow-bundle');
}

/** By default the SDK logs to stderr, which bypasses redaction, and handles signals itself. */
export function installRuntime(log: Logger): void {
  const isInstalled = sdkLog !== undefined;
  sdkLog = log.child({ component: 'temporal' });
  if (isInstalled) return;

  try {
    Runtime.install({
      shutdownSignals: [],
      logger: new DefaultLogger('WARN', forward),
      telemetryOptions: { logging: { filter: { core: 'WARN', other: 'ERROR' }, forward: {} } },
    });
  } catch (error) {
    // A process has one runtime, and a program that embeds lakemap may have set up its own.
    if (!(error instanceof IllegalStateError)) throw error;
  }
}

export async function startWorker(
  service: TemporalService,
  context: WorkerContext,
  taskQueue: string,
  log: Logger,
): Promise<RunningWorker> {
  installRuntime(log);
  if (!isPrivate(taskQueue)) await endOtherReleases(service.client, context, taskQueue, log);

  const connection = await NativeConnection.connect(service.endpoint);

  const common = {
    connection,
    namespace: service.namespace,
    identity: workerIdentity(),
    activities: createActivities({ context, holders: watchHolders(service.client), log }),
    // Kept short, because a cancellation arrives in the reply to a heartbeat.
    maxHeartbeatThrottleInterval: '1s',
    shutdownGraceTime: DRAIN_TIME,
  } as const;

  const workers = await Promise.all([
    Worker.create({
      ...common,
      taskQueue,
      workflowBundle: { codePath: workflowBundlePath() },
      // Otherwise a workflow that cannot be replayed would stay open, and block its schedule.
      workflowFailureErrorTypes: { '*': ['NondeterminismError'] },
      maxConcurrentActivityTaskExecutions: 16,
      maxCachedWorkflows: 50,
      // How long a dead worker's workflows wait before another takes them.
      stickyQueueScheduleToStartTimeout: '5s',
    }),
    Worker.create({
      ...common,
      taskQueue: shardQueueOf(taskQueue),
      maxConcurrentActivityTaskExecutions: SHARDS_AT_ONCE[context.store.engine],
      // With one poll open at a time, workers take turns, and each gets a shard before any gets two.
      maxConcurrentActivityTaskPolls: 1,
    }),
  ]);

  const isPolling = (worker: Worker): boolean => worker.getState() === 'RUNNING';

  const shutDown = (): void => {
    for (const worker of workers.filter(isPolling)) worker.shutdown();
  };

  const stopWatching = watchStaging(service.client, context, log);
  const runs = workers.map((worker) => worker.run().finally(shutDown));

  const finished = Promise.allSettled(runs)
    .finally(stopWatching)
    .finally(() => connection.close())
    .then(async () => void (await Promise.all(runs)));
  finished.catch(() => {});

  return {
    finished,
    isPolling: () => workers.every(isPolling),

    async stop() {
      shutDown();
      await finished;
    },
  };
}

function forward({ level, message, meta }: LogEntry): void {
  // lakemap logs these itself, with the kind of error and whether it will be retried.
  if (message === 'Activity failed' || message === 'Workflow failed') return;

  // The worker of the shards' queue has none on purpose.
  if (message.startsWith('No workflows registered')) return;

  const { error, taskToken: _, ...fields } = meta ?? {};

  sdkLog?.[level === 'ERROR' ? 'error' : 'warn']({ ...fields, err: error }, message);
}
