import type { Config } from '../../config/config.js';
import { expectationOf } from '../../engine/expectation.js';
import { groupBy } from '../../model/collections.js';
import { type PlannedChange, planChanges } from '../../publish/dry-run.js';
import { listPublications } from '../../publish/ledger/publications.js';
import { runToPublish, selectSinks } from '../../publish/publication.js';
import { reportPublication, type SinkReport } from '../../publish/publish-report.js';
import { REMOVALS_HELD, scopeOf } from '../../publish/scope.js';
import type { View } from '../../store/schema.js';
import { type Cell, fieldGrid } from '../../text/grid.js';
import { counted, formatCount } from '../../text/phrases.js';
import { configFor, remarkOnConfig } from '../configs.js';
import { type ForegroundSession, inForeground, runInThisProcess } from '../foreground.js';
import { EXIT, type ExitCode, type Invocation } from '../invocation.js';
import { type Presentation, printList } from '../output/results.js';
import { sinkLines } from '../output/run-text.js';
import { bullets, textTable } from '../output/text-table.js';
import { withCommittedView } from '../reading.js';

export interface PublishOptions {
  from?: string;
  sink?: string[];
  dryRun?: boolean;
  full?: boolean;
}

const MOST_WARNINGS = 12;
const EXAMPLES = 5;

const OUTCOMES: Presentation<SinkReport> = {
  ...fieldGrid(
    ['sink', 'run', 'status', 'sent', 'unchanged', 'retracted', 'refused', 'error'],
    (sink) => [sink],
  ),
  text: (sinks) =>
    sinks[0] ? `Run ${sinks[0].run}\n${bullets(sinkLines(sinks, MOST_WARNINGS))}` : '',
};

const CHANGES: Presentation<PlannedChange> = {
  ...fieldGrid(['sink', 'action', 'kind', 'key'], (change) => [change]),
  text(changes) {
    const groups = groupBy(changes, ({ sink, kind, action }) =>
      JSON.stringify([sink, kind, action]),
    );

    return textTable([...groups.values()].flatMap(exampleRows));
  },
};

function exampleRows(alike: PlannedChange[]): Cell[][] {
  const rows = alike.slice(0, EXAMPLES).flatMap(CHANGES.rows);
  const more = alike.length - rows.length;

  return more > 0 ? [...rows, ['', '', '', `and ${formatCount(more)} more`]] : rows;
}

export async function publish(cli: Invocation, options: PublishOptions): Promise<ExitCode> {
  const config = configFor(cli, options);

  remarkOnConfig(cli, config);
  selectSinks(config, options.sink);

  // The workflow checks this too, but an empty store should cost no server and create no home.
  await withCommittedView(cli.storeAt(config.store), async ({ db }) => {
    const run = await runToPublish(db, config);
    if (options.dryRun) await showChanges(cli, { db, run }, config, options);
  });

  return options.dryRun
    ? EXIT.complete
    : inForeground(cli, config, (session) => send(session, options));
}

async function send(
  session: ForegroundSession,
  { sink: sinks, full }: PublishOptions,
): Promise<ExitCode> {
  const { cli, context } = session;
  const input = { sinks, full, expect: expectationOf(context) };
  const ending = await runInThisProcess(session, { type: 'publish', input });

  const publications = await listPublications(context.store.db, { workflow: ending.workflowId });
  const reports = context.config.sinks.flatMap(({ id }) =>
    publications.filter(({ sink }) => sink === id).map(reportPublication),
  );

  await printList(cli, [reports], OUTCOMES);

  const failure = ending.sinkFailure ?? ending.reason;
  if (failure === undefined) return EXIT.complete;

  const isPrinted =
    cli.options.format === 'table' && publications.some(({ status }) => status === 'failed');
  if (!isPrinted) cli.remark(cli.secrets.redact(failure));

  return EXIT.partial;
}

async function showChanges(
  cli: Invocation,
  view: View,
  config: Config,
  { sink }: PublishOptions,
): Promise<void> {
  async function* changes(): AsyncGenerator<PlannedChange[]> {
    for (const each of selectSinks(config, sink)) yield* planChanges(view, config, each);
  }

  const count = await printList(cli, changes(), CHANGES);
  cli.remark(
    `Publishing run ${view.run} would make ${counted(count, 'change')}. Nothing was sent.`,
  );
  if (!(await scopeOf(view, config)).mayRemove) cli.remark(REMOVALS_HELD.message);
}
