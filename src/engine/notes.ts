import { sum } from 'es-toolkit/math';
import { sql } from 'kysely';
import { groupBy } from '../model/collections.js';
import type { Note } from '../model/notes.js';
import type { StepName } from '../model/run.js';
import type { View } from '../store/schema.js';
import { digest } from '../text/digest.js';
import { compareText } from '../text/phrases.js';

export interface NoteOrigin {
  step: StepName | null;
  source: string | null;
}

export type StoredNote = Note & NoteOrigin;

export async function addNotes(
  { db, run }: View,
  origin: NoteOrigin,
  notes: Note[],
): Promise<void> {
  const alike = groupBy(notes, ({ level, code, message }) =>
    JSON.stringify([origin.source, level, code, message]),
  );

  // Shards add to the same notes, and would deadlock if each locked them in its own order.
  for (const [identity, group] of [...alike].sort(([a], [b]) => compareText(a, b))) {
    const [note] = group;
    const count = sum(group.map((member) => member.count));
    if (note === undefined || count === 0) continue;

    await db
      .insertInto('note')
      .values({ run, id: digest(identity), ...origin, ...note, unit: note.unit ?? null, count })
      .onConflict((conflict) =>
        conflict.columns(['run', 'id']).doUpdateSet({ count: sql`note.count + ${count}` }),
      )
      .execute();
  }
}

export async function listNotes({ db, run }: View): Promise<StoredNote[]> {
  const rows = await db
    .selectFrom('note')
    .select(['step', 'source', 'level', 'code', 'message', 'unit', 'count'])
    .where('run', '=', run)
    .orderBy('code')
    .orderBy('message')
    .execute();

  return rows.map((row) => ({ ...row, unit: row.unit ?? undefined }));
}

export async function clearStepNotes({ db, run }: View): Promise<void> {
  await db.deleteFrom('note').where('run', '=', run).where('step', 'is not', null).execute();
}
