import type { Config } from '../../config/config.js';
import { createLogger, type Logger } from '../../monitoring/logger.js';
import { type Listener, listen } from '../../server/listen.js';
import { operationsRoutes } from '../../server/operations.js';
import { startWebThread } from '../../server/web-thread.js';
import { sharedQueue } from '../../temporal/queues.js';
import { type RunningWorker, startWorker } from '../../temporal/worker.js';
import { configFor } from '../configs.js';
import { interruptibly } from '../interruption.js';
import type { Invocation } from '../invocation.js';
import { textTable } from '../output/text-table.js';
import { type CliSession, withSession } from '../session.js';
import { LOOPBACK, type WebFlags, webOptions, withUiGuarded } from '../web-options.js';

type Serve = (session: CliSession, isHealthy: () => boolean) => Promise<Listener | undefined>;

const UI_IS_OFF =
  'off, as it would get round the token or the read-only app. --temporal-ui allows it';

/** Runs Temporal, a worker and the web app together. */
export function up(cli: Invocation, options: WebFlags): Promise<void> {
  return runWorkerWithApp(cli, configFor(cli, options), options);
}

export function runWorkerWithApp(cli: Invocation, config: Config, flags: WebFlags): Promise<void> {
  const options = webOptions(cli, config, flags);

  return runWorker(cli, config, flags, 'Web app', (_, isHealthy) =>
    startWebThread(options, isHealthy),
  );
}

/** Runs only a worker. Given a port, it also serves health checks and Prometheus metrics. */
export function worker(cli: Invocation, options: WebFlags): Promise<void> {
  const { host = LOOPBACK, port } = options;

  return runWorker(
    cli,
    configFor(cli, options),
    options,
    'Metrics and health',
    async ({ context }, isHealthy) =>
      port === undefined
        ? undefined
        : listen(operationsRoutes(context.store.db, isHealthy), { host, port }),
  );
}

function runWorker(
  cli: Invocation,
  config: Config,
  flags: WebFlags,
  httpLabel: string,
  serveHttp: Serve,
): Promise<void> {
  const log = createLogger(cli.io.stderr, config.secrets, cli.env);
  for (const warning of config.warnings) log.warn(warning);

  const serve = async (session: CliSession, interrupted: Promise<unknown>): Promise<void> => {
    let running: RunningWorker | undefined;

    const listener = await serveHttp(session, () => running?.isPolling() ?? false);

    try {
      running = await startWorker(session.temporal, session.context, sharedQueue(config.name), log);
      await announce(cli, session, log, listener && [httpLabel, listener]);

      await Promise.race([interrupted, running.finished]);
      log.info('Draining');
    } finally {
      await running?.stop();
      await listener?.close();
    }

    log.info('Stopped');
  };

  return interruptibly((interrupted) =>
    withUiGuarded(cli, config, flags, () =>
      withSession(cli, config, (session) => serve(session, interrupted), {
        prefersUsualPorts: true,
        wantsUi: true,
      }),
    ),
  );
}

async function announce(
  cli: Invocation,
  { context, temporal }: CliSession,
  log: Logger,
  http: [string, Listener] | undefined,
): Promise<void> {
  const facts = {
    temporal_ui: temporal.uiUrl ?? null,
    temporal_address: temporal.endpoint.address,
    namespace: temporal.namespace,
    task_queue: sharedQueue(context.config.name),
    workflow_type: 'harvest',
    url: http?.[1].url ?? null,
    store: context.store.label,
  };

  log.info(facts, 'Worker ready');

  const rows = [
    [http?.[0], facts.url],
    ['Temporal UI', facts.temporal_ui ?? (temporal.home && UI_IS_OFF)],
    ['Temporal', `${facts.temporal_address}, namespace ${facts.namespace}`],
    ['Task queue', facts.task_queue],
    ['Workflow type', `${facts.workflow_type}, with no input or {}`],
    ['Store', facts.store],
  ].filter(([, value]) => value);

  await cli.print(cli.options.format === 'json' ? `${JSON.stringify(facts)}\n` : textTable(rows));
}
