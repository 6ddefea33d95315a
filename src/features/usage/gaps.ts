import { REDACTION_CURE } from '../../model/lineage.js';
import { countedWarning, type Note } from '../../model/notes.js';
import { failureNote } from '../../sql/failures.js';
import type { Effects } from './attribution.js';

const MESSAGES = {
  opaque:
    'running SQL that is not read, as EXECUTE IMMEDIATE does. Its tables are missing from usage.',
  hidden: `with neither text nor lineage, missing from usage. ${REDACTION_CURE}`,
  unplaced:
    'naming a table without its catalog or schema, which the history does not record. Such a table is missing from the daily counts, though it still counts as read.',
  skipped: 'with no lineage row, not parsed',
};

/** The note about the statements that one kind of gap kept from being fully attributed. */
export function gapNote([gap, count]: [NonNullable<Effects['gap']>, number]): Note {
  if (!hasMessage(gap)) return failureNote({ reason: gap }, 'statement', count);

  const note = countedWarning(`statement_${gap}`, count, 'statement', MESSAGES[gap]);

  return gap === 'skipped' ? { ...note, level: 'left_out' } : note;
}

function hasMessage(gap: string): gap is keyof typeof MESSAGES {
  return gap in MESSAGES;
}
