import { type Command, Option } from 'commander';
import { variableAssignment, wholeNumber } from '../arguments.js';
import type { Actions } from './actions.js';

export function addReadingCommands(program: Command, { read }: Actions): void {
  program.commandsGroup('Reading the map:');

  program
    .command('tables')
    .description('list or search tables')
    .argument('[text]', "part of a table's name, or failing that of a column or a tag")
    .option('--column <text>', 'only tables with such a column or nested field')
    .option('--tag <text>', 'only tables with such a tag, on them, their columns or above them')
    .action(read(async () => (await import('../commands/tables.js')).tables));

  program
    .command('show')
    .description('show one table')
    .argument('<table>', 'catalog.schema.table')
    .action(read(async () => (await import('../commands/show.js')).show));

  program
    .command('lineage')
    .description('list all edges, or draw the tree around a table, a column or a consumer')
    .argument('[table]', 'catalog.schema.table, or a location')
    .option('--upstream', 'only where it comes from')
    .option('--downstream', 'only where it goes')
    .option('--column <name>', 'follow one column')
    .addOption(
      new Option('--consumer <id>', 'start from a job or a dashboard, by its id or name').conflicts(
        'column',
      ),
    )
    .option(
      '--depth <n>',
      'how many hops to follow each way (default: 1, or all for a column)',
      wholeNumber(1),
    )
    .option('--details', 'print every column mapping, and the SQL in full')
    .action(read(async () => (await import('../commands/lineage.js')).lineage));

  program
    .command('impact')
    .description('list what breaks if a table or a column changes, by whom to tell')
    .argument('[table]', 'catalog.schema.table, or a location')
    .addOption(new Option('--column <name>', 'only if this column is dropped').conflicts('sql'))
    .option('--sql <file>', 'a migration to check in place of a table, or - for stdin')
    .option('--catalog <name>', "of the migration's names that have none")
    .option('--schema <name>', "of the migration's names that have none")
    .option(
      '--var <name=value>',
      'a variable of the migration; can be repeated',
      variableAssignment,
    )
    .option('--check', 'exit with 5 if something is sure to break')
    .action(read(async () => (await import('../commands/impact.js')).impact));

  program
    .command('exposure')
    .description('list where sensitive data can be read by more people than at its source')
    .option('--all', 'list every column that holds such data and has no sensitive tag')
    .action(read(async () => (await import('../commands/exposure.js')).exposure));

  program
    .command('access')
    .description('list what a person, group or service principal can read and write')
    .argument('<principal>', 'an email address, a group, an application id or a display name')
    .action(read(async () => (await import('../commands/access.js')).access));

  program
    .command('unused')
    .description('list the tables that nobody was seen to read')
    .action(read(async () => (await import('../commands/usage.js')).unused));

  program
    .command('queries')
    .description('list the queries that are run most')
    .argument('[table]', 'only those that touch this catalog.schema.table')
    .option('--limit <n>', 'how many', wholeNumber(1), 20)
    .action(read(async () => (await import('../commands/usage.js')).queries));

  program
    .command('runs')
    .description('list runs, or show one')
    .argument('[run]', 'its number', wholeNumber(1))
    .action(read(async () => (await import('../commands/runs.js')).runs));

  program
    .command('diff')
    .description('show what changed between two runs')
    .argument('[from]', 'a run, or 0 for an empty map (default: the last but one)', wholeNumber(0))
    .argument('[to]', 'another (default: the last)', wholeNumber(1))
    .option(
      '--upstream-of <table>',
      'only in this table and what feeds it, with feeds that have stalled',
    )
    .action(read(async () => (await import('../commands/diff.js')).diff));

  program
    .command('dump')
    .description('write the last run as Parquet tables, for SQL and BI')
    .argument('<dir>', 'the folder to write to')
    .action(read(async () => (await import('../commands/dump.js')).dump));

  program
    .command('mcp')
    .description('answer an assistant, over MCP on standard input and output')
    .action(read(async () => (await import('../commands/mcp.js')).mcp));
}
