import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { exportConfig } from '../../config/config.js';
import { DEMO_EXPORT, DEMO_HOME } from '../../config/home.js';
import { FEDERATED_TABLE } from '../../demo/sample-aws.js';
import { SHOWCASE_COLUMN } from '../../demo/sample-consumers.js';
import { SHOWCASE_TABLE, sampleLakehouse } from '../../demo/sample-estate.js';
import { listRuns } from '../../engine/runs.js';
import { listGroups } from '../../features/duplicates/store/groups.js';
import { reportNeighbourhood } from '../../features/lineage/edge-report.js';
import { aliasesOf } from '../../features/lineage/store/aliases.js';
import { DIRECTIONS } from '../../features/lineage/walk.js';
import { PRIVATE_FOLDER } from '../../files/private-files.js';
import { collect } from '../../model/collections.js';
import { isHiddenByDefault } from '../../model/duplicates.js';
import { LakemapError } from '../../model/errors.js';
import { dayOf, startOfDay } from '../../model/time.js';
import { glueIdOf } from '../../sources/export/source.js';
import type { View } from '../../store/schema.js';
import { shellWord } from '../command-flags.js';
import { EXIT, type ExitCode, Invocation } from '../invocation.js';
import { groupsText } from '../output/groups-text.js';
import { lineageTree } from '../output/lineage-tree.js';
import { terminalWidth } from '../output/results.js';
import { indented, section } from '../output/text-table.js';
import { withCommittedView } from '../reading.js';
import { harvestInForeground } from './harvest.js';
import { runWorkerWithApp } from './worker.js';

const SOURCE = 'sample';

export async function demo(outer: Invocation): Promise<ExitCode> {
  // Neither the config nor the environment may lead the sample into a real store.
  const home = outer.options.home === undefined ? join(outer.home, DEMO_HOME) : outer.home;
  const env = { LAKEMAP_LOG_LEVEL: 'warn', ...outer.env, LAKEMAP_STORE: undefined };
  const cli = new Invocation(
    { stdout: outer.io.stdout, stderr: outer.io.stderr, env },
    { ...outer.options, home },
  );

  await withCommittedView({ home }, refuseRealStore);

  const folder = join(home, DEMO_EXPORT);
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  sampleLakehouse(startOfDay(dayOf(Date.now()))).write(folder);

  const config = exportConfig(folder, undefined, env, { name: SOURCE });

  const exitCode = await harvestInForeground(cli, config, {});
  if (exitCode !== EXIT.complete || cli.options.format !== 'table') return exitCode;

  await cli.print(await withCommittedView({ home }, (view) => tour(cli, view)));

  if (cli.io.stdout.isTTY) {
    await cli.print('\nThe demo stays up until Ctrl-C. Open the web app:\n');
    await runWorkerWithApp(cli, config, {});
  }

  return exitCode;
}

async function refuseRealStore({ db }: View): Promise<void> {
  const sources = (await listRuns(db)).flatMap((run) => run.plan.sources);

  if (sources.some((source) => source !== SOURCE && source !== glueIdOf(SOURCE))) {
    throw new LakemapError(
      'usage',
      'That home holds a real harvest, and the demo needs one of its own. Leave out --home, or name an empty folder.',
    );
  }
}

async function tour(cli: Invocation, view: View): Promise<string> {
  const groups = (await collect(listGroups(view))).flat();
  const toReview = groups.filter((group) => !isHiddenByDefault(group));
  const edges = await reportNeighbourhood(view, SHOWCASE_TABLE, {
    directions: DIRECTIONS,
    depth: 1,
  });

  const width = terminalWidth(cli);
  const lakemap = cli.env.npm_lifecycle_event ? 'npx lakemap' : 'lakemap';
  const home = shellWord(relative('.', cli.home) || '.');

  const suggestions = [
    'tables',
    `show ${SHOWCASE_TABLE}`,
    `lineage ${SHOWCASE_TABLE} --details`,
    `impact ${SHOWCASE_COLUMN.table} --column ${SHOWCASE_COLUMN.column}`,
    `show ${FEDERATED_TABLE}`,
    'duplicates --details',
    `compare ${SHOWCASE_TABLE} school.team_reporting.pupils`,
    'cleanup',
    'exposure',
    'access reporter-1@example.com',
    'show school.gold.exam_metrics',
    'unused',
    'serve',
  ];

  return [
    section('Duplicates', indented(groupsText(toReview, width && width - 2))),
    section(
      `Lineage around ${SHOWCASE_TABLE}`,
      indented(
        lineageTree({ name: SHOWCASE_TABLE, label: SHOWCASE_TABLE }, edges, width && width - 2),
      ),
    ),
    section(
      'The SQL that writes it',
      indented(edges.find(({ target }) => target === SHOWCASE_TABLE)?.sql ?? ''),
    ),
    section(
      `Other names for ${FEDERATED_TABLE}`,
      indented((await aliasesOf(view, FEDERATED_TABLE)).join('\n')),
    ),
    section(
      'Look around',
      indented(suggestions.map((command) => `${lakemap} --home ${home} ${command}`).join('\n')),
    ),
  ].join('');
}
