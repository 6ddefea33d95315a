import type { DesignTag, DuplicatePair, Evidence, GroupTag, Hold } from '../../model/duplicates.js';
import type { ColumnPair } from '../../model/lineage.js';
import type { Note } from '../../model/notes.js';
import type { Merits } from './ranking.js';
import type { TableFacts } from './table-facts.js';

/** Two similar tables, as indexes into the scorer's list. It is a tuple because many are stored. */
export type ScoredLink = [a: number, b: number, score: number, nameSimilarity: number];

/** A set of tables that a scorer found to be alike. */
export interface Cluster {
  /** Sorted by key. */
  members: TableFacts[];
  label(gold: TableFacts): string;
  merits(): Merits[];
  /** Above `LARGEST_WHOLE_GROUP` members, this may return only each member's best links. */
  pairs(): DuplicatePair[];
  explain(bestFirst: TableFacts[]): Explanation;
}

export interface Explanation {
  tags: GroupTag[];
  /** The members that are alike on purpose, each with the reason. */
  byDesign: ReadonlyMap<TableFacts, DesignTag>;
  copies: ReadonlyMap<TableFacts, CopyOf<TableFacts>>;
}

/** Says that a table's rows are, or may be, in another. */
export interface CopyOf<Table> {
  keeper: Table;
  copiedAt: number | null;
  /** From the keeper's name for a column to the copy's, in lower case. */
  renames: ColumnPair[];
  evidence: Evidence[];
  holds: Hold[];
}

/**
 * An algorithm for finding duplicates, prepared for one list of tables. The same tables always give
 * the same batches and indexes, so a retry can reuse the links that an earlier attempt found.
 */
export interface Scorer {
  notes: Note[];
  batchCount: number;
  findLinks(batch: number): Promise<ScoredLink[]>;
  cluster(links: ScoredLink[]): Promise<Cluster[]>;
}

/** A larger group would have thousands of pairs, so it reports only each member's best links. */
export const LARGEST_WHOLE_GROUP = 50;
export const LINKS_PER_MEMBER = 3;

/** Compares with a tolerance, so that floating-point error cannot put a score below the threshold. */
export function reaches(score: number, threshold: number): boolean {
  return score >= threshold - 1e-9;
}
