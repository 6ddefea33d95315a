import { Command, CommanderError, Option } from 'commander';
import { VERSION } from '../config/version.js';
import { isKind, LakemapError, messageOf } from '../model/errors.js';
import { removeAbandonedStaging } from '../sources/staging-folders.js';
import type { Actions } from './command-line/actions.js';
import { addDuplicateCommands } from './command-line/duplicates.js';
import { addReadingCommands } from './command-line/reading.js';
import { addRunningCommands } from './command-line/running.js';
import { addSetupCommands } from './command-line/setup.js';
import { addVerifyCommand } from './command-line/verify.js';
import {
  EXIT,
  type ExitCode,
  FORMATS,
  type Format,
  type GlobalOptions,
  Invocation,
  type ProcessIo,
} from './invocation.js';

const EXIT_CODES_HELP =
  '\nExit codes: 0 complete, 1 failed, 2 bad usage or config, 3 partial, 4 skipped, 5 a breaking change.';

/** The formats that only some commands have. */
const OWN_FORMATS: Partial<Record<Format, string[]>> = {
  sql: ['cleanup', 'exposure'],
  markdown: ['cleanup', 'impact'],
};

export async function runCli(args: string[], io: ProcessIo): Promise<ExitCode> {
  let exitCode: ExitCode = EXIT.complete;

  const perform: Actions['perform'] =
    (load) =>
    async (...given) => {
      const cli = new Invocation(io, program.opts<GlobalOptions>());

      tidyHome(cli);

      try {
        const command = await load();
        exitCode = (await command(cli, ...given)) ?? EXIT.complete;
      } catch (error) {
        exitCode = reportError(cli, error);
      }
    };

  const read: Actions['read'] = (load) =>
    perform(async () => {
      const [{ readStore }, command] = await Promise.all([import('./reading.js'), load()]);

      return (cli, ...given) =>
        readStore(cli, async (reading) => (await command(reading, ...given)) ?? EXIT.complete);
    });

  const program = createProgram(io, { perform, read });

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;

    return error.exitCode === 0 ? EXIT.complete : EXIT.usage;
  }

  return exitCode;
}

export function createProgram({ stdout, stderr }: ProcessIo, actions: Actions): Command {
  const program = new Command('lakemap')
    .description('Says what in a lakehouse can go, what a change breaks, and who is exposed.')
    .version(VERSION)
    .option(
      '--home <dir>',
      'where the store and the embedded Temporal keep their files (default: LAKEMAP_HOME, or ./.lakemap)',
    )
    .option('-c, --config <file>', 'the config (default: ./lakemap.yml)')
    .addOption(
      new Option(
        '--format <format>',
        'how to print the result; sql is for cleanup and exposure, and markdown for cleanup and impact',
      )
        .choices(FORMATS)
        .default('table'),
    )
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(text),
      // A usage error quotes the argument, which may be a URL that holds a password.
      outputError: (text, write) => write(text.replace(/:\/\/.*'/, "://[redacted]'")),
    })
    .hook('preAction', (program, command) => {
      const { format } = program.opts<GlobalOptions>();
      const owners = OWN_FORMATS[format];

      if (owners !== undefined && !owners.includes(command.name())) {
        program.error(
          `error: --format ${format} is only for ${owners.join(' and ')}. Use table, json or csv.`,
        );
      }

      if (command.opts().encoding !== undefined && command.opts().from === undefined) {
        program.error('error: --encoding needs --from. In a config, set `encoding` on the export.');
      }
    })
    .addHelpText('after', EXIT_CODES_HELP)
    .exitOverride();

  addSetupCommands(program, actions);
  addRunningCommands(program, actions);
  addReadingCommands(program, actions);
  addDuplicateCommands(program, actions);
  addVerifyCommand(program, actions);

  return program;
}

/** Someone who may only read the home can still run a command. */
function tidyHome(cli: Invocation): void {
  try {
    removeAbandonedStaging(cli.home);
  } catch (error) {
    cli.remark(`Warning: Cannot remove old staged files from ${cli.home}. ${messageOf(error)}`);
  }
}

function reportError(cli: Invocation, error: unknown): ExitCode {
  if (error instanceof LakemapError) {
    cli.remark(`Error: ${error.message}`);
  } else if (cli.env.LAKEMAP_LOG_LEVEL === 'debug' && error instanceof Error) {
    cli.remark(error.stack ?? error.message);
  } else {
    cli.remark(
      `Error: ${messageOf(error)}\nThis was not expected. LAKEMAP_LOG_LEVEL=debug shows where it happened.`,
    );
  }

  return isKind(error, 'usage') ? EXIT.usage : EXIT.failed;
}
