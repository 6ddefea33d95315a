import { z } from 'zod';
import type { Consumer } from './consumers.js';
import type { TableName } from './names.js';
import type { Note } from './notes.js';
import type { Day, WindowStart } from './time.js';

export interface UsageSettings {
  start: WindowStart;
  /** If false, only SELECT statements are read. */
  includeOperations: boolean;
  includeQueries: boolean;
  includePopularity: boolean;
  includeColumns: boolean;
  topQueries: number;
  /** Only statements with lineage in the harvested catalogs are read. */
  pushesDown: boolean;
  /** A statement with no lineage row is left unattributed. */
  skipsParsing: boolean;
  drawsEdges: 'nothing' | 'edge' | 'column_edges';
}

/** One day's executions of statements that differ at most in their literals. */
export interface StatementRuns {
  id: string;
  /** The text of one of the executions. */
  sql: string | null;
  type: string | null;
  /** What the lineage tables say that they read and wrote. */
  reads: TableName[];
  writes: TableName[];
  /** The one that ran it last comes last. */
  users: { user: string | null; consumer: Consumer; runs: number; lastRun: number }[];
  /** Set if its session made temporary views. It is then a single execution. */
  session?: { id: string; makesTemporary: boolean };
}

export const Counts = z.record(z.string(), z.number());

export type Counts = z.infer<typeof Counts>;

export interface WriteOperation {
  operation: string;
  /** A fingerprint. Null where the text is hidden. */
  query: string | null;
  runs: number;
  lastRun: number;
  lastUser: string | null;
}

export interface TableDay {
  day: Day;
  reads: number;
  /** Reads, by who ran them. */
  users: Counts;
  topQueries: { query: string; runs: number }[];
  columns: Counts;
  operations: WriteOperation[];
}

export interface QueryDay {
  day: Day;
  query: string;
  statementId: string | null;
  operation: string;
  tables: string[];
  /** The subset of `tables` that it wrote. */
  writes: string[];
  /** One run of it wrote several tables. */
  hasManyTargets: boolean;
  lastRun: number;
  lastUser: string | null;
  /** False for a query that is kept only as some table's top query. */
  isListed: boolean;
  popularity: { runs: number; users: Counts } | null;
}

/** The tables on which a day's usage depends, by their keys. */
export interface DayDependencies {
  /** Every table that a statement touched or may have meant, whether or not it is in the map. */
  named: string[];
  /** The tables whose columns were needed. */
  resolved: string[];
  /** The tables and locations that parsed statements wrote to. */
  written: string[];
}

/** What a later run needs of a day that it does not read again. */
export interface DaySummary {
  day: Day;
  notes: Note[];
  dependencies: DayDependencies;
  /** A digest of the stored tables that the day depends on. If it changes, the day is read again. */
  tablesDigest: string;
}

/** What became of the statements that were read. */
export const Attribution = z.object({
  attributed: z.int(),
  partly: z.int().describe('Attributed statements that may have touched other tables too.'),
  elsewhere: z.int().describe('Understood, but touching no table of the map, such as SELECT 1.'),
  unattributed: z.int(),
});

export type Attribution = z.infer<typeof Attribution>;

/** What a source's usage can and cannot show. */
export interface Coverage extends Attribution {
  firstDay: Day;
  lastDay: Day;
  /** The instant up to which the last day was read. */
  end: number;
  /** The first day on which the history has any statement. */
  firstActiveDay: Day | null;
  /** It was read over REST, and not from the system tables. */
  isFromApi?: true;
  settings: UsageSettings;
}
