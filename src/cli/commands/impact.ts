import { IMPACT_GRID, impactMarkdown } from '../../features/impact/impact-files.js';
import {
  hasSureBreak,
  type ImpactReport,
  type ProposedChanges,
  reportImpact,
} from '../../features/impact/impact-report.js';
import { proposeChange } from '../../features/impact/propose.js';
import { requireNode } from '../../features/inventory/typed-names.js';
import { LakemapError } from '../../model/errors.js';
import { EXIT, type ExitCode } from '../invocation.js';
import { impactText } from '../output/impact-text.js';
import { printOne } from '../output/results.js';
import { bullets } from '../output/text-table.js';
import type { Reading } from '../reading.js';
import { readSqlFile } from '../sql-file.js';

interface ImpactOptions {
  column?: string;
  sql?: string;
  catalog?: string;
  schema?: string;
  var?: ReadonlyMap<string, string>;
  check?: boolean;
}

export async function impact(
  reading: Reading,
  typed: string | undefined,
  options: ImpactOptions,
): Promise<ExitCode> {
  const { cli, view } = reading;
  const { format } = cli.options;

  // A check against an empty map would always pass.
  if (view.run === 0)
    throw new LakemapError('usage', 'There is no map to ask, so nothing was checked.');

  const proposal = await proposalOf(reading, typed, options);
  const report = await reportImpact(view, proposal);

  await (format === 'markdown'
    ? cli.print(impactMarkdown(report))
    : printOne(cli, report, { ...IMPACT_GRID, itemText: impactText }));

  // CSV has no place for the blind spots, and the list must not be read without them.
  if (format === 'csv') cli.remark(`Not seen\n${bullets(report.blind_spots).trimEnd()}`);

  return options.check ? checkResult(report, proposal) : EXIT.complete;
}

function checkResult(report: ImpactReport, { unknownTables = [] }: ProposedChanges): ExitCode {
  if (hasSureBreak(report)) return EXIT.breaking;

  const [unknown] = unknownTables;
  if (unknown === undefined) return EXIT.complete;

  throw new LakemapError(
    'usage',
    `The map has no table ${unknown}, so its change was not checked. Correct the name, or harvest the table. If an earlier migration creates it, check the two as one script.`,
  );
}

async function proposalOf(
  { cli, view }: Reading,
  typed: string | undefined,
  { column, sql: file, catalog, schema, var: variables }: ImpactOptions,
): Promise<ProposedChanges> {
  if (typed !== undefined && file === undefined)
    return proposeChange(await requireNode(view, typed), column);

  if (file === undefined || typed !== undefined)
    throw new LakemapError('usage', 'Give either a table, or a migration with --sql FILE.');

  // The parser is loaded only when there is SQL for it.
  const { readMigration } = await import('../../features/impact/migration.js');

  return readMigration(view, await readSqlFile(cli, file), { catalog, schema, variables });
}
