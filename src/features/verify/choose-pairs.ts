import { partition } from 'es-toolkit/array';
import type { DuplicateGroup, RedundantCopy } from '../../model/duplicates.js';
import { LakemapError } from '../../model/errors.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { listedBriefly } from '../../text/phrases.js';
import { listSummaries, readGroups } from '../duplicates/store/groups.js';
import { tableKey } from '../inventory/table-key.js';
import { loadValidChecks } from './row-checks.js';

export type PairToVerify = Pick<RedundantCopy, 'table' | 'keeper' | 'renames'>;

/**
 * A pair whose rows could not be counted is tried again, but last, so that it cannot use up every
 * budget. One that was counted would only give the same result.
 */
export async function uncheckedPairs(view: View, copies: PairToVerify[]): Promise<PairToVerify[]> {
  const checkOf = await loadValidChecks(view);

  const [untried, tried] = partition(copies, (copy) => checkOf(copy) === undefined);

  return [...untried, ...tried.filter((copy) => checkOf(copy)?.rows === null)].map(toPair);
}

/** These come from the groups, since a table may have left the plan, or never have been in it. */
export async function namedPairs(view: View, names: string[]): Promise<PairToVerify[]> {
  const wanted = new Map(names.map((name) => [tableKey(name.trim()), name]));
  const groups = new Map<string, DuplicateGroup>();

  for await (const summaries of listSummaries(view)) {
    const ids = summaries.flatMap(({ group_id, tables }) =>
      tables.some((table) => wanted.has(table.toLowerCase())) ? group_id : [],
    );

    for (const group of await readGroups(view, ids))
      for (const table of group.tables) groups.set(table.toLowerCase(), group);

    await takeTurn();
  }

  return [...wanted].map(([key, name]) => pairIn(groups.get(key), key, name));
}

function pairIn(group: DuplicateGroup | undefined, key: string, typed: string): PairToVerify {
  const table = group?.tables.find((member) => member.toLowerCase() === key);

  if (group === undefined || table === undefined)
    throw new LakemapError(
      'usage',
      `${typed} is in no group of duplicates, so it has no keeper. \`lakemap cleanup\` lists the tables that have one.`,
    );

  const copy = group.copies.find((each) => each.table === table);
  if (copy) return toPair(copy);
  if (table !== group.gold_standard) return { table, keeper: group.gold_standard, renames: [] };

  const others = group.tables.filter((member) => member !== table);

  throw new LakemapError(
    'usage',
    `${table} is the table that the rest of its group is compared with. Name one of those: ${listedBriefly(others, 3)}.`,
  );
}

function toPair({ table, keeper, renames }: PairToVerify): PairToVerify {
  return { table, keeper, renames };
}
