import { type Command, Option } from 'commander';

import { DIALECTS } from '../sql/lineage.js';
import { encodingName, repeatable, wholeNumber } from './arguments.js';
import type { ExitCode } from './exit-codes.js';
import type { Invocation } from './invocation.js';

/**
 * Makes a command's action, which calls the loaded function with the command's arguments and options.
 * Loading it only when it runs keeps `--help` and the reading commands quick.
 */
export type Perform = <Args extends unknown[]>(
  load: () => Promise<(cli: Invocation, ...args: Args) => Promise<ExitCode>>,
) => (...args: Args) => Promise<void>;

const fromOption = (): Option =>
  new Option('--from <dir>', "an export folder, in place of the config's sources");
const encodingOption = (): Option =>
  new Option('--encoding <name>', 'of the files in that folder (default: utf-8)').argParser(
    encodingName,
  );
const sourceOption = (): Option =>
  new Option('--source <name>', 'only this source; can be repeated')
    .argParser(repeatable)
    .conflicts('from');
const daysOption = (): Option =>
  new Option('--days <n>', 'days of lineage').argParser(wholeNumber(1, 3650)).default(90);
const hostOption = (): Option =>
  new Option('--host <address>', 'the address to listen on (default: 127.0.0.1)');
const readOnlyOption = (): Option =>
  new Option('--read-only', 'let visitors neither scan nor dismiss');
const temporalUiOption = (): Option =>
  new Option(
    '--temporal-ui',
    "allow Temporal's UI, which has no password, despite a token or --read-only",
  );
const portOption = (purpose: string): Option =>
  new Option('--port <n>', purpose).argParser(wholeNumber(0, 65_535));

const APP_PORT = 'the port of the web app (default: 8420, or any if that is taken)';

export function addSetupCommands(program: Command, perform: Perform): void {
  program.commandsGroup('Getting started:');

  program
    .command('demo')
    .description('harvest a sample estate in a home of its own, and on a terminal serve it')
    .action(perform(async () => (await import('./commands/demo.js')).demo));

  program
    .command('init')
    .description('find a workspace and a warehouse, and write a config for them')
    .option('--workspace-url <url>', 'the Databricks workspace')
    .option('--warehouse-id <id>', 'its SQL warehouse')
    .addOption(
      new Option('--no-warehouse', 'read over REST').conflicts([
        'warehouseId',
        'awsRegion',
        'from',
      ]),
    )
    .option('--profile <name>', 'a profile of ~/.databrickscfg')
    .addOption(
      new Option('--ca-certificate-path <file>', 'a PEM file to trust as well').conflicts([
        'awsRegion',
        'from',
      ]),
    )
    .option('--no-input', 'ask no questions, even on a terminal')
    .addOption(
      new Option('--aws-region <region>', 'for a Glue source').conflicts([
        'workspaceUrl',
        'warehouseId',
        'profile',
      ]),
    )
    .addOption(fromOption().conflicts(['workspaceUrl', 'warehouseId', 'profile', 'awsRegion']))
    .addOption(encodingOption())
    .option('--force', 'replace a config that exists')
    .action(perform(async () => (await import('./commands/init.js')).init));

  program
    .command('doctor')
    .description('check each permission, and name the grant that cures it')
    .addOption(fromOption())
    .addOption(encodingOption())
    .addOption(sourceOption())
    .action(perform(async () => (await import('./commands/doctor.js')).doctor));

  addSqlCommands(
    program.command('sql').description('print the SQL that an admin runs, or the lineage of yours'),
    perform,
  );
}

export function addRunningCommands(program: Command, perform: Perform): void {
  program.commandsGroup('Running:');

  program
    .command('harvest')
    .description('read the sources into the map, picking up an unfinished run')
    .addOption(fromOption())
    .addOption(encodingOption())
    .addOption(sourceOption())
    .addOption(
      new Option('--resume', 'after a partial run, read only what it missed').conflicts('fresh'),
    )
    .option('--fresh', 'roll an unfinished run back, and read all lineage and usage again')
    .option('--accept-removals', 'remove what the fail-safe has held back')
    .option('--detach', 'hand the run to the standing workers, and return')
    .action(perform(async () => (await import('./commands/harvest.js')).harvest));

  program
    .command('publish')
    .description('send the last run to the sinks, and retract what has gone')
    .addOption(fromOption())
    .addOption(encodingOption())
    .option('--sink <name...>', 'only these sinks')
    .addOption(
      new Option('--dry-run', 'show what would change, and send nothing').conflicts('full'),
    )
    .option('--full', 'send everything again, as to a server that has lost it')
    .action(perform(async () => (await import('./commands/publish.js')).publish));

  program
    .command('up')
    .description('run Temporal with its UI, a worker and the web app')
    .addOption(fromOption())
    .addOption(encodingOption())
    .addOption(portOption(APP_PORT))
    .addOption(readOnlyOption())
    .addOption(hostOption())
    .addOption(temporalUiOption())
    .action(perform(async () => (await import('./commands/worker.js')).up));

  program
    .command('worker')
    .description('run a worker alone')
    .addOption(fromOption())
    .addOption(encodingOption())
    .addOption(portOption('serve /metrics and /healthz on this port'))
    .addOption(hostOption())
    .addOption(temporalUiOption())
    .action(perform(async () => (await import('./commands/worker.js')).worker));

  program
    .command('serve')
    .description('run the web app alone')
    .addOption(portOption(APP_PORT))
    .addOption(readOnlyOption())
    .addOption(hostOption())
    .addOption(temporalUiOption())
    .action(perform(async () => (await import('./commands/serve.js')).serve));

  addScheduleCommands(program.command('schedule').description('harvest at set times'), perform);

  program
    .command('forget')
    .description("drop a source's rows from the map")
    .argument('<source>', 'its name, as `lakemap runs RUN` shows it')
    .action(perform(async () => (await import('./commands/forget.js')).forget));

  program
    .command('store')
    .description('move the store to PostgreSQL')
    .command('copy')
    .description("copy the home's SQLite store to an empty PostgreSQL database")
    .argument('[url]', "postgres://user@host/database (default: the config's store)")
    .action(perform(async () => (await import('./commands/store-copy.js')).storeCopy));
}

export function addReadingCommands(program: Command, perform: Perform): void {
  program.commandsGroup('Reading the map:');

  program
    .command('tables')
    .description('list or search tables')
    .argument('[text]', "part of a table's name, or failing that of a column's")
    .option('--column <text>', 'only tables with such a column')
    .action(perform(async () => (await import('./commands/tables.js')).tables));

  program
    .command('show')
    .description('show one table')
    .argument('<table>', 'catalog.schema.table')
    .action(perform(async () => (await import('./commands/show.js')).show));

  program
    .command('lineage')
    .description('list all edges, or those around a table')
    .argument('[table]', 'catalog.schema.table, or a location')
    .option('--depth <n>', 'how many hops to follow each way', wholeNumber(1), 1)
    .option('--details', 'print every column mapping, and the SQL in full')
    .action(perform(async () => (await import('./commands/lineage.js')).lineage));

  program
    .command('unused')
    .description('list the tables that nobody was seen to read')
    .action(perform(async () => (await import('./commands/usage.js')).unused));

  program
    .command('queries')
    .description('list the queries that are run most')
    .argument('[table]', 'only those that touch this catalog.schema.table')
    .option('--limit <n>', 'how many', wholeNumber(1), 20)
    .action(perform(async () => (await import('./commands/usage.js')).queries));

  program
    .command('runs')
    .description('list runs, or show one')
    .argument('[run]', 'its number', wholeNumber(1))
    .action(perform(async () => (await import('./commands/runs.js')).runs));

  program
    .command('diff')
    .description('show what changed between two runs')
    .argument('[from]', 'a run, or 0 for an empty map (default: the last but one)', wholeNumber(0))
    .argument('[to]', 'another (default: the last)', wholeNumber(1))
    .action(perform(async () => (await import('./commands/diff.js')).diff));
}

function addSqlCommands(sql: Command, perform: Perform): void {
  const load = (): Promise<typeof import('./commands/sql.js')> => import('./commands/sql.js');

  sql
    .command('lineage')
    .description('the tables and columns that some SQL reads and writes')
    .argument('[file]', 'a script (default: standard input)')
    .option('--jsonl', 'read one {"id", "sql", "schema"} a line, and answer each on a line')
    .addOption(
      new Option('--dialect <name>', 'its dialect').choices(DIALECTS).default('databricks'),
    )
    .option('--catalog <name>', 'the catalog of names that have none')
    .option('--schema <name>', 'the schema of names that have none')
    .action(perform(async () => (await import('./commands/sql-lineage.js')).sqlLineage));

  sql
    .command('grants')
    .description('the grants that a reader needs')
    .argument('[principal]', "a user, a group or a service principal's application id")
    .option('--catalog <name>', 'a catalog to read; can be repeated', repeatable)
    .option('--snapshot <schema>', 'for reading this snapshot instead')
    .action(perform(async () => (await load()).sqlGrants));

  sql
    .command('snapshot')
    .description('statements that copy the system tables to where a reader can see them')
    .argument('[schema]', 'catalog.schema (default: main.lakemap_snapshot)')
    .addOption(daysOption())
    .action(perform(async () => (await load()).sqlSnapshot));

  sql
    .command('export')
    .description('queries whose saved results make an export folder')
    .addOption(daysOption())
    .action(perform(async () => (await load()).sqlExport));

  sql
    .command('demo')
    .description('statements that make the sample tables in a real workspace')
    .argument('<catalog>', 'an existing catalog, in which you may create schemas')
    .action(perform(async () => (await load()).sqlDemo));
}

function addScheduleCommands(schedule: Command, perform: Perform): void {
  const load = (): Promise<typeof import('./commands/schedule.js')> =>
    import('./commands/schedule.js');

  schedule
    .command('set')
    .description('create the schedule, or change its times')
    .argument('<cron>', 'five fields in quotes, as in "0 3 * * *"')
    .option('--timezone <name>', 'such as Europe/London', 'UTC')
    .action(perform(async () => (await load()).setSchedule));

  const simpleCommands = [
    ['list', 'show the schedule, and whether a worker is polling', 'listSchedules'],
    ['pause', 'start no runs until it is resumed', 'pauseSchedule'],
    ['resume', 'start runs again', 'resumeSchedule'],
    ['trigger', 'start a run now', 'triggerSchedule'],
    ['delete', 'delete the schedule', 'deleteSchedule'],
  ] as const;

  for (const [name, description, action] of simpleCommands) {
    schedule
      .command(name)
      .description(description)
      .action(perform(async () => (await load())[action]));
  }
}
