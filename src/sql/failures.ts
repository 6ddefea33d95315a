import { countedWarning, type Note } from '../model/notes.js';
import { FAILURE_REASONS, type SqlFailure } from './lineage.js';

/** The parser's message can quote a literal, so the warning gives only the reason. */
export function failureNote({ reason }: Pick<SqlFailure, 'reason'>, unit: string, count = 1): Note {
  return countedWarning(
    `${unit.replaceAll(' ', '_')}_${reason}`,
    count,
    unit,
    `with SQL that is ${FAILURE_REASONS[reason]}, left unparsed. \`lakemap sql lineage\` shows what is wrong with a text.`,
  );
}
