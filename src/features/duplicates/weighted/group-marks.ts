import { groupBy } from '../../../model/collections.js';
import type { TrustMark } from '../../../model/duplicates.js';
import { isViewType } from '../../../model/inventory.js';
import { isDate } from '../naming/table-name.js';
import { trustPoints } from '../ranking.js';
import type { Scorer } from '../scorer.js';
import { feeds, type TableFacts } from '../table-facts.js';
import type { IndexedTable } from './table-classes.js';

type MarksOf = Scorer['trustMarks'];

/**
 * Adds the marks that depend on the rest of the group. A dated snapshot counts as a backup, and a
 * view inherits the penalties of the members that it reads.
 */
export function marksWithin(members: IndexedTable[], ownMarks: MarksOf): MarksOf {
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
      .filter((mark) => isPenalty(mark) && !own.includes(mark));

    return [...own, ...new Set(inherited)];
  };
}

/**
 * Finds the dated tables whose schema also has an undated table of the same name. A dated table
 * that feeds the undated one is its input, not its snapshot.
 */
function snapshotsAmong(members: IndexedTable[]): Set<TableFacts> {
  const dated = members.filter(({ parsed }) => !parsed.mark && isDate(parsed.serial));
  if (dated.length === 0) return new Set();

  const originals = groupBy(
    members.filter(({ parsed, table }) => parsed.serial === null && !isViewType(table.type)),
    ({ parsed }) => parsed.schema,
  );

  const snapshots = dated.filter(({ name, parsed, table }) =>
    originals
      .get(parsed.schema)
      ?.some((each) => each.name === name && !each.parsed.mark && !feeds(table, each.table)),
  );

  return new Set(snapshots.map(({ table }) => table));
}

function isPenalty(mark: TrustMark): boolean {
  return trustPoints([mark]) < 0;
}
