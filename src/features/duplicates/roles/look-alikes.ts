// Judges a table that looks like another, but that lineage does not show to be its copy.

import type { Evidence } from '../../../model/duplicates.js';
import { isDate } from '../naming/table-name.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import { differences } from './differences.js';
import { evidenceAgainst, namesFamilyMember } from './evidence-against.js';
import { evidenceFor } from './evidence-for.js';
import { areVersions, hintsOf, includesNameOf } from './name-hints.js';
import type { CopyRole, Estate, MemberRole, PlaceInGroup } from './role.js';
import { looksLike } from './sentences.js';

export function judgeLookAlike(
  member: IndexedTable,
  keeper: IndexedTable,
  place: PlaceInGroup,
  estate: Estate,
): MemberRole {
  const { serial } = member.parsed;

  // Even `log_2024_bak` is no copy of `log_2023`.
  if (isDate(serial) && isDate(keeper.parsed.serial) && !includesNameOf(member, keeper))
    return 'shards';

  // What its name marks stays in sight, if only as a table that looks alike.
  const isMarked =
    areVersions(member, keeper) ||
    hintsOf(member, keeper).some((hint) => !namesFamilyMember(hint, member, keeper, estate));
  const against = isMarked ? undefined : evidenceAgainst(member, keeper, place, estate);

  return against ?? toCopy(member, keeper, evidenceFor(member, keeper, place, estate), estate);
}

function toCopy(
  member: IndexedTable,
  keeper: IndexedTable,
  signs: Evidence[],
  { scorer, columns }: Estate,
): CopyRole {
  const renames = scorer
    .compare(member, keeper)
    .columns.matches.map(({ a, b }) => ({
      source: b.name.toLowerCase(),
      target: a.name.toLowerCase(),
    }))
    .filter(({ source, target }) => source !== target);

  const holds = differences(member, keeper, columns, renames);
  const evidence = signs.length > 0 ? signs : [looksLike(keeper.table)];

  return { keeper, copiedAt: null, renames, evidence, holds };
}
