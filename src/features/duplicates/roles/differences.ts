// The holds that come from comparing a copy with its keeper.

import type { Hold } from '../../../model/duplicates.js';
import type { ColumnPair } from '../../../model/lineage.js';
import { DAY_MS } from '../../../model/time.js';
import { formatBytes, listedBriefly } from '../../../text/phrases.js';
import type { ColumnPool } from '../column-pool.js';
import { isDay } from '../naming/table-name.js';
import type { TableFacts } from '../table-facts.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { archiveWordOf, hintsOf, isDatedBeside, SAYS_COPY } from './name-hints.js';

/** The same rows take somewhat more or less room, depending on how their files were compacted. */
const SIZE_TOLERANCE = 0.1;

/** A keeper is not expected to have grown by a larger factor since it was copied. */
const MOST_GROWTH = 5;

/** Smaller tables are mostly file headers, so their sizes say nothing about their rows. */
const SMALLEST_TELLING_SIZE = 2 ** 20;

const MOST_NAMES = 5;

export function differences(
  copy: IndexedTable,
  keeper: IndexedTable,
  pool: ColumnPool,
  renames: ColumnPair[],
): Hold[] {
  const lacking = lackingColumns(copy.table, keeper.table, pool, renames);
  const archiveWord = archiveWordOf(copy, keeper);
  const { bytes } = copy.table;

  const holds: (Hold | false)[] = [
    archiveWord !== undefined && {
      kind: 'archive',
      message: `Its name says "${archiveWord}", so it may be kept on purpose.`,
    },
    isForPeriod(copy, keeper) && {
      kind: 'archive',
      message: 'It is named for a period, whose rows may have been moved out of its keeper.',
    },
    lacking.length > 0 && {
      kind: 'columns',
      message: `Its keeper lacks ${listedBriefly(lacking, MOST_NAMES)}.`,
    },
    compareSizes(copy.table, keeper.table) === 'larger' && {
      kind: 'rows',
      message: `At ${formatBytes(bytes ?? 0)} it is larger than its keeper, at ${formatBytes(keeper.table.bytes ?? 0)}.`,
    },
  ];

  return holds.filter((hold) => hold !== false);
}

/** The columns of one table that the other does not have, leaving out those that say how it was loaded. */
export function lackingColumns(
  table: TableFacts,
  other: TableFacts,
  pool: ColumnPool,
  renames: ColumnPair[] = [],
): string[] {
  const namesOf = ({ columns }: TableFacts): string[] => columns.map((id) => pool.get(id).name);

  const has = new Set(namesOf(other).map((name) => name.toLowerCase()));
  for (const { source, target } of renames)
    if (has.has(source.toLowerCase())) has.add(target.toLowerCase());

  return namesOf(table).filter((name) => !has.has(name.toLowerCase()) && !isBookkeeping(name));
}

/** Loaders start such names with an underscore, but what they could not parse is data. */
function isBookkeeping(column: string): boolean {
  return column.startsWith('_') && !/^_(id|c\d+|rescued_data|corrupt_record)$/i.test(column);
}

/** Undefined if a size is unknown, or too small to tell. */
export function compareSizes(
  { bytes }: TableFacts,
  { bytes: other }: TableFacts,
): 'larger' | 'equal' | 'smaller' | 'a fraction' | undefined {
  if (bytes === null || other === null) return undefined;
  if (bytes < SMALLEST_TELLING_SIZE) return other === 0 && bytes > 0 ? 'larger' : undefined;

  if (bytes > other * (1 + SIZE_TOLERANCE)) return 'larger';
  if (bytes < other / MOST_GROWTH) return 'a fraction';

  return bytes < other * (1 - SIZE_TOLERANCE) ? 'smaller' : 'equal';
}

/** Undefined if a time is unknown. A table that each load creates anew counts as old. */
export function isMadeAfter(table: TableFacts, other: TableFacts): boolean | undefined {
  if (table.createdAt === null || other.createdAt === null) return undefined;

  const { writing, lastWrite } = other.history;
  const isRebuilt = writing === 'regular' && (lastWrite ?? 0) - other.createdAt < DAY_MS;

  return isRebuilt || table.createdAt > other.createdAt;
}

/** `orders_2019` is for a year, unless it says that it is a backup. */
function isForPeriod(copy: IndexedTable, keeper: IndexedTable): boolean {
  return (
    isDatedBeside(copy, keeper) &&
    !isDay(copy.parsed.serial) &&
    !hintsOf(copy, keeper).some(({ kind }) => SAYS_COPY.includes(kind))
  );
}
