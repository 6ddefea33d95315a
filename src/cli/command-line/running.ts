import { type Command, Option } from 'commander';
import { encodingOption, fromOption, sourceOption, wholeNumber } from '../arguments.js';
import type { Actions } from './actions.js';

const hostOption = (): Option =>
  new Option('--host <address>', 'the address to listen on (default: 127.0.0.1)');
const readOnlyOption = (): Option => new Option('--read-only', 'let visitors change nothing');
const temporalUiOption = (): Option =>
  new Option(
    '--temporal-ui',
    "allow Temporal's UI, which has no password, despite a token or --read-only",
  );
const portOption = (purpose: string): Option =>
  new Option('--port <n>', purpose).argParser(wholeNumber(0, 65_535));

const APP_PORT = 'the port of the web app (default: 8420, or any if that is taken)';

export function addRunningCommands(program: Command, { perform }: Actions): void {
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
    .action(perform(async () => (await import('../commands/harvest.js')).harvest));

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
    .action(perform(async () => (await import('../commands/publish.js')).publish));

  program
    .command('up')
    .description('run Temporal with its UI, a worker and the web app')
    .addOption(fromOption())
    .addOption(encodingOption())
    .addOption(portOption(APP_PORT))
    .addOption(readOnlyOption())
    .addOption(hostOption())
    .addOption(temporalUiOption())
    .action(perform(async () => (await import('../commands/worker.js')).up));

  program
    .command('worker')
    .description('run a worker alone')
    .addOption(fromOption())
    .addOption(encodingOption())
    .addOption(portOption('serve /metrics and /healthz on this port'))
    .addOption(hostOption())
    .addOption(temporalUiOption())
    .action(perform(async () => (await import('../commands/worker.js')).worker));

  program
    .command('serve')
    .description('run the web app alone')
    .addOption(portOption(APP_PORT))
    .addOption(readOnlyOption())
    .addOption(hostOption())
    .addOption(temporalUiOption())
    .action(perform(async () => (await import('../commands/serve.js')).serve));

  addScheduleCommands(program.command('schedule').description('harvest at set times'), perform);

  program
    .command('forget')
    .description("drop a source's rows from the map")
    .argument('<source>', 'its name, as `lakemap runs RUN` shows it')
    .action(perform(async () => (await import('../commands/forget.js')).forget));

  program
    .command('store')
    .description('move the store to PostgreSQL')
    .command('copy')
    .description("copy the home's SQLite store to an empty PostgreSQL database")
    .argument('[url]', "postgres://user@host/database (default: the config's store)")
    .action(perform(async () => (await import('../commands/store-copy.js')).storeCopy));
}

function addScheduleCommands(schedule: Command, perform: Actions['perform']): void {
  schedule
    .command('set')
    .description('create the schedule, or change its times')
    .argument('<cron>', 'five fields in quotes, as in "0 3 * * *"')
    .option('--timezone <name>', 'such as Europe/London', 'UTC')
    .action(perform(async () => (await import('../commands/schedule.js')).setSchedule));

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
      .action(perform(async () => (await import('../commands/schedule.js'))[action]));
  }
}
