import type { DesignTag } from '../../../model/duplicates.js';
import { isCopying } from '../../../model/origins.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { compareSizes, isMadeAfter } from './differences.js';
import { areSiblings, type NameHint } from './name-hints.js';
import type { Estate, PlaceInGroup } from './role.js';

/** More dated tables than this are shards, even beside a table with no date. */
const MOST_SNAPSHOTS = 12;

/** Why a table holds other rows than the one that it looks like. Undefined if nothing says so. */
export function evidenceAgainst(
  member: IndexedTable,
  keeper: IndexedTable,
  { isStage, seriesLength }: PlaceInGroup,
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

/** A whole catalog called `sandbox` is an environment, and one tenant among many may have `old` in its name. */
export function namesFamilyMember(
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
