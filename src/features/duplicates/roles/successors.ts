// A copy can become the real table. Then it is the table that it was made from that is redundant.

import type { ColumnPair } from '../../../model/lineage.js';
import { POINTER_TYPES } from '../../../model/table-types.js';
import { DAY_MS } from '../../../model/time.js';
import type { ColumnPool } from '../column-pool.js';
import { PRODUCTION } from '../naming/schema-name.js';
import { holdsOwnFiles } from '../table-facts.js';
import type { Making } from '../table-history.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { lackingColumns } from './differences.js';
import { isOutsideUnity } from './families.js';
import { hintsOf, includesNameOf } from './name-hints.js';
import { tagByType } from './table-types.js';

/** The write that made `target` took the rows of `source`. */
export interface Copying {
  source: IndexedTable;
  target: IndexedTable;
  origin: Making;
}

/** Whether the copy took all the rows and lives on, while its source has been left. */
export function isSuccession(copying: Copying, columns: ColumnPool): boolean {
  const { source, target, origin } = copying;
  const [old, successor] = [source.table, target.table];

  const isLeft = old.history.writing !== 'regular' && tagByType(old) === undefined;
  if (!isLeft || origin.isFiltered || !holdsOwnFiles(successor) || isSideline(copying))
    return false;

  const isDemoted =
    isLesser(source, target) &&
    (successor.history.regularConsumers > 0 || successor.history.writing === 'regular');
  const lacking = lackingColumns(old, successor, columns, reversed(origin.renames));

  return (isDemoted || hasTakenOver(copying)) && lacking.length < old.columns.length / 2;
}

/** Whether a table's tag, name or place makes it a worse one to keep than another. */
export function isLesser(table: IndexedTable, other: IndexedTable): boolean {
  const flaws: ((each: IndexedTable) => boolean)[] = [
    ({ table }) => table.status === 'deprecated',
    ({ table }) => POINTER_TYPES.includes(table.type),
    ({ parsed }) => parsed.schema.environment !== PRODUCTION,
    isOutsideUnity,
  ];

  const isWorse = (a: IndexedTable, b: IndexedTable): boolean =>
    hintsOf(a, b).length > 0 ||
    (a.parsed.marks.some(({ kind }) => kind === 'scratch') && b.parsed.marks.length === 0) ||
    flaws.some((has) => has(a) && !has(b));

  return isWorse(table, other) && !isWorse(other, table);
}

export function reversed(renames: ColumnPair[]): ColumnPair[] {
  return renames.map(({ source, target }) => ({ source: target, target: source }));
}

/** Something in a sandbox or in development replaces nothing. Regular use outweighs a name like `_tmp`. */
function isSideline({ source, target }: Copying): boolean {
  const { writing, regularConsumers } = target.table.history;
  const isInService = writing === 'regular' && regularConsumers > 0;

  const [was, is] = [source, target].map(({ parsed }) => parsed.schema.environment === PRODUCTION);

  return (was && !is) || hintsOf(target, source).some(({ isInPlace }) => isInPlace || !isInService);
}

/** The next stage of a pipeline is written regularly too, but its source is then read each time. */
function hasTakenOver({ source, target, origin }: Copying): boolean {
  const [old, successor] = [source.table, target.table];

  const hasOwnFeed = (successor.history.lastWrite ?? 0) > (old.history.lastRead ?? 0) + DAY_MS;

  // With no statement to show that it took every row, `shops_eu` may be only a part of `shops`.
  const isRelated = includesNameOf(target, source) || target.parsed.schema === source.parsed.schema;
  const isSameThing =
    source.parsed.schema.tier === target.parsed.schema.tier &&
    (old.history.writing === 'stopped' ||
      target.name === source.name ||
      (isRelated && origin.isFiltered === false));

  return successor.history.writing === 'regular' && hasOwnFeed && isSameThing;
}
