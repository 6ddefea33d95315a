import { type Command, Option } from 'commander';
import { DIALECTS } from '../../sql/lineage.js';
import {
  encodingOption,
  fromOption,
  repeatable,
  sourceOption,
  variableAssignment,
  wholeNumber,
} from '../arguments.js';
import type { Actions } from './actions.js';

const WORKSPACE_FLAGS = ['workspaceUrl', 'warehouseId', 'profile'];
const OTHER_SOURCES = ['awsRegion', 'from'];

const daysOption = (): Option =>
  new Option('--days <n>', 'days of lineage').argParser(wholeNumber(1, 3650)).default(90);

export function addSetupCommands(program: Command, { perform }: Actions): void {
  program.commandsGroup('Getting started:');

  program
    .command('demo')
    .description('harvest a sample estate in a home of its own, and on a terminal serve it')
    .action(perform(async () => (await import('../commands/demo.js')).demo));

  program
    .command('init')
    .description('find a workspace and a warehouse, and write a config for them')
    .option('--workspace-url <url>', 'the Databricks workspace')
    .option('--warehouse-id <id>', 'its SQL warehouse')
    .addOption(
      new Option('--no-warehouse', 'read over REST').conflicts(['warehouseId', ...OTHER_SOURCES]),
    )
    .option('--profile <name>', 'a profile of ~/.databrickscfg')
    .addOption(
      new Option('--ca-certificate-path <file>', 'a PEM file to trust as well').conflicts(
        OTHER_SOURCES,
      ),
    )
    .option('--no-input', 'ask no questions, even on a terminal')
    .addOption(new Option('--aws-region <region>', 'for a Glue source').conflicts(WORKSPACE_FLAGS))
    .addOption(fromOption().conflicts([...WORKSPACE_FLAGS, 'awsRegion']))
    .addOption(encodingOption())
    .option('--force', 'replace a config that exists')
    .action(perform(async () => (await import('../commands/init.js')).init));

  program
    .command('doctor')
    .description('check each permission, and name the grant that cures it')
    .addOption(fromOption())
    .addOption(encodingOption())
    .addOption(sourceOption())
    .action(perform(async () => (await import('../commands/doctor.js')).doctor));

  const sql = program
    .command('sql')
    .description('print the SQL that an admin runs, or the lineage of yours');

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
    .option('--var <name=value>', 'the value of a variable; can be repeated', variableAssignment)
    .action(perform(async () => (await import('../commands/sql-lineage.js')).sqlLineage));

  sql
    .command('grants')
    .description('the grants that a reader needs')
    .argument('[principal]', "a user, a group or a service principal's application id")
    .option('--catalog <name>', 'a catalog to read; can be repeated', repeatable)
    .option('--snapshot <schema>', 'for reading this snapshot instead')
    .action(perform(async () => (await import('../commands/sql.js')).sqlGrants));

  sql
    .command('snapshot')
    .description('statements that copy the system tables to where a reader can see them')
    .argument('[schema]', 'catalog.schema (default: main.lakemap_snapshot)')
    .addOption(daysOption())
    .action(perform(async () => (await import('../commands/sql.js')).sqlSnapshot));

  sql
    .command('export')
    .description('queries whose saved results make an export folder')
    .addOption(daysOption())
    .action(perform(async () => (await import('../commands/sql.js')).sqlExport));

  sql
    .command('demo')
    .description('statements that make the sample tables in a real workspace')
    .argument('<catalog>', 'an existing catalog, in which you may create schemas')
    .action(perform(async () => (await import('../commands/sql.js')).sqlDemo));
}
