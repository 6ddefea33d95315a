import { appendTo } from '../../../model/collections.js';
import { countedWarning, type Note } from '../../../model/notes.js';
import { compareText } from '../../../text/phrases.js';
import type { TableFacts } from '../table-facts.js';
import { nameTokens } from './vocabulary.js';

const LARGEST_BUCKET = 500;

/** Only tables whose names have the same words are compared. Buckets hold indexes into `tables`. */
export function bucketByName(tables: TableFacts[]): { buckets: number[][]; notes: Note[] } {
  const byWords = new Map<string, number[]>();

  for (const [position, { name }] of tables.entries()) {
    const words = [...nameTokens(name.table)].sort(compareText).join(' ');

    if (words !== '') appendTo(byWords, words, position);
  }

  const notes = [...byWords]
    .filter(([, bucket]) => bucket.length > LARGEST_BUCKET)
    .map(([words, bucket]) =>
      countedWarning(
        'name_too_common',
        bucket.length,
        'table',
        `named "${words}" went uncompared: the classic scorer skips a name that more than ${LARGEST_BUCKET} tables have.`,
      ),
    );

  const buckets = [...byWords.values()].filter(
    ({ length }) => length > 1 && length <= LARGEST_BUCKET,
  );

  return { buckets, notes };
}
