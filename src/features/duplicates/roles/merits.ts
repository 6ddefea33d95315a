// Measures what each member of a group has to offer as the table to keep.

import { groupBy, largest } from '../../../model/collections.js';
import type { TrustMark } from '../../../model/duplicates.js';
import { DAY_MS } from '../../../model/time.js';
import { share } from '../measures.js';
import { PRODUCTION } from '../naming/schema-name.js';
import type { Mark, MarkKind } from '../naming/vocabulary.js';
import type { Merits } from '../ranking.js';
import { holdsOwnFiles, type TableFacts } from '../table-facts.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { isDatedBeside } from './name-hints.js';
import type { Estate } from './role.js';
import { tagByType } from './table-types.js';

/** A table that was last changed this long before another gets nothing for freshness. */
const STALE_AFTER_MS = 90 * DAY_MS;

const PENALTIES: Record<MarkKind, TrustMark | undefined> = {
  backup: 'backup',
  copy: 'backup',
  legacy: 'backup',
  archive: 'backup',
  scratch: 'scratch',
  trial: 'scratch',
  version: undefined,
};

/** The oldest comes first, and so wins a tie. */
export function meritsAmong(unsorted: IndexedTable[], { traced }: Estate): Merits[] {
  const members = unsorted.toSorted((a, b) => (a.table.createdAt ?? 0) - (b.table.createdAt ?? 0));
  const changedAt = changeTimesAmong(members);

  const widest = largest(members.map(({ columnSet }) => columnSet.terms.length)) ?? 0;
  const busiest = largest(members.map(({ table }) => table.history.regularConsumers)) ?? 0;
  const newest = largest(members.map(changedAt)) ?? 0;

  // What people chose to copy says more than being upstream, which every raw table is.
  const originals = members.flatMap((member) => {
    const { original, evidence } = traced.get(member) ?? {};

    return original && evidence?.[0]?.kind !== 'replaced' ? original.table.key : [];
  });
  const feeders = new Set(
    originals.length > 0 ? originals : members.flatMap(({ table }) => [...table.parents.keys()]),
  );
  const nameMarksOf = nameMarksAmong(members);

  return members.map((member) => {
    const { table, parsed, columnSet } = member;
    const behind = newest - (changedAt(member) ?? Number.NEGATIVE_INFINITY);

    const placeMarks = parsed.schema.marks.slice(0, 1);

    const marks: (TrustMark | false | null | undefined)[] = [
      table.status,
      table.isDocumented && 'documented',
      table.owner !== null && 'owned',
      ...[...nameMarksOf(member), ...placeMarks].map(({ kind }) => PENALTIES[kind]),
      parsed.schema.environment !== PRODUCTION && 'non-production',
      traced.has(member) && 'copy',
      !holdsOwnFiles(table) && (tagByType(table) ? 'view' : 'shallow clone'),
    ];

    return {
      table,
      completeness: share(columnSet.terms.length, widest),
      freshness: Math.max(0, 1 - behind / STALE_AFTER_MS),
      consumers: share(table.history.regularConsumers, busiest),
      position: feeders.has(table.key) ? 1 : 0,
      marks: marks.filter((mark) => typeof mark === 'string'),
    };
  });
}

/**
 * When each member's rows last changed. Merely being made does not make them fresher than those of an
 * older table with the same columns, from which they may have been copied.
 */
function changeTimesAmong(oldestFirst: IndexedTable[]): (member: IndexedTable) => number | null {
  const lastChange = ({ updatedAt, history }: TableFacts): number | null =>
    largest([updatedAt, history.lastWrite]);
  const byColumns = groupBy(oldestFirst, ({ columnSet }) => columnSet);

  return ({ table, columnSet }) => {
    const [oldest] = byColumns.get(columnSet) ?? [];
    const isOnlyMade = table.history.writing === 'none' && table.updatedAt === table.createdAt;
    const times = [table, ...(isOnlyMade && oldest ? [oldest.table] : [])].flatMap(
      (each) => lastChange(each) ?? [],
    );

    return times.length > 0 ? Math.min(...times) : null;
  };
}

/**
 * A word counts against a table only beside a namesake that lacks it, so `blood_test` is not scratch.
 * Nor does any count against a table that is both written and read regularly.
 */
function nameMarksAmong(members: IndexedTable[]): (member: IndexedTable) => Mark[] {
  const stored = members.filter(({ table }) => tagByType(table) !== 'governance_view');
  const namesakes = groupBy(stored, ({ name }) => name);
  const undated = new Map(
    stored.filter(({ parsed }) => parsed.serial === null).map((each) => [each.name, each]),
  );

  const sharers = new Map<string, number>();
  const keyOf = ({ parsed }: IndexedTable, { word }: Mark): string => `${parsed.subject} ${word}`;

  for (const member of stored) {
    for (const mark of member.parsed.marks)
      sharers.set(keyOf(member, mark), (sharers.get(keyOf(member, mark)) ?? 0) + 1);
  }

  return (member) => {
    const { writing, regularConsumers } = member.table.history;
    if (writing === 'regular' && regularConsumers > 0) return [];

    const marks = member.parsed.marks.filter(
      (mark) =>
        mark.kind === 'backup' ||
        (sharers.get(keyOf(member, mark)) ?? 0) < (namesakes.get(member.name)?.length ?? 0),
    );

    const original = undated.get(member.name);
    const isSnapshot = original && marks.length === 0 && isDatedBeside(member, original);

    return isSnapshot ? [{ word: member.parsed.serial ?? '', kind: 'backup' }] : marks;
  };
}
