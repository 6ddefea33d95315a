// Judges a table that looks like another, but that lineage does not show to be its copy.

import type { DesignTag, Evidence, Hold } from '../../../model/duplicates.js';
import { isShallowCloneType } from '../../../model/inventory.js';
import { isCopying } from '../../../model/origins.js';
import { isDate } from '../naming/table-name.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { compareSizes, differences, isMadeAfter, lackingColumns } from './differences.js';
import { FEWEST_TELLING_COLUMNS } from './likely-originals.js';
import {
  areSiblings,
  areVersions,
  hintsOf,
  includesNameOf,
  type NameHint,
  saysCopyOf,
} from './name-hints.js';
import type { Copy, Estate, Role } from './role.js';
import { agreesInSize, hasColumnsOf, looksLike, namedAsCopy, UNWRITTEN } from './sentences.js';

/** What the other members of its group say of a table. */
export interface Surroundings {
  /** Whether one of them feeds it, or is fed by it and is no copy. */
  isStage: boolean;
  /** How many in its schema have its name with some date or number, itself included. */
  seriesLength: number;
}

/** More dated tables than this are shards, even beside a table with no date. */
const MOST_SNAPSHOTS = 12;

const UNRELATED_TOLERANCE = 0.03;

export function judgeLookAlike(
  member: IndexedTable,
  keeper: IndexedTable,
  surroundings: Surroundings,
  estate: Estate,
): Role {
  const { serial } = member.parsed;

  // Even `log_2024_bak` is no copy of `log_2023`.
  if (isDate(serial) && isDate(keeper.parsed.serial) && !includesNameOf(member, keeper))
    return 'shards';

  // What its name marks stays in sight, if only as a table that looks alike.
  const isMarked =
    areVersions(member, keeper) ||
    hintsOf(member, keeper).some((hint) => !namesFamilyMember(hint, member, keeper, estate));
  const against = isMarked ? undefined : evidenceAgainst(member, keeper, surroundings, estate);

  return (
    against ?? toCopy(member, keeper, signsOfCopy(member, keeper, surroundings, estate), estate)
  );
}

/** A whole catalog called `sandbox` is an environment, and one tenant among many may have `old` in its name. */
function namesFamilyMember(
  { kind, isInPlace }: NameHint,
  member: IndexedTable,
  keeper: IndexedTable,
  { families }: Estate,
): boolean {
  const size = isInPlace ? families.sizeBetween(member, keeper) : 0;

  return kind === 'scratch'
    ? size > 0 && member.table.name.schema === keeper.table.name.schema
    : kind === 'legacy' && size > 2;
}

function evidenceAgainst(
  member: IndexedTable,
  keeper: IndexedTable,
  { isStage, seriesLength }: Surroundings,
  { families }: Estate,
): DesignTag | undefined {
  const { origin, writing, regularConsumers } = member.table.history;
  const [own, keepers] = [member.parsed.schema, keeper.parsed.schema];

  const isInFamily = families.sizeBetween(member, keeper) > 0;
  const isTwin =
    member.name === keeper.name &&
    own.withoutEnvironment.schema === keepers.withoutEnvironment.schema;

  if (own.environment !== keepers.environment && (isTwin || isInFamily)) return 'environment_copy';

  // A table whose feed stopped may have been replaced, as when a model is renamed.
  const mayBeReplaced =
    !isInFamily &&
    keeper.table.history.writing === 'regular' &&
    isMadeAfter(keeper.table, member.table);
  const isFed =
    writing !== 'none' || member.table.parents.size > 0 || (origin && !isCopying(origin));
  if (isFed && !(mayBeReplaced && writing === 'stopped'))
    return isStage ? 'pipeline_stage' : 'own_rows';

  if (isStage && regularConsumers > 0) return 'pipeline_stage';
  if (own.tier && keepers.tier && own.tier !== keepers.tier) return 'pipeline_stage';

  const { serial } = member.parsed;
  const isSnapshot = keeper.parsed.serial === null && seriesLength <= MOST_SNAPSHOTS;
  if (serial !== null && serial !== keeper.parsed.serial && !isSnapshot) return 'shards';

  if (isInFamily || areSiblings(member, keeper)) return 'family';

  return compareSizes(member.table, keeper.table) === 'larger' ? 'own_rows' : undefined;
}

/**
 * With no origin known, a copy has its keeper's columns, was made later and has never been written.
 * Its name or its size must then say so too. Returns nothing if it only looks alike.
 */
function signsOfCopy(
  member: IndexedTable,
  keeper: IndexedTable,
  surroundings: Surroundings,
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
  // Between tables with unrelated names, a size that is merely close can be chance.
  const isNearlyExact =
    Math.abs((table.bytes ?? 0) / (keeper.table.bytes ?? 0) - 1) <= UNRELATED_TOLERANCE;
  const isSameSize =
    compareSizes(table, keeper.table) === 'equal' &&
    (includesNameOf(member, keeper) || isNearlyExact) &&
    member.columnSet === keeper.columnSet &&
    surroundings.seriesLength <= 1 &&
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

function toCopy(
  member: IndexedTable,
  keeper: IndexedTable,
  signs: Evidence[],
  { scorer, columns }: Estate,
): Copy {
  const renames = scorer
    .compare(member, keeper)
    .columns.matches.map(({ a, b }) => ({
      source: b.name.toLowerCase(),
      target: a.name.toLowerCase(),
    }))
    .filter(({ source, target }) => source !== target);

  const holds: Hold[] = differences(member, keeper, columns, renames);
  const evidence = signs.length > 0 ? signs : [looksLike(keeper.table)];

  return { keeper, copiedAt: null, renames, evidence, holds };
}
