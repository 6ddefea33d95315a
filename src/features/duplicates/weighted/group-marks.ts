import { groupBy } from '../../../model/collections.js';
import type { TrustMark } from '../../../model/duplicates.js';
import { isViewType } from '../../../model/inventory.js';
import { isDate } from '../naming/table-name.js';
import { trustPoints } from '../ranking.js';
import type { Scorer } from '../scorer.js';
import { feeds, type TableFacts } from '../table-facts.js';
import type { TableSignals } from './kinds.js';

type MarksOf = Scorer['trustMarks'];

/** A dated snapshot is a backup, and a view is no better than the members that it reads. */
export function marksWithin(members: TableSignals[], ownMarks: MarksOf): MarksOf {
  const snapshots = snapshotsAmong(members);

  const marksOf: MarksOf = (table) =>
    snapshots.has(table) ? [...ownMarks(table), 'backup'] : ownMarks(table);

  if (!members.some(({ table }) => isViewType(table.type))) return marksOf;

  const byKey = new Map(members.map(({ table }) => [table.key, table]));

  return (table) => {
    const own = marksOf(table);
    if (!isViewType(table.type)) return own;

    const inherited = [...table.parents.keys()]
      .flatMap((key) => byKey.get(key) ?? [])
      .flatMap(marksOf)
      .filter((mark) => isFault(mark) && !own.includes(mark));

    return [...own, ...new Set(inherited)];
  };
}

/** Dated tables beside an undated one of their name. If they feed it, they are its input instead. */
function snapshotsAmong(members: TableSignals[]): Set<TableFacts> {
  const dated = members.filter(({ standing }) => !standing.mark && isDate(standing.serial));
  if (dated.length === 0) return new Set();

  const originals = groupBy(
    members.filter(({ standing, table }) => standing.serial === null && !isViewType(table.type)),
    ({ standing }) => standing.place,
  );

  const snapshots = dated.filter(({ name, standing, table }) =>
    originals
      .get(standing.place)
      ?.some((each) => each.name === name && !each.standing.mark && !feeds(table, each.table)),
  );

  return new Set(snapshots.map(({ table }) => table));
}

function isFault(mark: TrustMark): boolean {
  return trustPoints([mark]) < 0;
}
