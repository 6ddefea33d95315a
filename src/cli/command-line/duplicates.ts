import { Argument, type Command, Option } from 'commander';
import { LOWEST_THRESHOLD, SCORERS } from '../../model/duplicates.js';
import { numberBetween } from '../arguments.js';
import type { Actions } from './actions.js';

export function addDuplicateCommands(program: Command, { perform, read }: Actions): void {
  program.commandsGroup('Duplicates:');

  const listTables = read(async () => (await import('../commands/duplicates.js')).duplicates);
  const listSchemas = perform(
    async () => (await import('../commands/duplicate-schemas.js')).duplicateSchemas,
  );

  program
    .command('duplicates')
    .description('list groups of duplicate tables, and which to keep')
    .option('--all', 'include groups that are alike by design, or dismissed')
    .option('--details', 'say why each pair matches, and how each table earned its points')
    .addOption(new Option('--scorer <name>', 'score afresh with this scorer').choices(SCORERS))
    .option(
      '--threshold <x>',
      'score afresh with this threshold',
      numberBetween(LOWEST_THRESHOLD, 1),
    )
    .addOption(
      new Option(
        '--schemas',
        'list schemas that share --threshold (0.7) of their tables',
      ).conflicts(['scorer', 'details']),
    )
    .action((options) => (options.schemas ? listSchemas(options) : listTables(options)));

  program
    .command('compare')
    .description("show two tables' columns, access and lineage side by side")
    .argument('<a>', 'catalog.schema.table')
    .argument('<b>', 'catalog.schema.table')
    .action(read(async () => (await import('../commands/compare.js')).compare));

  program
    .command('cleanup')
    .description('say which copies can go, which must stay, why, and what they cost')
    .option('--owner <owner>', "only this owner's; with --format markdown, the note to send them")
    .option('--catalog <catalog>', 'only those in this catalog')
    .addOption(
      new Option('--verdict <verdict>', 'only those with this verdict').choices([
        'no use seen',
        'held',
        'unknown',
        'in use',
      ]),
    )
    .action(read(async () => (await import('../commands/cleanup.js')).cleanup));

  program
    .command('decide')
    .description('record a decision on a table; with no table, list the decisions')
    .argument('[table]', 'catalog.schema.table')
    .addArgument(new Argument('[decision]').choices(['keep', 'asked', 'approved']))
    .option('--reason <text>', 'why, or who said so')
    .addOption(new Option('--undo', 'take the decision back').conflicts('reason'))
    .action(read(async () => (await import('../commands/decide.js')).decide));

  program
    .command('dismiss')
    .description('hide a group until a new member joins it; with no group, list the dismissals')
    .argument('[group]', 'its number, or for a group of schemas one of them')
    .option('--reason <text>', 'why it is fine as it is')
    .addOption(new Option('--undo', 'show it again').conflicts('reason'))
    .action(read(async () => (await import('../commands/dismiss.js')).dismiss));
}
