import { z } from 'zod';
import { largest } from './collections.js';
import { type DaySet, dayNumber, daysIn, toDaySet } from './day-sets.js';
import { DAY_MS } from './time.js';

/** Something that reads or writes tables. A job's id is unique only in its workspace. */
export interface Consumer {
  /**
   * `job`, `pipeline`, `dashboard`, `legacy_dashboard`, `notebook`, `query`, `alert`, `genie_space`,
   * `app` or `user`, and from the audit log `engine` or `recipient`. A source may report others.
   */
  kind: string;
  id: string;
  workspace: string | null;
}

/**
 * What a consumer did with a table.
 * - `read`: read it, and wrote nothing.
 * - `feed`: read it in order to write something else.
 * - `indirect`: read it, perhaps only through a view.
 */
export type Role = 'read' | 'feed' | 'indirect' | 'write';

/** All the times that one consumer used one table in one role. */
export interface Use extends Consumer {
  role: Role;
  days: DaySet;
  lastSeen: number;
  /** Who ran it last. */
  user: string | null;
  /**
   * Lower-case names, grouped by the day on which each was last used. With no group the columns are
   * unknown, whereas `count(*)` gives a group with no names.
   */
  columns: { names: string[]; lastSeen: number }[];
}

export const Certainty = z.enum(['sure', 'possible']);

export type Certainty = z.infer<typeof Certainty>;

/** Stands among a use's columns for all of them, as `SELECT *` does. */
export const ALL_COLUMNS = '*';

/** Follows the name of a column if the statement may have meant another table's column. */
export const GUESS_MARK = '?';

/** Stands for the catalog or schema that a statement left out of a table's name. */
export const ANY_NAME = '*';

/** Whoever is behind an event that names nobody. */
export const ANONYMOUS: Consumer = { kind: 'unknown', id: '', workspace: null };

/** A statement that belongs to nothing else belongs to its user, in whichever workspace it ran. */
export function userConsumer(user: string | null): Consumer {
  return user === null ? ANONYMOUS : { kind: 'user', id: user, workspace: null };
}

export function consumerKey({ kind, id, workspace }: Consumer): string {
  return `${kind}\0${id}\0${workspace ?? ''}`;
}

export function isNamed({ id }: Consumer): boolean {
  return id !== ANONYMOUS.id;
}

/** Jobs and pipelines exist to be run again. */
export function isScheduled({ kind }: Consumer): boolean {
  return kind === 'job' || kind === 'pipeline';
}

/** A use on one day. Leave `columns` out if they are unknown. */
export function useAt(
  time: number,
  { kind, id, workspace }: Consumer,
  role: Role,
  { user = null, columns }: { user?: string | null; columns?: string[] | undefined } = {},
): Use {
  const day = dayNumber(time);

  return {
    kind,
    id,
    workspace,
    role,
    days: toDaySet([day]),
    lastSeen: time,
    user,
    columns: columns ? [{ names: columns, lastSeen: day * DAY_MS }] : [],
  };
}

/** How sure a chain of claims is. Undefined stands for a claim that is known to be false. */
export function weakest(...claims: (Certainty | undefined)[]): Certainty | undefined {
  if (claims.includes(undefined)) return undefined;

  return claims.includes('possible') ? 'possible' : 'sure';
}

/** Whether a use includes a column. With no column, any use counts. */
export function useOfColumn(use: Use, column: string | undefined): Certainty | undefined {
  if (column === undefined) return 'sure';

  const columns = columnsOf([use]) ?? [];
  if (columns.includes(column) || columns.includes(ALL_COLUMNS)) return 'sure';

  const knownAt = largest(use.columns.map(({ lastSeen }) => lastSeen));

  return columns.includes(column + GUESS_MARK) || !isUpToDate(knownAt, use)
    ? 'possible'
    : undefined;
}

/**
 * Whether columns that were seen at some time say what a use does now. They may be one run behind,
 * since column lineage can arrive later than the event.
 */
export function isUpToDate(knownAt: number | null, { days }: Use): boolean {
  const [lastRunButOne = 0] = daysIn(days).slice(-2);

  return knownAt !== null && dayNumber(knownAt) >= lastRunButOne;
}

/** The columns of some uses together. Null if none of them has known columns. */
export function columnsOf(uses: Use[]): string[] | null {
  const groups = uses.flatMap(({ columns }) => columns);

  return groups.length === 0 ? null : [...new Set(groups.flatMap(({ names }) => names))].sort();
}
