import type { Evidence } from '../../../model/duplicates.js';
import { isShallowCloneType } from '../../../model/table-types.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { compareSizes, isMadeAfter, lackingColumns } from './differences.js';
import { namesFamilyMember } from './evidence-against.js';
import { FEWEST_TELLING_COLUMNS } from './likely-originals.js';
import { hintsOf, includesNameOf, type NameHint, saysCopyOf } from './name-hints.js';
import type { Estate, PlaceInGroup } from './role.js';
import { agreesInSize, hasColumnsOf, namedAsCopy, UNWRITTEN } from './sentences.js';

/** Between tables with unrelated names, a size that is merely close can be chance. */
const UNRELATED_TOLERANCE = 0.03;

/**
 * With no origin known, a copy has its keeper's columns, was made later and has never been written.
 * Its name or its size must then say so too. Returns nothing if it only looks alike.
 */
export function evidenceFor(
  member: IndexedTable,
  keeper: IndexedTable,
  place: PlaceInGroup,
  estate: Estate,
): Evidence[] {
  const { table } = member;
  const { origin, writing, mayBeRewritten } = table.history;

  const isUntouched =
    origin === undefined && writing === 'none' && !mayBeRewritten && table.parents.size === 0;

  // The keeper may have gained columns since.
  const hasItsColumns =
    lackingColumns(table, keeper.table, estate.columns).length === 0 &&
    2 * table.columns.length > keeper.table.columns.length;

  if (!isUntouched || !hasItsColumns || !isMadeAfter(table, keeper.table)) return [];

  const hint = nameSaysCopy(member, keeper, estate);
  const isNearlyExact =
    Math.abs((table.bytes ?? 0) / (keeper.table.bytes ?? 0) - 1) <= UNRELATED_TOLERANCE;
  const isSameSize =
    compareSizes(table, keeper.table) === 'equal' &&
    (includesNameOf(member, keeper) || isNearlyExact) &&
    member.columnSet === keeper.columnSet &&
    place.seriesLength <= 1 &&
    estate.families.sizeBetween(member, keeper) === 0;

  const signs = [
    isShallowCloneType(table.type) && { kind: 'clone' as const, message: 'A shallow clone.' },
    hint && namedAsCopy(hint),
    isSameSize && agreesInSize(table, keeper.table),
  ].filter((sign) => sign !== false && sign !== undefined);

  return signs.length > 0 ? [hasColumnsOf(table, keeper.table), ...signs, UNWRITTEN] : [];
}

function nameSaysCopy(
  member: IndexedTable,
  keeper: IndexedTable,
  estate: Estate,
): NameHint | undefined {
  const hint = saysCopyOf(member, keeper) ?? sandboxOf(member, keeper);
  if (hint === undefined || namesFamilyMember(hint, member, keeper, estate)) return undefined;
  if (hint.isInPlace) return hint;

  // One tenant's backup is no copy of another's table. Nor is `orders_old` at a fraction of the size.
  const isOfRelative = estate.families.sizeBetween(member, keeper) > 0;
  const isTooSmall =
    hint.kind !== 'backup' && compareSizes(member.table, keeper.table) === 'a fraction';

  return isOfRelative || isTooSmall ? undefined : hint;
}

/**
 * In a sandbox a copy can be called anything, if it has the very same columns and enough of them. But a
 * word that is added to the keeper's name, as in `orders_synthetic`, may say how its rows differ.
 */
function sandboxOf(member: IndexedTable, keeper: IndexedTable): NameHint | undefined {
  const { columnSet } = member;
  if (includesNameOf(member, keeper)) return undefined;
  if (columnSet !== keeper.columnSet || columnSet.terms.length < FEWEST_TELLING_COLUMNS)
    return undefined;

  return hintsOf(member, keeper).find(({ kind, isInPlace }) => isInPlace && kind === 'scratch');
}
