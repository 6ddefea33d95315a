import type { DesignTag, DuplicatePair, GroupTag, TrustMark } from '../../model/duplicates.js';
import type { Note } from '../../model/notes.js';
import type { TableFacts } from './table-facts.js';

/** Two similar tables, as indexes into the scorer's list. It is a tuple because many are stored. */
export type ScoredLink = [a: number, b: number, score: number, nameSimilarity: number];

/** A set of tables that a scorer found to be alike. */
export interface Cluster {
  /** Sorted by key. */
  members: TableFacts[];
  label(gold: TableFacts): string;
  /** Adds the marks that depend on the other members, such as being a snapshot of one of them. */
  marksWithin?(ownMarks: Scorer['trustMarks']): Scorer['trustMarks'];
  /** Above `LARGEST_WHOLE_GROUP` members, this may return only each member's best links. */
  pairs(): DuplicatePair[];
  explain(bestFirst: TableFacts[]): Explanation;
}

export interface Explanation {
  tags: GroupTag[];
  /** The members that are alike on purpose, each with the reason. */
  byDesign: ReadonlyMap<TableFacts, DesignTag>;
  /** Maps each redundant member to the table to keep instead. */
  keepers: ReadonlyMap<TableFacts, TableFacts>;
}

/**
 * An algorithm for finding duplicates, prepared for one list of tables. The same tables always give
 * the same shards and indexes, so a retry can reuse the links that an earlier attempt found.
 */
export interface Scorer {
  notes: Note[];
  shardCount: number;
  trustMarks(table: TableFacts): TrustMark[];
  findLinks(shard: number): Promise<ScoredLink[]>;
  cluster(links: ScoredLink[]): Promise<Cluster[]>;
}

/** A larger group would have thousands of pairs, so it reports only each member's best links. */
export const LARGEST_WHOLE_GROUP = 50;
export const LINKS_PER_MEMBER = 3;

/** Compares with a tolerance, so that floating-point error cannot put a score below the threshold. */
export function reaches(score: number, threshold: number): boolean {
  return score >= threshold - 1e-9;
}
