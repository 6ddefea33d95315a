import type { Config } from '../../config/config.js';
import { expectationOf } from '../../engine/open-run.js';
import { groupBy } from '../../model/collections.js';
import { type PlannedChange, planChanges } from '../../publish/dry-run.js';
import { listPublications } from '../../publish/ledger/publications.js';
import { runToPublish, selectSinks } from '../../publish/publication.js';
import { reportPublication, type SinkReport } from '../../publish/publish-report.js';
import { REMOVALS_HELD, scopeOf } from '../../publish/scope.js';
import type { View } from '../../store/schema.js';
import { openStoreToRead } from '../../store/store.js';
import { fieldGrid } from '../../text/grid.js';
import { counted, formatCount } from '../../text/phrases.js';
import { configFor, remarkOnConfig } from '../configs.js';
import { EXIT, type ExitCode } from '../exit-codes.js';
import { runHere } from '../foreground.js';
import { interruptibly } from '../interruption.js';
import type { Invocation } from '../invocation.js';
import { type Presentation, printList } from '../output/results.js';
import { sinkLines } from '../output/sinks-text.js';
import { bullets, textTable } from '../output/text-table.js';
import { withSession } from '../session.js';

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
  headings: ['sink', 'action', 'kind', 'key'],
  rows: ({ sink, action, kind, key }) => [[sink, action, kind, key]],
  text: (changes) =>
    textTable(
      [
        ...groupBy(changes, ({ sink, kind, action }) =>
          JSON.stringify([sink, kind, action]),
        ).values(),
      ].flatMap((alike) => [
        ...alike.slice(0, EXAMPLES).map(({ sink, action, kind, key }) => [sink, action, kind, key]),
        ...(alike.length > EXAMPLES
          ? [['', '', '', `and ${formatCount(alike.length - EXAMPLES)} more`]]
          : []),
      ]),
    ),
};

export async function publish(cli: Invocation, options: PublishOptions): Promise<ExitCode> {
  const config = configFor(cli, options);

  remarkOnConfig(cli, config);
  selectSinks(config, options.sink);

  // The workflow checks this too, but an empty store should cost no server and create no home.
  const { db, close } = await openStoreToRead({ home: cli.home, url: config.store });

  try {
    const run = await runToPublish(db, config);
    if (options.dryRun) return await showChanges(cli, { db, run }, config, options);
  } finally {
    await close();
  }

  return send(cli, config, options);
}

function send(
  cli: Invocation,
  config: Config,
  { sink: sinks, full }: PublishOptions,
): Promise<ExitCode> {
  return interruptibly((interrupted) =>
    withSession(cli, config, async (session) => {
      const input = { sinks, full, expect: expectationOf(session.job) };
      const ending = await runHere(cli, session, { type: 'publish', input }, interrupted);

      const publications = await listPublications(session.job.store.db, {
        workflow: ending.workflowId,
      });
      const reports = config.sinks.flatMap(({ id }) =>
        publications.filter(({ sink }) => sink === id).map(reportPublication),
      );

      await printList(cli, [reports], OUTCOMES);

      const failure = ending.sinkFailure ?? ending.reason;
      if (failure === undefined) return EXIT.complete;

      const isTold =
        cli.options.format === 'table' && publications.some(({ status }) => status === 'failed');
      if (!isTold) cli.remark(cli.secrets.redact(failure));

      return EXIT.partial;
    }),
  );
}

async function showChanges(
  cli: Invocation,
  view: View,
  config: Config,
  { sink }: PublishOptions,
): Promise<ExitCode> {
  async function* changes(): AsyncGenerator<PlannedChange[]> {
    for (const each of selectSinks(config, sink)) yield* planChanges(view, config, each);
  }

  const count = await printList(cli, changes(), CHANGES);
  cli.remark(
    `Publishing run ${view.run} would make ${counted(count, 'change')}. Nothing was sent.`,
  );
  if (!(await scopeOf(view, config)).mayRemove) cli.remark(REMOVALS_HELD.message);

  return EXIT.complete;
}
