import { groupBy } from '../../../model/collections.js';
import { enclosingLocations } from '../../../model/locations.js';
import { parseGlueCatalog } from '../../../model/names.js';
import { POINTER_TYPES } from '../../../model/table-types.js';
import type { NameParser } from '../naming/name-parser.js';
import { PRODUCTION } from '../naming/schema-name.js';
import type { TableFacts } from '../table-facts.js';
import type { TracedColumns } from '../traced-columns.js';

/** Merges each set of aliases into one table, which gets the lineage of them all. */
export function foldAliases(tables: TableFacts[], nameParser: NameParser): TableFacts[] {
  const identities = new Set(
    tables.filter(({ key, identity }) => key !== identity).map(({ identity }) => identity),
  );
  if (identities.size === 0) return tables;

  const sets = groupBy(
    tables.filter(({ identity }) => identities.has(identity)),
    ({ identity }) => identity,
  );

  const primaryKeys = new Map<string, string>();

  for (const set of sets.values()) {
    set.sort((a, b) => precedence(b, nameParser) - precedence(a, nameParser));
    for (const { key } of set) primaryKeys.set(key, set[0]?.key ?? key);
  }

  const primaryOf = (key: string): string => primaryKeys.get(key) ?? key;

  return tables
    .filter(({ key }) => primaryOf(key) === key)
    .map((table) => {
      const set = sets.get(table.identity) ?? [table];
      if (set.length === 1 && ![...table.parents.keys()].some((key) => primaryKeys.has(key)))
        return table;

      const inflows = set.flatMap(({ parents }) => [...parents]).reverse();
      const parents = new Map<string, TracedColumns>(
        inflows.map(([key, flow]) => [primaryOf(key), flow]),
      );
      parents.delete(table.key);

      return {
        ...table,
        parents,
        aliases: set.slice(1).map(({ fullName }) => fullName),
        hasLineage: set.some(({ hasLineage }) => hasLineage),
        bytes: set.find(({ bytes }) => bytes !== null)?.bytes ?? null,
      };
    });
}

/** Prefers a real table to a pointer, then the most trusted table, then Unity Catalog to Glue. */
function precedence(table: TableFacts, nameParser: NameParser): number {
  const { marks, schema } = nameParser.of(table);
  const isMarked = [...marks, ...schema.marks].some(({ kind }) => kind !== 'version');

  const strongestFirst = [
    !POINTER_TYPES.includes(table.type),
    table.status !== 'deprecated' && schema.environment === PRODUCTION,
    schema.marks.length === 0,
    !isMarked,
    table.status === 'certified',
    table.isDocumented,
    table.owner !== null,
    parseGlueCatalog(table.name.catalog) === undefined,
  ];

  return strongestFirst.reduce((total, isMet) => 2 * total + Number(isMet), 0);
}

/** Drops tables stored inside another member's folder, such as a partition: they are not copies. */
export function withoutNested<Member extends { table: TableFacts }>(members: Member[]): Member[] {
  const locations = new Set(members.map(({ table }) => table.location));
  if (locations.size < 2) return members;

  const isNested = ({ location }: TableFacts): boolean =>
    location !== null &&
    enclosingLocations(location).some((folder) => folder !== location && locations.has(folder));

  return members.filter(({ table }) => !isNested(table));
}
