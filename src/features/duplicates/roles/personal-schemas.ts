import { groupBy } from '../../../model/collections.js';
import { type ParsedSchemaName, PRODUCTION } from '../naming/schema-name.js';
import { plainWords, wordSet } from '../naming/words.js';
import type { TableFacts } from '../table-facts.js';
import type { IndexedTable } from '../weighted/table-classes.js';
import type { Families } from './families.js';

const SAYS_PERSONAL = wordSet('dbt user users usr home personal private');
const SHORTEST_NAME = 3;

/** One person's schema is a sandbox, whatever it is called. This adds that mark to its parsed name. */
export function markPersonalSchemas(tables: IndexedTable[], families: Families): void {
  const bySchema = groupBy(tables, ({ parsed }) => parsed.schema);

  const inProduction = new Set(
    [...bySchema.keys()].flatMap(({ environment, withoutEnvironment }) =>
      environment === PRODUCTION ? withoutEnvironment.schema : [],
    ),
  );

  for (const [schema, members] of bySchema) {
    const [first] = members;
    if (first === undefined || schema.marks.length > 0) continue;

    const isDevelopment = schema.environment !== PRODUCTION;
    if (isDevelopment && inProduction.has(schema.withoutEnvironment.schema)) continue;

    // A team's schema can be named after its mailbox too, but a team has feeds, or has twins in other regions.
    const fed = members.filter(({ table }) => table.history.writing === 'regular');
    const mayBeShared = families.includes(first) || 2 * fed.length >= members.length;

    const isPersonal =
      isDevelopment || schema.words.some((word) => SAYS_PERSONAL.has(word))
        ? (isDevelopment && schema.words.includes('dbt')) || members.some(hasPartOfAddress(schema))
        : !mayBeShared && members.some(hasWholeAddress(schema));

    if (isPersonal) schema.marks.push({ word: first.table.name.schema, kind: 'scratch' });
  }
}

/** The words before the `@` of those who own and made a table. A group has no address. */
export function addressesOf({ owner, createdBy }: TableFacts): string[][] {
  return [owner, createdBy].flatMap((who) =>
    who?.includes('@') ? [plainWords(who.slice(0, who.indexOf('@')))] : [],
  );
}

/** Such as `dbt_kim` or `dbt_jkim` for `jo.kim@`. */
function hasPartOfAddress({
  withoutEnvironment,
}: ParsedSchemaName): (member: IndexedTable) => boolean {
  return ({ table }) =>
    addressesOf(table)
      .flat()
      .some((word) => word.length >= SHORTEST_NAME && withoutEnvironment.schema.includes(word));
}

/** Such as `jo_kim` for `jo.kim@`. */
function hasWholeAddress({
  withoutEnvironment,
}: ParsedSchemaName): (member: IndexedTable) => boolean {
  return ({ table }) =>
    addressesOf(table).some(
      (words) => words.length > 1 && words.join(' ') === withoutEnvironment.schema,
    );
}
