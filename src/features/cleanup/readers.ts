import { groupBy } from '../../model/collections.js';
import type { View } from '../../store/schema.js';
import { sortedUnique } from '../../text/phrases.js';
import { readUsageOf } from '../usage/store.js';
import type { Candidate } from './candidates.js';

/** Finds the users who read many tables at once. Call the result with one of them. */
export async function readReaders(
  view: View,
  candidates: Candidate[],
): Promise<(candidate: Candidate) => string[]> {
  const inUse = new Set(candidates.flatMap(({ keys, use }) => (use.lastRead === null ? [] : keys)));
  const usage = groupBy(await readUsageOf(view, 'table', inUse), ({ subject }) => subject);

  return ({ keys, use }) => {
    // A dashboard's use names only its last viewer, whereas usage counts them all.
    const counted = keys
      .flatMap((key) => usage.get(key) ?? [])
      .flatMap(({ content }) => Object.keys(content.users));
    const last = use.reads.flatMap(({ isSure, user }) => (isSure && user) || []);

    return sortedUnique([...counted, ...last]);
  };
}
