import sql, { raw, type Sql } from 'sql-template-tag';
import { z } from 'zod';
import { isKind, type LakemapError, recover } from '../../../model/errors.js';
import { fullName, isHiveCatalog, type TableName } from '../../../model/names.js';
import { getObject, listPolicies } from '../rest/calls.js';
import { type RestClient, statusOf } from '../rest/client.js';
import type { Row } from '../system-tables.js';

export interface FilterReaders {
  select(query: Sql): Promise<Row[]>;
  client: RestClient;
  principal: string;
}

const RELATIONS = { row_filters: 'a row filter', column_masks: 'a column mask' };

/** Working queries use the first names, and the documentation gives the second. */
const NAME_COLUMNS = [
  ['table_catalog', 'table_schema'],
  ['catalog_name', 'schema_name'],
] as const;

const HARMLESS_POLICIES = ['POLICY_TYPE_GRANT', 'POLICY_TYPE_DENY'];

const tableReply = z.object({
  row_filter: z.unknown().optional(),
  columns: z.array(z.object({ mask: z.unknown().optional() })).min(1),
});

const policyEntry = z
  .object({ policy_type: z.string(), except_principals: z.array(z.string()).nullish() })
  .catch({ policy_type: '' });

/** Why the reader may not be shown a table's rows as they are. Undefined only if it is known to be. */
export async function whyRowsMayBeHidden(
  table: TableName,
  readers: FilterReaders,
): Promise<string | undefined> {
  // Filters and masks belong to Unity Catalog.
  if (isHiveCatalog(table.catalog)) return undefined;

  return (await whyFiltered(table, readers)) ?? whyUnderPolicy(table, readers);
}

async function whyFiltered(table: TableName, readers: FilterReaders): Promise<string | undefined> {
  const name = fullName(table);

  try {
    const found = await fromInformationSchema(table, readers).catch(
      recover(['denied', 'missing'], (error) => fromRest(table, readers, error)),
    );

    return found && `${name} has ${found}, so lakemap may not see its rows as they are.`;
  } catch (error) {
    if (!isKind(error, 'denied', 'missing')) throw error;

    return `It is not known whether ${name} has a row filter or a column mask. ${error.message}`;
  }
}

async function fromInformationSchema(
  { catalog, schema, table }: TableName,
  { select }: FilterReaders,
): Promise<string | undefined> {
  for (const [relation, description] of Object.entries(RELATIONS)) {
    const ask = ([catalogColumn, schemaColumn]: readonly [string, string]): Promise<Row[]> =>
      select(sql`
        SELECT 1 AS one FROM system.information_schema.${raw(relation)}
        WHERE ${raw(catalogColumn)} = ${catalog.toLowerCase()} AND ${raw(schemaColumn)} = ${schema.toLowerCase()}
          AND table_name = ${table.toLowerCase()}
        LIMIT 1`);

    const rows = await ask(NAME_COLUMNS[0]).catch(recover(['missing'], () => ask(NAME_COLUMNS[1])));
    if (rows.length > 0) return description;
  }

  return undefined;
}

/** A reply with no columns cannot show that none is masked, so the first fault then stands. */
async function fromRest(
  table: TableName,
  { client }: FilterReaders,
  firstFault: LakemapError,
): Promise<string | undefined> {
  const reply = tableReply.safeParse(
    await client.get(getObject(table)).catch(recover(['denied', 'missing', 'transient'], () => {})),
  ).data;

  if (reply === undefined) throw firstFault;
  if (reply.row_filter) return RELATIONS.row_filters;

  return reply.columns.some(({ mask }) => mask) ? RELATIONS.column_masks : undefined;
}

/** Whether a policy applies depends on tags and groups, so any that is in reach is taken to. */
async function whyUnderPolicy(
  table: TableName,
  { client, principal }: FilterReaders,
): Promise<string | undefined> {
  const name = fullName(table);

  try {
    const mayApply = (await client.all(listPolicies(table)))
      .map((entry) => policyEntry.parse(entry))
      .some(
        ({ policy_type, except_principals }) =>
          !HARMLESS_POLICIES.includes(policy_type) && !except_principals?.includes(principal),
      );

    return mayApply
      ? `A policy may filter or mask the rows of ${name}. To compare it, add ${principal} to the policy's exceptions.`
      : undefined;
  } catch (error) {
    const status = statusOf(error);
    if (status === undefined || !isKind(error, 'denied', 'missing', 'transient')) throw error;

    // The table has just been described, so it is the API that this workspace lacks.
    if (status === 404) return undefined;

    const cure = error.kind === 'denied' ? ` Ask for READ METADATA on its catalog.` : '';

    return `It is not known whether a policy filters or masks the rows of ${name}. ${error.message}${cure}`;
  }
}
