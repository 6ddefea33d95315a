import type { Hono } from 'hono';
import { createLogger, type Logger } from '../../monitoring/logger.js';
import { type Listener, type ListenOptions, listen } from '../../server/listen.js';
import { operationsRoutes } from '../../server/operations.js';
import { statusApp } from '../../server/status-app.js';
import { standingQueue } from '../../temporal/queues.js';
import { type RunningWorker, startWorker } from '../../temporal/worker.js';
import { configFor } from '../configs.js';
import { EXIT, type ExitCode } from '../exit-codes.js';
import { interruptibly } from '../interruption.js';
import type { Invocation } from '../invocation.js';
import { textTable } from '../output/text-table.js';
import { type Session, withSession } from '../session.js';

export interface StandingOptions extends ListenOptions {
  from?: string;
}

/** Temporal, a worker and the status page, in one process tree. */
export function up(cli: Invocation, options: StandingOptions): Promise<ExitCode> {
  return stand(cli, options, 'Status page', ({ job }, isHealthy) =>
    statusApp(job.store.db, options, cli.env, isHealthy),
  );
}

/** A worker alone. With a port, it answers health checks and Prometheus. */
export function worker(cli: Invocation, options: StandingOptions): Promise<ExitCode> {
  return stand(cli, options, 'Metrics and health', ({ job }, isHealthy) =>
    options.port === undefined ? undefined : operationsRoutes(job.store.db, isHealthy),
  );
}

function stand(
  cli: Invocation,
  options: StandingOptions,
  httpLabel: string,
  createApp: (session: Session, isHealthy: () => boolean) => Hono | undefined,
): Promise<ExitCode> {
  const config = configFor(cli, options);
  const log = createLogger(cli.surroundings.stderr, config.secrets, cli.env);
  for (const warning of config.warnings) log.warn(warning);

  const serve = async (session: Session, interrupted: Promise<unknown>): Promise<ExitCode> => {
    let running: RunningWorker | undefined;

    const app = createApp(session, () => running?.isPolling() ?? false);
    const listener = app && (await listen(app, options));

    try {
      running = await startWorker(session.temporal, session.job, standingQueue(config.name), log);
      await announce(cli, session, log, listener && [httpLabel, listener]);

      await Promise.race([interrupted, running.finished]);
      log.info('Draining');
    } finally {
      await running?.stop();
      await listener?.close();
    }

    log.info('Stopped');

    return EXIT.complete;
  };

  return interruptibly((interrupted) =>
    withSession(cli, config, (session) => serve(session, interrupted), { prefersUsualPorts: true }),
  );
}

async function announce(
  cli: Invocation,
  { job, temporal }: Session,
  log: Logger,
  http: [string, Listener] | undefined,
): Promise<void> {
  const facts = {
    temporal_ui: temporal.uiUrl ?? null,
    temporal_address: temporal.endpoint.address,
    namespace: temporal.namespace,
    task_queue: standingQueue(job.config.name),
    workflow_type: 'harvest',
    url: http?.[1].url ?? null,
    store: job.store.label,
  };

  log.info(facts, 'Worker ready');

  const rows = [
    ['Temporal UI', facts.temporal_ui],
    ['Temporal', `${facts.temporal_address}, namespace ${facts.namespace}`],
    ['Task queue', facts.task_queue],
    ['Workflow type', `${facts.workflow_type}, with no input or {}`],
    [http?.[0], facts.url],
    ['Store', facts.store],
  ].filter(([, value]) => value);

  await cli.print(cli.options.format === 'json' ? `${JSON.stringify(facts)}\n` : textTable(rows));
}
