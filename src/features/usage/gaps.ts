import { REDACTION_CURE } from '../../model/lineage.js';
import { countedWarning, type Note } from '../../model/notes.js';
import { failureNote } from '../../sql/failures.js';
import type { Effects } from './attribution.js';

/** Tells of the statements that one kind of gap kept from being attributed whole. */
export function gapNote([gap, count]: [NonNullable<Effects['gap']>, number]): Note[] {
  switch (gap) {
    case 'skipped':
      return [
        {
          level: 'left_out',
          code: 'statement_skipped',
          message: 'with no lineage row, not parsed',
          unit: 'statement',
          count,
        },
      ];
    case 'opaque':
      return [
        countedWarning(
          'statement_opaque',
          count,
          'statement',
          'running SQL that is not read, as EXECUTE IMMEDIATE does. Its tables are missing from usage.',
        ),
      ];
    case 'hidden':
      return [
        countedWarning(
          'statement_hidden',
          count,
          'statement',
          `with neither text nor lineage, missing from usage. ${REDACTION_CURE}`,
        ),
      ];
    case 'unplaced':
      return [
        countedWarning(
          'statement_unplaced',
          count,
          'statement',
          'naming a table without its catalog or schema, which the history does not record. Such a table is missing from usage.',
        ),
      ];
    default:
      return [failureNote({ reason: gap }, 'statement', count)];
  }
}
