import { z } from 'zod';
import { getOrCreate } from '../../model/collections.js';
import { fullName } from '../../model/names.js';
import { compareText } from '../../text/phrases.js';
import type { Audience } from '../access/audience.js';
import { AudienceReader, type TableAudiences } from '../access/audience-reader.js';
import { Ability } from '../access/effective.js';
import { NOBODY, type PrincipalSet, PrincipalSets } from '../access/principal-sets.js';
import type { OwnedTable } from '../inventory/store/owners.js';
import { readTables } from '../inventory/store/tables.js';
import { ACCESS_FEATURES, comparableTables } from './comparable.js';
import { changes, type RunPair } from './run-pair.js';
import { touchedRecords } from './store.js';

/** Each of the principals has gained, or lost, the ability on each of the tables. */
const AccessChange = z.object({
  ability: Ability,
  through: z.string().describe('The grantee or owner by which they have it, or had it.'),
  principals: z.array(z.string()).describe('People, and groups whose members are unknown.'),
  tables: z.array(z.string()),
});

export const AccessDiff = changes(AccessChange).extend({
  not_compared: z.int().describe('Tables whose grants or groups only one of the runs could see.'),
});

export type AccessChange = z.infer<typeof AccessChange>;
export type AccessDiff = z.infer<typeof AccessDiff>;

/** Compares who can read and write some tables of the later run, leaving out those that are new. */
export async function diffAccess(
  runs: RunPair,
  batches: AsyncIterable<Map<string, OwnedTable>>,
): Promise<AccessDiff> {
  const sets = new PrincipalSets();
  const earlier = await AudienceReader.open(runs.from, sets);
  const later = await AudienceReader.open(runs.to, sets);

  const isComparable = await comparableTables(runs, ACCESS_FEATURES);
  const touched = new Set(await touchedRecords(runs, 'tables'));
  const [added, removed] = [new AccessTally(sets), new AccessTally(sets)];
  let notCompared = 0;

  for await (const batch of batches) {
    const keys = [...batch.keys()].filter((key) => touched.has(key));
    const untouched = [...batch].filter(([key]) => !touched.has(key));

    const before = await earlier.read(
      new Map([...untouched, ...(await readTables(runs.from, keys))]),
    );
    const after = await later.read(batch);

    for (const [key, table] of batch) {
      const [was, is] = [before.get(key), after.get(key) as TableAudiences];
      if (was === undefined) continue;

      if (!isComparable(table)) {
        notCompared += 1;
        continue;
      }

      for (const ability of Ability.options) {
        added.add(table, ability, is[ability], was[ability].members);
        removed.add(table, ability, was[ability], is[ability].members);
      }
    }

    await runs.pause();
  }

  return { added: added.list(), removed: removed.list(), not_compared: notCompared };
}

/** Gathers the tables on which the same principals have one ability through one grantee. */
class AccessTally {
  readonly #sets: PrincipalSets;
  readonly #changes = new Map<string, AccessChange>();

  constructor(sets: PrincipalSets) {
    this.#sets = sets;
  }

  /** Notes the members of an audience who are not among the `others`. */
  add({ name }: OwnedTable, ability: Ability, audience: Audience, others: PrincipalSet): void {
    const extra = audience.members & ~others;
    if (extra === NOBODY) return;

    for (const [through, some] of audience.byGrantee(extra)) {
      const key = [ability, through, some < NOBODY ? '' : some.toString(32)].join('\0');

      getOrCreate(this.#changes, key, () => ({
        ability,
        through,
        principals: this.#sets.namesIn(some),
        tables: [] as string[],
      })).tables.push(fullName(name));
    }
  }

  list(): AccessChange[] {
    return [...this.#changes.values()].sort(
      (a, b) => compareText(a.ability, b.ability) || compareText(a.through, b.through),
    );
  }
}
