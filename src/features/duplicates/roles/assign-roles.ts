import { countBy } from 'es-toolkit/array';
import { groupBy } from '../../../model/collections.js';
import { type DesignTag, GROUP_TAGS, type GroupTag } from '../../../model/duplicates.js';
import { isViewType } from '../../../model/table-types.js';
import type { Explanation } from '../scorer.js';
import { haveCommonParent, holdsOwnFiles } from '../table-facts.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { KeeperChoice } from './keeper-choice.js';
import { resolveKeepers } from './keepers.js';
import { judgeLookAlike } from './look-alikes.js';
import type { CopyRole, Estate, MemberRole, PlaceInGroup } from './role.js';
import { tagByType } from './table-types.js';

/** Says of each member of a group whether it is a copy, and of what, or why it is not. */
export function assignRoles(bestFirst: IndexedTable[], estate: Estate): Explanation {
  const placeOf = placesIn(bestFirst, estate);
  const keepers = new KeeperChoice(bestFirst);
  const isMember = new Set(bestFirst);

  const roles = new Map<IndexedTable, MemberRole>();
  const undecided: IndexedTable[] = [];
  const copiesOf = groupBy(bestFirst, (member) => estate.traced.get(member)?.original);

  // A table's copies become candidates only with it, so that it cannot be taken for a copy of them.
  const decide = (member: IndexedTable, role: MemberRole | undefined): void => {
    if (role) roles.set(member, role);

    for (const each of [member, ...(copiesOf.get(member) ?? [])])
      if (holdsOwnFiles(each.table)) keepers.add(each);
  };

  // First come the members whose role does not depend on a keeper, since they may be one.
  for (const member of bestFirst) {
    const traced = estate.traced.get(member);
    const tag = ownTag(member, placeOf(member));

    if (member === bestFirst[0]) decide(member, undefined);
    else if (traced && isMember.has(traced.original)) roles.set(member, traced);
    else if (tag) decide(member, tag);
    else undecided.push(member);
  }

  for (const member of undecided) {
    const keeper = keepers.for(member);

    decide(member, keeper ? judgeLookAlike(member, keeper, placeOf(member), estate) : 'own_rows');
  }

  return explain(bestFirst, roles, estate);
}

function ownTag({ table }: IndexedTable, { isStage }: PlaceInGroup): DesignTag | undefined {
  if (table.history.writing !== 'regular') return tagByType(table);

  return tagByType(table) ?? (isStage ? 'pipeline_stage' : 'own_rows');
}

function placesIn(
  members: IndexedTable[],
  { traced }: Estate,
): (member: IndexedTable) => PlaceInGroup {
  const stages = members.filter((member) => !traced.has(member) && !isViewType(member.table.type));
  const feeders = new Set(stages.flatMap(({ table }) => [...table.parents.keys()]));
  const keys = new Set(members.map(({ table }) => table.key));
  const seriesOf = ({ parsed }: IndexedTable): string => `${parsed.subject} ${parsed.schema.key}`;

  const series = countBy(
    members.filter(({ parsed }) => parsed.serial !== null && parsed.marks.length === 0),
    seriesOf,
  );

  return (member) => ({
    isStage:
      feeders.has(member.table.key) ||
      [...member.table.parents.keys()].some((key) => keys.has(key)),
    seriesLength: member.parsed.serial === null ? 0 : (series[seriesOf(member)] ?? 0),
  });
}

/** A group gets a design tag, which hides it, only if it has no copy. */
function explain(
  bestFirst: IndexedTable[],
  roles: Map<IndexedTable, MemberRole>,
  estate: Estate,
): Explanation {
  const copies = new Map<IndexedTable, CopyRole>();
  const byDesign = new Map<IndexedTable['table'], DesignTag>();

  for (const member of bestFirst) {
    const role = roles.get(member);

    if (typeof role === 'object') copies.set(member, role);
    else if (role) byDesign.set(member.table, role);
  }

  const tags = new Set<GroupTag>(copies.size > 0 ? [] : byDesign.values());
  if (tags.has('governance_view') && hasTracedView(bestFirst)) tags.add('lineage_confirmed');
  if (haveCommonParent(bestFirst.map(({ table }) => table))) tags.add('shared_source');

  // The gold standard is alike by design too, in the way that the next such member is.
  const [gold] = bestFirst;
  const [first] = byDesign.values();
  if (gold && first) byDesign.set(gold.table, first);

  return {
    tags: GROUP_TAGS.filter((tag) => tags.has(tag)),
    byDesign,
    copies: new Map(
      [...resolveKeepers(copies, estate)].map(([{ table }, copy]) => [
        table,
        { ...copy, keeper: copy.keeper.table },
      ]),
    ),
  };
}

/** Whether all the columns of a view trace to another member. */
function hasTracedView(members: IndexedTable[]): boolean {
  const keys = new Set(members.map(({ table }) => table.key));

  return members.some(
    ({ table, columnSet }) =>
      tagByType(table) === 'governance_view' &&
      [...table.parents].some(
        ([key, { tracedColumns }]) => keys.has(key) && tracedColumns >= columnSet.terms.length,
      ),
  );
}
