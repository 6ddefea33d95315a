// Makes sure that no keeper is itself offered, and that nothing is offered whose files others need.

import { groupBy } from '../../../model/collections.js';
import { type Hold, onlyLooksAlike } from '../../../model/duplicates.js';
import type { ColumnPair } from '../../../model/lineage.js';
import { listedBriefly } from '../../../text/phrases.js';
import { holdsOwnFiles } from '../table-facts.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { differences } from './differences.js';
import type { CopyRole, Estate } from './role.js';
import { looksLike } from './sentences.js';

type Copies = ReadonlyMap<IndexedTable, CopyRole>;

/** These say that a copy has something that its keeper lacks, which copies of it then have too. */
const INHERITED: Hold['kind'][] = ['edited', 'rows', 'columns', 'archive'];

const MOST_NAMES = 3;

export function resolveKeepers(
  copies: Copies,
  { shallowClones, columns }: Estate,
): Map<IndexedTable, CopyRole> {
  const resolved = withFinalKeepers(copies);
  const kept = groupBy(resolved, ([, copy]) => (onlyLooksAlike(copy) ? undefined : copy.keeper));

  for (const [member, copy] of resolved) {
    const names = kept.get(member)?.map(([{ table }]) => table.fullName);
    const message = names && `It is the keeper of ${listedBriefly(names, MOST_NAMES)}.`;

    // A look-alike that was passed on must be compared with the keeper that it ends up with.
    const isPassedOn = onlyLooksAlike(copy) && copy.keeper !== copies.get(member)?.keeper;

    const holds: Hold[] = [
      ...(isPassedOn ? differences(member, copy.keeper, columns, copy.renames) : copy.holds),
      ...shallowClones.holdsOn(member),
      ...(message ? [{ kind: 'keeper' as const, message }] : []),
    ];

    resolved.set(member, { ...copy, holds });
  }

  return resolved;
}

/** Follows each copy of a copy to the first table that is not one. Copies of each other are dropped. */
export function withFinalKeepers(copies: Copies): Map<IndexedTable, CopyRole> {
  const resolved = new Map<IndexedTable, CopyRole | undefined>();

  for (const start of copies.keys()) {
    const chain: [IndexedTable, CopyRole][] = [];

    for (let member = start; !resolved.has(member); ) {
      const copy = copies.get(member);
      if (copy === undefined) break;

      resolved.set(member, undefined);
      chain.push([member, copy]);
      member = copy.keeper;
    }

    for (const [member, copy] of chain.reverse()) {
      const next = resolved.get(copy.keeper);
      if (copies.has(copy.keeper) && next === undefined) continue;

      // A table that only looks like another may be the one place where these rows are.
      const isPassedOn = next && (!onlyLooksAlike(next) || onlyLooksAlike(copy));
      const final = isPassedOn ? through(copy, next) : copy;

      if (holdsOwnFiles(final.keeper.table)) resolved.set(member, final);
    }
  }

  return new Map(
    [...copies.keys()].flatMap((member) => {
      const copy = resolved.get(member);

      return copy ? [[member, copy]] : [];
    }),
  );
}

function through(member: CopyRole, next: CopyRole): CopyRole {
  const copy = { ...member, renames: chained(member.renames, next.renames) };

  if (onlyLooksAlike(copy))
    return { ...copy, keeper: next.keeper, evidence: [looksLike(next.keeper.table)] };

  const differs = next.holds.some(({ kind }) => INHERITED.includes(kind));
  const message = `It was copied from ${copy.keeper.table.fullName}, which may have data that its keeper lacks.`;
  const holds: Hold[] = differs ? [...copy.holds, { kind: 'rows', message }] : copy.holds;

  const times = [copy.copiedAt, next.copiedAt].filter((time) => time !== null);

  return {
    ...copy,
    keeper: next.keeper,
    copiedAt: times.length > 0 ? Math.min(...times) : null,
    holds,
  };
}

/** The renames from the start of a chain to its end. Some may be of columns that were left behind. */
function chained(last: ColumnPair[], earlier: ColumnPair[]): ColumnPair[] {
  const firstNames = new Map(earlier.map(({ source, target }) => [target, source]));
  const isRenamedAgain = ({ target }: ColumnPair): boolean =>
    last.some((pair) => pair.source === target || pair.target === target);

  return [
    ...last.map(({ source, target }) => ({ source: firstNames.get(source) ?? source, target })),
    ...earlier.filter((pair) => !isRenamedAgain(pair)),
  ].filter(({ source, target }) => source !== target);
}
