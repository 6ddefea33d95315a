import { appendTo } from '../../model/collections.js';
import { keyOf, type TableName } from '../../model/names.js';
import { countedWarning, type Note } from '../../model/notes.js';
import { compareText } from '../../model/text.js';
import type { CandidateSet } from '../scorer.js';
import { nameTokens } from './vocabulary.js';

const LARGEST_BUCKET = 500;

/** Only tables whose names have exactly the same words are compared. */
export async function bucketByName(
  tables: AsyncIterable<TableName[]>,
): Promise<{ sets: CandidateSet[]; notes: Note[] }> {
  const buckets = new Map<string, string[]>();

  for await (const page of tables) {
    for (const name of page) {
      const words = [...nameTokens(name.table)].sort(compareText).join(' ');

      if (words !== '') appendTo(buckets, words, keyOf(name));
    }
  }

  const sets = [...buckets]
    .map(([id, keys]) => ({ id, keys }))
    .sort((a, b) => compareText(a.id, b.id));

  const notes = sets
    .filter(({ keys }) => keys.length > LARGEST_BUCKET)
    .map(({ id, keys }) =>
      countedWarning(
        'name_too_common',
        keys.length,
        'table',
        `named "${id}" went uncompared: the classic scorer skips a name that more than ${LARGEST_BUCKET} tables have.`,
      ),
    );

  return {
    sets: sets.filter(({ keys }) => keys.length > 1 && keys.length <= LARGEST_BUCKET),
    notes,
  };
}
