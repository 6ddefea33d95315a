import type { DesignTag } from '../../../model/duplicates.js';
import type { ColumnPool } from '../column-pool.js';
import type { CopyOf } from '../scorer.js';
import type { PairScorer } from '../weighted/pair-scorer.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import type { Families } from './families.js';
import type { ShallowClones } from './shallow-clones.js';

export type CopyRole = CopyOf<IndexedTable>;

export type MemberRole = CopyRole | DesignTag;

/** What is known of the whole map. */
export interface Estate {
  columns: ColumnPool;
  scorer: PairScorer;
  families: Families;
  shallowClones: ShallowClones;
  /** The copies that lineage shows. `original` is where a chain of such copies starts. */
  traced: ReadonlyMap<IndexedTable, CopyRole & { original: IndexedTable }>;
  /** For some tables with no origin, an older one that has the very same columns. */
  likely: ReadonlyMap<IndexedTable, IndexedTable>;
}

/** What the other members of its group say of a table. */
export interface PlaceInGroup {
  /** Whether one of them feeds it, or is fed by it and is no copy. */
  isStage: boolean;
  /** How many in its schema have its name with some date or number, itself included. */
  seriesLength: number;
}
