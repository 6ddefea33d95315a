// The holds that come from when a copy and its keeper were written.

import { mapValues } from 'es-toolkit/map';
import { groupBy, largest } from '../../model/collections.js';
import { type Hold, onlyLooksAlike } from '../../model/duplicates.js';
import { DAY_MS, dateInWords } from '../../model/time.js';
import type { WriteOperation } from '../../model/usage.js';
import type { View } from '../../store/schema.js';
import { readUsageOf } from '../usage/store.js';
import type { Candidate } from './candidates.js';

/** Somebody may still be working with a new copy, or may need it to roll a change back. */
const RECENT_MS = 14 * DAY_MS;

/** Rows are moved by copying them, and deleting them from the source soon afterwards. */
const MOVE_MS = 7 * DAY_MS;

/** A statement that runs on more days than this is part of a regular load. */
const MOST_DAYS_OF_A_ONE_OFF = 2;

export function recentHold({ copy, table, use }: Candidate, now: number): Hold[] {
  const copiedAt = copy.copied_at === null ? null : Date.parse(copy.copied_at);
  const last = largest([table.createdAt, table.updatedAt, use.lastWrite, copiedAt]);

  const isSaid = copy.holds.some(({ kind }) => kind === 'refreshed');
  if (last === null || now - last >= RECENT_MS || isSaid) return [];

  return [
    {
      kind: 'recent',
      message: `It was made, changed or replaced as lately as ${dateInWords(last)}.`,
    },
  ];
}

/** Reads what was deleted from many keepers at once. Call the result with one copy. */
export async function readRemovalHolds(
  view: View,
  candidates: Candidate[],
  now: number,
): Promise<(candidate: Candidate) => Hold[]> {
  const keepers = candidates.flatMap(({ copy }) =>
    onlyLooksAlike(copy) ? [] : copy.keeper.toLowerCase(),
  );
  const days = groupBy(
    await readUsageOf(view, 'table', new Set(keepers)),
    ({ subject }) => subject,
  );
  const oneOffsOn = mapValues(days, (rows) =>
    oneOffs(rows.flatMap(({ content }) => content.operations)),
  );

  return ({ copy, table, daysSeen }) => {
    const copiedAt = copy.copied_at === null ? table.createdAt : Date.parse(copy.copied_at);
    if (copiedAt === null || onlyLooksAlike(copy)) return [];

    const isSubset = copy.evidence.some(({ kind }) => kind === 'subset');

    const removal = oneOffsOn.get(copy.keeper.toLowerCase())?.find(({ operation, lastRun }) => {
      const mayMove = operation === 'DELETE' || (isSubset && operation === 'CREATE');

      return (
        lastRun >= copiedAt &&
        (operation === 'TRUNCATE' || (mayMove && lastRun - copiedAt <= MOVE_MS))
      );
    });

    if (removal)
      return [
        {
          kind: 'rows',
          message: `Rows were removed from its keeper on ${dateInWords(removal.lastRun)}.`,
        },
      ];

    const message =
      'The history does not go back far enough to show whether its rows were copied or moved.';

    return isSubset && now - copiedAt > (daysSeen + 1) * DAY_MS ? [{ kind: 'rows', message }] : [];
  };
}

function oneOffs(operations: WriteOperation[]): WriteOperation[] {
  return [
    ...groupBy(operations, ({ operation, query }) => `${operation} ${query}`).values(),
  ].flatMap((runs) => (runs.length <= MOST_DAYS_OF_A_ONE_OFF ? runs : []));
}
