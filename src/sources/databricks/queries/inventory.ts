import sql, { empty, join, raw, type Sql } from 'sql-template-tag';
import type { UnityKind } from '../../../model/inventory.js';
import type { Cursor, Slice } from '../../../model/reads.js';
import { MOST_NAMES } from '../narrowing.js';
import type { RelationName } from '../relations.js';
import {
  allOf,
  from,
  isAnyOf,
  isReadable,
  list,
  type QueryContext,
  sortsAfter,
} from './fragments.js';

/** Every inventory query gives one row per object, and is sorted by the object's name. */
export interface InventoryQuery {
  sortKey: readonly string[];
  build(context: QueryContext, range: Range): Sql;
}

export type QueriedKind = 'catalogs' | UnityKind | 'excluded_locations';

export interface Range {
  slice: Slice;
  after?: Cursor;
  /** The catalogs that the slice's foreign keys point into. Undefined means any. */
  parentCatalogs?: string[];
}

// The relations spell a name in two ways.
const TABLE = ['table_catalog', 'table_schema', 'table_name'];
const CATALOG = ['catalog_name'];
const SCHEMA = ['catalog_name', 'schema_name'];
const TAGGED_TABLE = ['catalog_name', 'schema_name', 'table_name'];
const CONSTRAINT = ['constraint_catalog', 'constraint_schema', 'constraint_name'];

const DESCRIPTION = raw(`comment, created_by, last_altered_by,
      unix_millis(created) AS created_ms, unix_millis(last_altered) AS altered_ms`);

/** Uses equality on bare columns, since that is what Databricks pushes down. */
function within(name: readonly string[], { slice, after }: Range): Sql {
  const wanted = [
    slice.catalog === undefined ? undefined : [slice.catalog],
    slice.schemas,
    slice.tables,
  ];
  const narrowed = name.map((column, level) => wanted[level] && isAnyOf(column, wanted[level]));

  return allOf([...narrowed, sortsAfter(name, after)]);
}

/**
 * Lists catalogs or schemas. Where their own list may be incomplete, the tables' names are added.
 */
function namespaces(
  relation: 'catalogs' | 'schemata',
  name: string[],
  owner: string,
): InventoryQuery {
  const inTables = TABLE.slice(0, name.length);

  const namedByTables = (context: QueryContext, range: Range): Sql => sql`
      UNION ALL
      SELECT DISTINCT ${list(inTables)}, NULL, NULL, NULL, NULL, NULL, NULL
      FROM ${from(context, 'tables')} t
      WHERE ${within(inTables, range)}`;

  return {
    sortKey: name,
    build: (context, range) => sql`
    SELECT ${list(name)}, max(owner) AS owner, max(comment) AS comment,
      max(created_by) AS created_by, max(last_altered_by) AS last_altered_by,
      max(created_ms) AS created_ms, max(altered_ms) AS altered_ms
    FROM (
      SELECT ${list(name)}, ${raw(owner)} AS owner, ${DESCRIPTION}
      FROM ${from(context, relation)} n
      WHERE ${within(name, range)}
      ${context.tables.isLive && isReadable(context, relation) ? empty : namedByTables(context, range)}
    ) listed
    GROUP BY ${list(name)}
    ORDER BY ${list(name)}`,
  };
}

/** Columns are packed into their table's row, so that no chunk boundary can split a table. */
const tables: InventoryQuery = {
  sortKey: TABLE,
  build: (context, range) => sql`
    SELECT ${list(TABLE)}, table_type, table_owner AS owner, data_source_format, storage_path,
      ${DESCRIPTION}, packed
    FROM (
      SELECT ${list(TABLE)}, table_type, table_owner, data_source_format, storage_path,
        comment, created, created_by, last_altered, last_altered_by
      FROM ${from(context, 'tables')} t
      WHERE ${within(TABLE, range)}
    ) listed
    LEFT JOIN (
      SELECT ${list(TABLE)}, to_json(collect_list(struct(name, ordinal, type, nullable, remark, part))) AS packed
      FROM (
        SELECT ${list(TABLE)}, column_name AS name, ordinal_position AS ordinal,
          coalesce(full_data_type, data_type) AS type, is_nullable AS nullable,
          comment AS remark, partition_index AS part
        FROM ${from(context, 'columns')} c
        WHERE ${within(TABLE, range)}
      ) unpacked
      GROUP BY ${list(TABLE)}
    ) column_lists USING (${list(TABLE)})
    ORDER BY ${list(TABLE)}`,
};

const views: InventoryQuery = {
  sortKey: TABLE,
  build: (context, range) => sql`
    SELECT ${list(TABLE)}, max(view_definition) AS view_definition
    FROM ${from(context, 'views')} v
    WHERE ${within(TABLE, range)}
    GROUP BY ${list(TABLE)}
    ORDER BY ${list(TABLE)}`,
};

/**
 * A foreign key's columns must be joined to the parent's by position, or every pair would match.
 */
const keys: InventoryQuery = {
  sortKey: TABLE,
  build: (context, range) => sql`
    SELECT ${list(TABLE)}, to_json(collect_set(struct(
      constraint_name, constraint_type, column_name, ordinal_position,
      parent_catalog, parent_schema, parent_table, parent_column))) AS packed
    FROM (
      SELECT c.table_catalog, c.table_schema, c.table_name, c.constraint_name, c.constraint_type,
        k.column_name, k.ordinal_position,
        p.table_catalog AS parent_catalog, p.table_schema AS parent_schema,
        p.table_name AS parent_table, p.column_name AS parent_column
      FROM (
        SELECT ${list(TABLE)}, ${list(CONSTRAINT)}, constraint_type
        FROM ${from(context, 'table_constraints')} t
        WHERE ${within(TABLE, range)}
      ) c
      JOIN (
        SELECT ${list(CONSTRAINT)}, column_name, ordinal_position, position_in_unique_constraint
        FROM ${from(context, 'key_column_usage')} u
        WHERE ${constraintsIn(range.slice)}
      ) k USING (${list(CONSTRAINT)})
      LEFT JOIN (
        SELECT ${list(CONSTRAINT)},
          unique_constraint_catalog, unique_constraint_schema, unique_constraint_name
        FROM ${from(context, 'referential_constraints')} f
        WHERE ${constraintsIn(range.slice)}
      ) r USING (${list(CONSTRAINT)})
      LEFT JOIN (${parentKeys(context, range)}) p
        ON p.constraint_catalog = r.unique_constraint_catalog
        AND p.constraint_schema = r.unique_constraint_schema
        AND p.constraint_name = r.unique_constraint_name
        AND p.ordinal_position = k.position_in_unique_constraint
    ) key_columns
    GROUP BY ${list(TABLE)}
    ORDER BY ${list(TABLE)}`,
};

/** A constraint is in its table's schema. Saying so lets each scan narrow with the slice. */
function constraintsIn(slice: Slice): Sql {
  return within(CONSTRAINT.slice(0, 2), { slice });
}

/**
 * Makes one scan for each parent's catalog, and none if there is no foreign key. With more catalogs
 * than a statement can name, it scans them all at once.
 */
function parentKeys(context: QueryContext, { parentCatalogs }: Range): Sql {
  const relations = parentCatalogs?.length === 0 ? {} : context.relations;
  const scan = sql`
        SELECT ${list(CONSTRAINT)}, ${list(TABLE)}, column_name, ordinal_position
        FROM ${from({ ...context, relations }, 'key_column_usage')} u`;

  if (!parentCatalogs?.length || parentCatalogs.length > MOST_NAMES) return scan;

  return join(
    parentCatalogs.map((catalog) => sql`${scan} WHERE ${constraintsIn({ catalog })}`),
    ' UNION ALL ',
  );
}

const excludedLocations: InventoryQuery = {
  sortKey: TABLE,
  build: (context, range) => sql`
    SELECT ${list(TABLE)}, table_type, storage_path
    FROM ${from(context, 'tables')} t
    WHERE ${within(TABLE, range)} AND storage_path IS NOT NULL
    ORDER BY ${list(TABLE)}`,
};

/** One row per object, with all of its rows in a relation packed into it. */
function packed(
  relation: RelationName,
  name: string[],
  fields: string[],
  condition?: (context: QueryContext) => Sql | undefined,
): InventoryQuery {
  return {
    sortKey: name,
    build: (context, range) => sql`
    SELECT ${list(name)}, to_json(collect_set(struct(${list(fields)}))) AS packed
    FROM ${from(context, relation)} r
    WHERE ${allOf([within(name, range), condition?.(context)])}
    GROUP BY ${list(name)}
    ORDER BY ${list(name)}`,
  };
}

/**
 * Databricks repeats a grant on every child. It is read only at its own level, if that is readable.
 */
function notReadAbove(context: QueryContext): Sql | undefined {
  const levels = [
    ...(isReadable(context, 'catalog_privileges') ? ['CATALOG'] : []),
    ...(isReadable(context, 'schema_privileges') ? ['SCHEMA'] : []),
  ];

  return levels.length === 0
    ? undefined
    : sql`NOT (${isAnyOf(`upper(coalesce(inherited_from, 'NONE'))`, levels)})`;
}

const GRANT = ['grantee', 'privilege_type', 'inherited_from'];
const TAG = ['tag_name', 'tag_value'];

export const INVENTORY_QUERIES: Record<QueriedKind, InventoryQuery> = {
  catalogs: namespaces('catalogs', CATALOG, 'catalog_owner'),
  schemas: namespaces('schemata', SCHEMA, 'schema_owner'),
  tables,
  views,
  keys,
  catalog_grants: packed('catalog_privileges', CATALOG, GRANT),
  schema_grants: packed('schema_privileges', SCHEMA, GRANT, notReadAbove),
  table_grants: packed('table_privileges', TABLE, GRANT, notReadAbove),
  catalog_tags: packed('catalog_tags', CATALOG, TAG),
  schema_tags: packed('schema_tags', SCHEMA, TAG),
  table_tags: packed('table_tags', TAGGED_TABLE, TAG),
  column_tags: packed('column_tags', TAGGED_TABLE, ['column_name', ...TAG]),
  excluded_locations: excludedLocations,
};

/** The names of the tables in a slice, with nothing that would make the answer large. */
export function tableNamesQuery(context: QueryContext, slice: Slice): Sql {
  return sql`
    SELECT DISTINCT table_name
    FROM ${from(context, 'tables')} t
    WHERE ${within(TABLE, { slice })}
    ORDER BY table_name`;
}

export function parentCatalogsQuery(context: QueryContext, slice: Slice): Sql {
  return sql`
    SELECT DISTINCT unique_constraint_catalog AS catalog_name
    FROM ${from(context, 'referential_constraints')} f
    WHERE ${constraintsIn(slice)} AND unique_constraint_catalog IS NOT NULL
    ORDER BY catalog_name`;
}
