import type { DesignTag, DuplicatePair, GroupTag, TrustMark } from '../../model/duplicates.js';
import type { Note } from '../../model/notes.js';
import type { TableFacts } from './table-facts.js';

/** Two tables that are alike, by their places in the scorer's own list. Short, since it is stored. */
export type ScoredLink = [a: number, b: number, score: number, nameSimilarity: number];

export interface Cluster {
  /** In the order of their keys. */
  members: TableFacts[];
  label(gold: TableFacts): string;
  /** Adds the marks that a member has only beside the others. */
  marksWithin?(ownMarks: Scorer['trustMarks']): Scorer['trustMarks'];
  /** With more than `LARGEST_WHOLE_GROUP` members, these need only hold the best links of each. */
  pairs(): DuplicatePair[];
  explain(bestFirst: TableFacts[]): Explanation;
}

export interface Explanation {
  tags: GroupTag[];
  byDesign: ReadonlyMap<TableFacts, DesignTag>;
  /** Each redundant member, with the table to keep in its place. */
  keepers: ReadonlyMap<TableFacts, TableFacts>;
}

/**
 * One way of finding duplicates, made ready for one list of tables. The same tables always give the
 * same shards and places, so a retry can use the links that an earlier attempt found.
 */
export interface Scorer {
  notes: Note[];
  shardCount: number;
  trustMarks(table: TableFacts): TrustMark[];
  findLinks(shard: number): Promise<ScoredLink[]>;
  cluster(links: ScoredLink[]): Promise<Cluster[]>;
}

/** Past this many members a group's pairs would run into the thousands. */
export const LARGEST_WHOLE_GROUP = 50;
export const LINKS_PER_MEMBER = 3;

/** A score that equals the threshold on paper must not miss it in binary. */
export function reaches(score: number, threshold: number): boolean {
  return score >= threshold - 1e-9;
}
