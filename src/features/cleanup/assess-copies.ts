// Gathers all that the map says of each copy. It is the slow part of planning, and changes only with a run.

import { chunk } from 'es-toolkit/array';
import type { ReportSettings } from '../../config/report-settings.js';
import { readMapTime } from '../../engine/increments.js';
import type { Hold, RedundantCopy } from '../../model/duplicates.js';
import { dayOf } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { compareText, sortedUnique } from '../../text/phrases.js';
import { AccessReader } from '../access/access-reader.js';
import { reportDeadEnds } from '../costs/dead-ends-report.js';
import { storageCost } from '../costs/storage-cost.js';
import { listSummaries, readGroups } from '../duplicates/store/groups.js';
import { readSizes } from '../inventory/sizes.js';
import { StorageOverlaps } from '../inventory/storage-overlaps.js';
import { UseVerdicts } from '../usage/use-verdicts.js';
import { withUncheckedHolds } from './blind-spots.js';
import { type Candidate, type CandidateReaders, readCandidates } from './candidates.js';
import { loadDependents } from './dependents.js';
import type { CleanupItem, CleanupPlan } from './plan.js';
import { readReaders } from './readers.js';
import { readRequestedHolds } from './requested-holds.js';
import { readRemovalHolds, recentHold } from './timed-holds.js';
import { findUse, judge, type UseFinding } from './verdict.js';

export interface AssessedCopy {
  /** As it stands if nobody has decided anything, and its rows have not been compared. */
  item: CleanupItem;
  use: UseFinding;
}

export interface Assessment extends Pick<CleanupPlan, 'sources' | 'dead_ends'> {
  /** Dearest first. */
  copies: AssessedCopy[];
}

type ListedCopy = RedundantCopy & Pick<CleanupItem, 'group_id'>;

interface Readers extends CandidateReaders {
  settings: ReportSettings;
  now: number;
  access: AccessReader;
  dependentsOf(candidate: Candidate): Hold[];
}

const COPIES_PER_READ = 200;

export async function assessCopies(view: View, settings: ReportSettings): Promise<Assessment> {
  const readers = {
    view,
    settings,
    now: await readMapTime(view),
    access: await AccessReader.open(view),
    overlaps: new StorageOverlaps(view),
    verdicts: await UseVerdicts.open(view),
    dependentsOf: await loadDependents(view),
  };

  const assessed: AssessedCopy[][] = [];
  for (const batch of chunk(await listCopies(view), COPIES_PER_READ)) {
    assessed.push(await assessBatch(batch, readers));
    await takeTurn();
  }

  return {
    copies: assessed.flat().sort((a, b) => dearestFirst(a.item, b.item)),
    dead_ends: await reportDeadEnds(view),
    sources: await withUncheckedHolds(view, readers.verdicts.sources),
  };
}

async function listCopies(view: View): Promise<ListedCopy[]> {
  const copies: ListedCopy[] = [];

  for await (const summaries of listSummaries(view)) {
    const ids = summaries.flatMap(({ copy_count, group_id }) => (copy_count > 0 ? group_id : []));

    for (const { group_id, copies: inGroup } of await readGroups(view, ids))
      for (const copy of inGroup) copies.push({ ...copy, group_id });

    await takeTurn();
  }

  return copies;
}

async function assessBatch(copies: ListedCopy[], readers: Readers): Promise<AssessedCopy[]> {
  const { view, settings, now, dependentsOf } = readers;

  const candidates = await readCandidates(copies, readers);
  const tables = new Map(candidates.map(({ key, table }) => [key, table]));
  const groupIds = new Map(copies.map(({ table, group_id }) => [table, group_id]));

  const requestedHoldsOf = await readRequestedHolds(view, candidates, settings);
  const removalHoldsOf = await readRemovalHolds(view, candidates, now);
  const readersOf = await readReaders(view, candidates);
  const access = await readers.access.read([...tables.values()]);
  const sizes = await readSizes(view, tables);

  return candidates.map((candidate) => {
    const { key, copy, table, outflows } = candidate;
    const { consumers, lastRead } = candidate.use;
    const { entries = [], is_complete = false } = access.get(key) ?? {};

    const use = findUse(candidate, now);
    const bytes = sizes.get(key) ?? null;

    const holds = [
      ...requestedHoldsOf(candidate),
      ...copy.holds,
      ...removalHoldsOf(candidate),
      ...recentHold(candidate, now),
      ...dependentsOf(candidate),
    ];

    // With no lineage, a write would have been missed as easily as a read.
    const evidence = copy.evidence.filter(
      ({ kind }) => candidate.hasLineage || kind !== 'unwritten',
    );

    const item = {
      ...copy,
      group_id: groupIds.get(copy.table) ?? 0,
      ...judge({ evidence, holds }, use),
      table_type: table.type,
      owner: table.owner,
      bytes,
      ...storageCost(table, bytes, settings),
      decision: null,
      row_check: null,
      readers: readersOf(candidate),
      consumers,
      last_use: lastRead === null ? null : dayOf(lastRead),
      downstream: sortedUnique(outflows.map(({ target }) => target.name)),
      can_read: entries.filter(({ read }) => read).map(({ principal }) => principal),
      access_is_complete: is_complete,
      shares_storage_with: candidate.sharesStorageWith,
    };

    return { item, use };
  });
}

/** A table of unknown size may free something, so it comes before one that is known to free nothing. */
function dearestFirst(a: CleanupItem, b: CleanupItem): number {
  const weightOf = ({ freed_bytes }: CleanupItem): number => freed_bytes ?? 0.5;

  return weightOf(b) - weightOf(a) || compareText(a.table, b.table);
}
