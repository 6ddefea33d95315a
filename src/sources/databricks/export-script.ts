import { MEMBERSHIP_COLUMNS } from '../../model/principals.js';
import { lines } from './admin-sql.js';
import { copyStatements } from './copy-statements.js';
import { SYSTEM_RELATIONS } from './relations.js';

export function exportScript(lookbackDays: number): string {
  return lines(
    '-- Run the statements under each name together, and save the whole result of the last under that',
    '-- name, in one folder, as CSV, TSV, JSON, JSON Lines or Parquet. Only tables and columns are required.',
    '-- Skip any other that the workspace refuses or does not have.',
    '-- Then: lakemap harvest --from FOLDER',
    ...SYSTEM_RELATIONS.flatMap((name) => [
      '',
      `-- ${name}.csv`,
      copyStatements(name, { lookbackDays }),
    ]),
    '',
    '-- No system table has the members of groups. To have them, add a file named group_membership,',
    `-- with ${MEMBERSHIP_COLUMNS}.`,
  );
}
