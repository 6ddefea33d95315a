import { isKind, LakemapError } from '../../model/errors.js';
import { readDdl } from '../../sql/ddl/read-ddl.js';
import { splitScript } from '../../sql/ddl/split-script.js';
import { FAILURE_REASONS, type FailureReason, SqlError } from '../../sql/lineage.js';
import { notebookScript } from '../../sql/notebooks.js';
import { withValues } from '../../sql/rewrites/variables.js';
import type { View } from '../../store/schema.js';
import type { ProposedChanges } from './impact-report.js';
import { Draft } from './migration/draft.js';
import { DryRun } from './migration/dry-run.js';
import { NameResolver } from './migration/name-resolver.js';
import { netEffect } from './migration/net-effect.js';

export interface MigrationOptions {
  /** The catalog and schema of names that leave them out, until the script's first USE. */
  catalog?: string;
  schema?: string;
  variables?: ReadonlyMap<string, string>;
}

const CURES: Partial<Record<FailureReason, string>> = {
  not_sql: 'Remove the text, or make it a comment.',
  // Its message names the flag.
  variable_name: '',
};

const USUAL_CURE =
  'Correct the statement, or take it out and check its table with `lakemap impact TABLE`.';

/** What a whole script would change. It throws rather than pass over what it does not understand. */
export async function readMigration(
  view: View,
  sql: string,
  { catalog, schema, variables = new Map() }: MigrationOptions,
): Promise<Required<ProposedChanges>> {
  const notebook = notebookScript(sql);
  const statements = splitScript(withValues(notebook.sql, variables));

  if (statements.length === 0)
    throw new LakemapError(
      'usage',
      'The migration has no SQL statements. Check that it is the right file.',
    );

  const draft = await Draft.open(view);
  const run = new DryRun(draft, new NameResolver(draft, { catalog, schema }));

  for (const { line, tokens } of statements) {
    try {
      for (const ddl of readDdl(tokens, variables)) await run.apply(ddl, line);
    } catch (error) {
      throw atLine(line, error);
    }
  }

  const effect = await netEffect(view, draft);
  const skipped = notebook.skippedCells.map(
    (line) => `The cell on line ${line} is not SQL, and was not checked.`,
  );

  return {
    ...effect,
    blindSpots: [...effect.blindSpots, ...run.blindSpots, ...skipped],
    unknownTables: [...run.unknownTables],
  };
}

function atLine(line: number, cause: unknown): unknown {
  if (isKind(cause, 'usage'))
    return new LakemapError('usage', `Line ${line}: ${cause.message}`, { cause });
  if (!(cause instanceof SqlError)) return cause;

  const { reason, message } = cause;
  const text = `Line ${line} is ${FAILURE_REASONS[reason]}. ${message} ${CURES[reason] ?? USUAL_CURE}`;

  return new LakemapError('usage', text.trim(), { cause });
}
