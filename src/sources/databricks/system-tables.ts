import type { Sql } from 'sql-template-tag';
import type { Note } from '../../model/notes.js';
import type { Lack } from '../../model/probe.js';
import type { SnapshotAge } from '../../model/snapshots.js';
import type { DaySignatures } from '../../model/watermarks.js';
import type { RelationName } from './relations.js';

export type RelationStatus =
  | {
      state: 'readable';
      /** Optional columns that this deployment or copy does not have. */
      lacks: string[];
      hasOtherNames?: boolean;
      /** Which version of an export's files was staged. */
      version?: string;
    }
  | Lack;

/** A relation that was not asked for has no entry. */
export type RelationStatuses = Partial<Record<RelationName, RelationStatus>>;

export interface SystemTableProbe {
  relations: RelationStatuses;
  /** Where time windows end. */
  now: number;
  signatures?: DaySignatures;
  principal: string | null;
  notes: Note[];
}

export type Row = Record<string, unknown>;

/** Unity Catalog's system tables, or copies of them, behind an engine that runs our SQL. */
export interface SystemTables {
  /** False for copies, whose lists of catalogs and schemas can lag behind their tables. */
  readonly isLive: boolean;
  /** A warehouse has structs and maps, where an export has their JSON. */
  readonly hasStructs?: boolean;
  /** Of an admin's snapshot, once it has been surveyed. */
  readonly snapshot?: SnapshotAge;
  /** The name to select from. */
  nameOf(relation: RelationName): string;
  survey(wanted: RelationName[]): Promise<SystemTableProbe>;
  /** Streams a result, in chunks of any size. It ends only when the result is whole. */
  query(query: Sql, relations: RelationStatuses): AsyncIterable<Row[]>;
  close(): Promise<void>;
}
