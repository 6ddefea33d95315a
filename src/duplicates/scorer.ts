import type { DuplicatePair, GroupTag } from '../model/duplicates.js';
import type { TableName } from '../model/names.js';
import type { Note } from '../model/notes.js';
import type { Profile } from './profile.js';

/** Tables that are worth comparing. No pair, and so no group, reaches from one set to another. */
export interface CandidateSet {
  /** Sets are scored in the order of their ids, which serve as the cursor. */
  id: string;
  keys: string[];
}

/** What one way of finding duplicates has to supply. Grouping and ranking are common to all. */
export interface Scorer {
  findCandidates(
    tables: AsyncIterable<TableName[]>,
  ): Promise<{ sets: CandidateSet[]; notes: Note[] }>;
  /** The pairs within one set that reach the threshold, in batches short enough to pause between. */
  scorePairs(tables: Profile[]): Iterable<DuplicatePair[]>;
  label(members: Profile[]): string;
  tags(members: Profile[]): GroupTag[];
}
