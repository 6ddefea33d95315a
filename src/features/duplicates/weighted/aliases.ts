import { sum } from 'es-toolkit/math';
import { groupBy } from '../../../model/collections.js';
import { POINTER_TYPES } from '../../../model/inventory.js';
import { enclosingLocations } from '../../../model/locations.js';
import { parseGlueCatalog } from '../../../model/names.js';
import type { Standings } from '../naming/standing.js';
import { trustPoints } from '../ranking.js';
import type { TableFacts } from '../table-facts.js';
import type { TracedColumns } from '../traced-columns.js';

/** Leaves one table for each set of aliases, with the lineage and the consumers of them all. */
export function foldAliases(tables: TableFacts[], standings: Standings): TableFacts[] {
  const identities = new Set(
    tables.filter(({ key, identity }) => key !== identity).map(({ identity }) => identity),
  );
  if (identities.size === 0) return tables;

  const sets = groupBy(
    tables.filter(({ identity }) => identities.has(identity)),
    ({ identity }) => identity,
  );

  const keeperKeys = new Map<string, string>();

  for (const set of sets.values()) {
    set.sort((a, b) => precedence(b, standings) - precedence(a, standings));
    for (const { key } of set) keeperKeys.set(key, set[0]?.key ?? key);
  }

  const keeperOf = (key: string): string => keeperKeys.get(key) ?? key;

  return tables
    .filter(({ key }) => keeperOf(key) === key)
    .map((table) => {
      const set = sets.get(table.identity) ?? [table];
      if (set.length === 1 && table.parents.size === 0) return table;

      const inflows = set.flatMap(({ parents }) => [...parents]).reverse();
      const parents = new Map<string, TracedColumns>(
        inflows.map(([key, flow]) => [keeperOf(key), flow]),
      );
      parents.delete(table.key);

      return {
        ...table,
        parents,
        aliases: set.slice(1).map(({ fullName }) => fullName),
        hasLineage: set.some(({ hasLineage }) => hasLineage),
        consumers: sum(set.map(({ consumers }) => consumers)),
      };
    });
}

/** The real table before a pointer to it, then the most trusted, then Unity's before Glue's. */
function precedence(table: TableFacts, standings: Standings): number {
  const isPointer = POINTER_TYPES.includes(table.type);
  const isInGlue = parseGlueCatalog(table.name.catalog) !== undefined;

  return trustPoints(standings.trustMarks(table)) - (isPointer ? 1000 : 0) - (isInGlue ? 0.5 : 0);
}

/** A table on one of another's folders, such as a partition, holds no data of its own. */
export function withoutNested<Member extends { table: TableFacts }>(members: Member[]): Member[] {
  const locations = new Set(members.map(({ table }) => table.location));
  if (locations.size < 2) return members;

  const isNested = ({ location }: TableFacts): boolean =>
    location !== null &&
    enclosingLocations(location).some((folder) => folder !== location && locations.has(folder));

  return members.filter(({ table }) => !isNested(table));
}
