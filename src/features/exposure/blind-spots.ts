import { readLineageWindow } from '../../engine/increments.js';
import { type Feature, LINEAGE_FEATURES } from '../../model/features.js';
import { dayOf } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { counted, sortedUnique } from '../../text/phrases.js';
import { about, describeUnread } from '../runs/blind-spots.js';
import type { PastWrites } from './past-writes.js';
import type { Spread } from './spread.js';
import type { HoldingColumn } from './walk-values.js';

export const SPREAD_FEATURES: Feature[] = ['tables', 'views', 'column_tags', ...LINEAGE_FEATURES];
export const PROTECTION_FEATURES: Feature[] = ['column_masks', 'row_filters'];

const MOST_CAVEATS = 5;

/** What the map could not show, whatever was tagged. */
export async function findBlindSpots(view: View, spread: Spread): Promise<string[]> {
  const window = await readLineageWindow(view);
  const needed = [...SPREAD_FEATURES, ...PROTECTION_FEATURES];
  const unread = await describeUnread(view, needed, needed);

  if (spread.sensitiveColumns === 0) {
    return [
      'No column has a sensitive tag, so nothing was followed. If yours go by other names, list them under sensitive_tags in the config.',
      ...unread,
    ];
  }

  return [
    ...spread.blindSpots,
    ...unread,
    window === undefined
      ? 'No lineage was read, so only views, aliases and copies could be followed.'
      : `Writes were seen from ${window.firstDay} to ${dayOf(window.end)}. Of earlier ones, only those that made a table are known.`,
    'Downloads are not seen, nor masks and filters that come from a policy.',
  ];
}

/** Where a walk lost sight of the values, and why it may be wrong about their readers. */
export function blindSpotsOfWalk(
  holders: HoldingColumn[],
  untraced: Set<string>,
  pastWrites: PastWrites,
  caveats: Set<string>,
): string[] {
  const nodes = new Set(holders.map(({ node }) => node));
  const outside = holders.flatMap(({ at }) => (at.kind === 'table' ? [] : at.name));
  const lookAlikes = [...nodes]
    .flatMap((node) => pastWrites.lookAlikesOf(node))
    .filter((name) => !nodes.has(name.toLowerCase()));

  const doubts = sortedUnique(caveats);
  const more = doubts.length - MOST_CAVEATS;

  return [
    ...doubts.slice(0, MOST_CAVEATS).map((caveat) => `Access is possibly incomplete. ${caveat}`),
    ...(more > 0 ? [`\`lakemap show\` gives ${counted(more, 'more doubt')} about access.`] : []),
    ...about(
      sortedUnique(untraced),
      'table',
      'written from sensitive data, with no column lineage',
    ),
    ...about(
      sortedUnique(outside),
      'place',
      'written from sensitive data, and dropped since or outside the map',
    ),
    ...about(
      sortedUnique(lookAlikes),
      'table',
      'alike to one with sensitive data, with no evidence of having its rows (`lakemap verify` can tell)',
    ),
  ];
}
