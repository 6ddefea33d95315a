import { chunk } from 'es-toolkit/array';
import { z } from 'zod';
import type { CleanupSettings } from '../../config/top-level-keys.js';
import { readMapTime } from '../../engine/increments.js';
import { type DismissalNote, Hold, onlyLooksAlike, RedundantCopy } from '../../model/duplicates.js';
import { dateInWords, dayOf } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { sortedUnique } from '../../text/phrases.js';
import { AccessReader } from '../access/access-reader.js';
import { Dismissals } from '../duplicates/dismissals.js';
import { listSummaries, readGroups } from '../duplicates/store/groups.js';
import { readSizes } from '../inventory/sizes.js';
import { StorageOverlaps } from '../inventory/storage-overlaps.js';
import { UsageVisibility } from '../usage/usage-visibility.js';
import { UseVerdicts } from '../usage/use-verdicts.js';
import { withUncheckedHolds } from './blind-spots.js';
import { type Candidate, type CandidateReaders, readCandidates } from './candidates.js';
import { loadDependents } from './dependents.js';
import { readReaders } from './readers.js';
import { readRequestedHolds } from './requested-holds.js';
import { readRemovalHolds, recentHold } from './timed-holds.js';
import { judge, Verdict } from './verdict.js';

const CleanupItem = z.object({
  ...RedundantCopy.shape,
  group_id: z.int(),
  verdict: Verdict,
  why: z.string(),
  holds: z.array(Hold),
  table_type: z.string(),
  owner: z.string().nullable(),
  bytes: z.number().nullable().describe('Null if its size is unknown.'),
  readers: z.array(z.string()).describe('The users who were seen to read it.'),
  consumers: z.int(),
  downstream: z.array(z.string()).describe('What it feeds, apart from one-off copies of it.'),
  last_use: z.string().nullable(),
  can_read: z.array(z.string()).describe('The principals that are allowed to read it.'),
  access_is_complete: z.boolean(),
  shares_storage_with: z.array(z.string()).describe('Deleting its files would break these.'),
});

export type CleanupItem = z.infer<typeof CleanupItem>;

export const CleanupPlan = z.object({
  copies: z.array(CleanupItem),
  sources: z.array(UsageVisibility),
});

export type CleanupPlan = z.infer<typeof CleanupPlan>;

type ListedCopy = RedundantCopy & Pick<CleanupItem, 'group_id'>;

interface Planning extends CandidateReaders {
  settings: CleanupSettings;
  now: number;
  access: AccessReader;
  dependentsOf(candidate: Candidate): Hold[];
}

const COPIES_PER_READ = 200;

/** Every copy, and every table that may be one, with whether it may go and why. */
export async function planCleanup(view: View, settings: CleanupSettings): Promise<CleanupPlan> {
  const planning = {
    view,
    settings,
    now: await readMapTime(view),
    access: await AccessReader.open(view),
    overlaps: new StorageOverlaps(view),
    verdicts: await UseVerdicts.open(view),
    dependentsOf: await loadDependents(view),
  };

  const items: CleanupItem[][] = [];
  for (const batch of chunk(await listCopies(view), COPIES_PER_READ)) {
    items.push(await describeCopies(batch, planning));
    await takeTurn();
  }

  return {
    copies: items.flat(),
    sources: await withUncheckedHolds(view, planning.verdicts.sources),
  };
}

/** A dismissal settles a table that only looks alike. A real copy stays in sight, and is held. */
async function listCopies(view: View): Promise<ListedCopy[]> {
  const dismissals = await Dismissals.load(view.db);
  const copies: ListedCopy[] = [];

  for await (const summaries of listSummaries(view)) {
    const ids = summaries.flatMap(({ copy_count, group_id }) => (copy_count > 0 ? group_id : []));

    for (const { group_id, copies: inGroup } of await readGroups(view, ids)) {
      for (const copy of inGroup) {
        const note = dismissals.noteOnCopy(copy);
        if (note && onlyLooksAlike(copy)) continue;

        copies.push({
          ...copy,
          group_id,
          holds: [...(note ? [decided(note)] : []), ...copy.holds],
        });
      }
    }

    await takeTurn();
  }

  return copies;
}

function decided({ dismissed_at, rationale }: DismissalNote): Hold {
  const reason = rationale ? `: "${rationale}"` : '';

  return {
    kind: 'decision',
    message: `It was dismissed on ${dateInWords(Date.parse(dismissed_at))}${reason}.`,
  };
}

async function describeCopies(copies: ListedCopy[], planning: Planning): Promise<CleanupItem[]> {
  const { view, settings, now, dependentsOf } = planning;

  const candidates = await readCandidates(copies, planning);
  const tables = new Map(candidates.map(({ key, table }) => [key, table]));
  const groupIds = new Map(copies.map(({ table, group_id }) => [table, group_id]));

  const requestedHoldsOf = await readRequestedHolds(view, candidates, settings);
  const removalHoldsOf = await readRemovalHolds(view, candidates, now);
  const readersOf = await readReaders(view, candidates);
  const access = await planning.access.read([...tables.values()]);
  const sizes = await readSizes(view, tables);

  return candidates.map((candidate) => {
    const { key, copy, table, use, outflows } = candidate;
    const { entries = [], is_complete = false } = access.get(key) ?? {};

    const holds = [
      ...requestedHoldsOf(candidate),
      ...copy.holds,
      ...removalHoldsOf(candidate),
      ...recentHold(candidate, now),
      ...dependentsOf(candidate),
    ];

    return {
      ...copy,
      group_id: groupIds.get(copy.table) ?? 0,
      ...judge(candidate, holds, now),
      holds,
      table_type: table.type,
      owner: table.owner,
      bytes: sizes.get(key) ?? null,
      readers: readersOf(candidate),
      consumers: use.consumers,
      last_use: use.lastRead === null ? null : dayOf(use.lastRead),
      downstream: sortedUnique(outflows.map(({ target }) => target.name)),
      can_read: entries.filter(({ read }) => read).map(({ principal }) => principal),
      access_is_complete: is_complete,
      shares_storage_with: candidate.sharesStorageWith,
    };
  });
}
