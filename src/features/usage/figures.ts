import { sum } from 'es-toolkit/math';
import type { Note } from '../../model/notes.js';
import type { Attribution } from '../../model/usage.js';

export function outcomeCountNote(outcome: keyof Attribution, count: number): Note {
  return { level: 'figure', code: `usage_${outcome}`, message: '', count };
}

export function attributionIn(notes: Note[]): Attribution {
  const total = (outcome: keyof Attribution): number =>
    sum(
      notes
        .filter(({ code }) => code === outcomeCountNote(outcome, 0).code)
        .map(({ count }) => count),
    );

  return {
    attributed: total('attributed'),
    partly: total('partly'),
    elsewhere: total('elsewhere'),
    unattributed: total('unattributed'),
  };
}

/** `partly` is left out because `attributed` already includes it. */
export function totalStatements({ attributed, elsewhere, unattributed }: Attribution): number {
  return attributed + elsewhere + unattributed;
}
