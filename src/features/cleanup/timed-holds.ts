// The holds that come from when a copy and its keeper were written.

import { groupBy, largest } from '../../model/collections.js';
import type { Hold } from '../../model/duplicates.js';
import { DAY_MS, dateInWords } from '../../model/time.js';
import type { WriteOperation } from '../../model/usage.js';
import type { View } from '../../store/schema.js';
import { readUsageOf } from '../usage/store.js';
import type { Candidate } from './candidates.js';

/** Somebody may still be working with a new copy, or may need it to roll a change back. */
const RECENT_MS = 14 * DAY_MS;

/** Rows are moved by copying them, and deleting them from the source soon afterwards. */
const MOVE_MS = 7 * DAY_MS;
const REMOVALS = ['DELETE', 'TRUNCATE'];

/** A statement that runs on more days than this is part of a regular load. */
const MOST_DAYS_OF_A_ONE_OFF = 2;

export function recentHold({ copy, table, use }: Candidate, now: number): Hold[] {
  const copiedAt = copy.copied_at === null ? null : Date.parse(copy.copied_at);
  const last = largest([table.createdAt ?? table.updatedAt, use.lastWrite, copiedAt]);

  const isSaid = copy.holds.some(({ kind }) => kind === 'refreshed');
  if (last === null || now - last >= RECENT_MS || isSaid) return [];

  return [
    { kind: 'recent', message: `It was made, written or replaced only on ${dateInWords(last)}.` },
  ];
}

/** Reads what was deleted from many keepers at once. Call the result with one copy. */
export async function readRemovalHolds(
  view: View,
  candidates: Candidate[],
): Promise<(candidate: Candidate) => Hold[]> {
  const keepers = candidates.flatMap(({ copy }) =>
    copy.copied_at ? copy.keeper.toLowerCase() : [],
  );
  const days = groupBy(
    await readUsageOf(view, 'table', new Set(keepers)),
    ({ subject }) => subject,
  );

  return ({ copy }) => {
    const copiedAt = Date.parse(copy.copied_at ?? '');
    const operations = (days.get(copy.keeper.toLowerCase()) ?? []).flatMap(
      ({ content }) => content.operations,
    );

    const removal = oneOffRemovals(operations).find(
      ({ lastRun }) => lastRun >= copiedAt && lastRun - copiedAt <= MOVE_MS,
    );
    const message =
      removal &&
      `Rows were deleted from its keeper on ${dateInWords(removal.lastRun)}, soon after it was made.`;

    return message ? [{ kind: 'rows', message }] : [];
  };
}

function oneOffRemovals(operations: WriteOperation[]): WriteOperation[] {
  const removals = operations.filter(({ operation }) => REMOVALS.includes(operation));

  return [...groupBy(removals, ({ query }) => query).values()].flatMap((runs) =>
    runs.length <= MOST_DAYS_OF_A_ONE_OFF ? runs : [],
  );
}
