import { appendTo } from '../../../model/collections.js';
import { PRODUCTION } from '../naming/schema-name.js';
import { plainWords } from '../naming/words.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { isMadeAfter } from './differences.js';
import { includesNameOf, SAYS_COPY } from './name-hints.js';

/** A group can have thousands of members, so only the best few of each sort are considered. */
const MOST_OF_A_SORT = 12;

type Preference = (member: IndexedTable, candidate: IndexedTable) => boolean | number;

/** What makes a table the likeliest source of another, strongest first. Then the points decide. */
const PREFERENCES: Preference[] = [
  (a, b) => includesNameOf(a, b) && a.parsed.schema === b.parsed.schema,
  (a, b) => a.table.parents.has(b.table.key),
  (_, b) => !b.parsed.marks.some(({ kind }) => SAYS_COPY.includes(kind)),
  (a, b) => includesNameOf(a, b) && b.parsed.subject.length + Number(b.parsed.serial !== null),
  (_, b) => b.parsed.schema.environment === PRODUCTION && b.parsed.schema.marks.length === 0,
  (a, b) =>
    a.columnSet === b.columnSet && 1 + Number(a.table.columns.length === b.table.columns.length),
  (a, b) => a.table.bytes !== null && a.table.bytes === b.table.bytes,
  (a, b) => sharedWords(a, b),
  (a, b) => isMadeAfter(a.table, b.table) !== false,
];

/** The members of a group that a table with no known origin may have been copied from. */
export class KeeperChoice {
  readonly #ranks: Map<IndexedTable, number>;
  readonly #bySort = new Map<string, IndexedTable[]>();

  constructor(bestFirst: IndexedTable[]) {
    this.#ranks = new Map(bestFirst.map((member, rank) => [member, rank]));
  }

  add(member: IndexedTable): void {
    for (const sort of sortsOf(member)) {
      if ((this.#bySort.get(sort)?.length ?? 0) < MOST_OF_A_SORT)
        appendTo(this.#bySort, sort, member);
    }
  }

  for(member: IndexedTable): IndexedTable | undefined {
    let candidates = [...new Set(sortsOf(member).flatMap((sort) => this.#bySort.get(sort) ?? []))];

    for (const prefers of PREFERENCES) {
      if (candidates.length < 2) break;

      const scores = candidates.map((candidate) => Number(prefers(member, candidate)));
      const best = Math.max(...scores);

      candidates = candidates.filter((_, index) => scores[index] === best);
    }

    return candidates.sort((a, b) => (this.#ranks.get(a) ?? 0) - (this.#ranks.get(b) ?? 0))[0];
  }
}

function sortsOf({ parsed: { subject, serial, schema } }: IndexedTable): string[] {
  const name = subject.join('_');

  return ['', name, `${name} ${serial}`, `${name}\n${schema.key}`, `${name}\n${schema.subject}`];
}

/** How many more words of the candidate's schema and name are in the member's full name than are not. */
function sharedWords(member: IndexedTable, { table: { name } }: IndexedTable): number {
  const own = new Set([...plainWords(member.table.name.table), ...member.parsed.schema.words]);
  const count = (text: string, weightOfMissing: number): number =>
    plainWords(text).reduce((sum, word) => sum + (own.has(word) ? 1 : weightOfMissing), 0);

  return count(name.table, -1) + count(name.schema, 0);
}
