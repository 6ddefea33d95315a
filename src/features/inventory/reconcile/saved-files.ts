import { before } from '../../../engine/runs.js';
import type { SourceRunState } from '../../../engine/source-run-state.js';
import { keyOf, type ObjectName } from '../../../model/names.js';
import { gapNear } from '../../../sources/export/glue/gaps.js';
import { unmatchedTables } from '../../../sources/export/unity/unmatched-tables.js';
import type { View } from '../../../store/schema.js';
import type { EarlierTable } from '../store/listings.js';
import { hasTablesUnder, readParts } from '../store/records.js';

// A saved list of nothing does not say whose it is, so only a loss can show that a file is missing.

/** Whether a database whose tables are not in a Glue export is to be taken as having none. */
export async function isMerelyEmpty(
  view: View,
  runState: SourceRunState,
  database: ObjectName,
): Promise<boolean> {
  if (!mayLackFiles(runState, database.catalog)) return false;
  if (runState.run.plan.acceptRemovals) return true;

  return !(await hasTablesUnder(before(view), runState.source.id, keyOf(database)));
}

/** The same for a catalog and its jobs. */
export async function isMerelyJobless(
  view: View,
  runState: SourceRunState,
  catalog: string,
): Promise<boolean> {
  if (!mayLackFiles(runState, catalog)) return false;
  if (runState.run.plan.acceptRemovals) return true;

  const earlier = await readParts(before(view), 'jobs', keyOf({ catalog }));

  return !earlier.some(({ source }) => source === runState.source.id);
}

/** A table that was dropped is in neither of an export's two files, and never in just one. */
export function signOfCutFile(
  { source, probe }: SourceRunState,
  lost: EarlierTable[],
): string | undefined {
  if (source.type !== 'export' || lost.length === 0) return undefined;

  const unmatched = new Set(unmatchedTables(probe));
  const table = lost.find(({ fullName }) => unmatched.has(fullName.toLowerCase()));

  return (
    table &&
    `Only one of the files for tables and columns still has ${table.fullName}, so the other may have been cut at a row limit.`
  );
}

function mayLackFiles({ source, probe }: SourceRunState, catalog: string): boolean {
  return source.type === 'glue' && 'folder' in source.from && gapNear(probe, catalog) === undefined;
}
