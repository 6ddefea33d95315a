import { readFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { differenceBy, mapValues, memoize, pick, uniqBy } from 'es-toolkit';
import { DATABRICKS_MACROS } from '../../src/duckdb/databricks-macros.js';
import { literal } from '../../src/duckdb/quoting.js';
import { parseDataType } from '../../src/model/data-types.js';
import { relation, SYSTEM_RELATIONS, sqlTypeOf } from '../../src/sources/databricks/relations.js';

/** Every column of each system table, with its type, as Databricks has them. */
export const SYSTEM_COLUMNS = JSON.parse(
  readFileSync(new URL('../fixtures/system-table-columns.json', import.meta.url), 'utf8'),
);

export async function openDuckDb() {
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    threads: '1',
  });

  const connection = await instance.connect();
  await connection.run(`SET GLOBAL TimeZone = 'UTC'; ${DATABRICKS_MACROS}`);

  return { instance, connection };
}

/** For each table `sys_<relation>`, a query that gives the estate's rows, with all the real columns. */
export function systemTablesOf({ rows }) {
  const rowsOf = (name) => rows.get(name) ?? [];

  // A live workspace lists every catalog and schema that has a table.
  const listing = (name, ...columns) => {
    const identity = (row) => JSON.stringify(columns.map((column) => row[column]));
    const implied = rowsOf('tables').map(({ table_catalog, table_schema }) =>
      pick({ catalog_name: table_catalog, schema_name: table_schema }, columns),
    );

    return [...rowsOf(name), ...differenceBy(uniqBy(implied, identity), rowsOf(name), identity)];
  };

  const completed = {
    catalogs: listing('catalogs', 'catalog_name'),
    schemata: listing('schemata', 'catalog_name', 'schema_name'),
  };

  const selects = new Map(
    SYSTEM_RELATIONS.map((name) => [
      `sys_${name}`,
      selectRows(columnTypesOf(name), completed[name] ?? rowsOf(name)),
    ]),
  );

  // It is no system table, so it exists only where the estate has it.
  if (rows.has('group_membership'))
    selects.set(
      'sys_group_membership',
      selectSaved('group_membership', rowsOf('group_membership')),
    );

  return selects;
}

export async function loadSystemTables(connection, estate) {
  for (const [name, select] of systemTablesOf(estate))
    await connection.run(`CREATE TABLE ${name} AS ${select}`);
}

/** A query that gives some rows as an export's files would, with only the columns that are read. */
export function selectSaved(name, rows) {
  const { columns } = relation(name);

  // As in a CSV file, an empty cell is NULL. Unity Catalog keeps names in lower case.
  const cell = (value, type) => {
    if (value === '') return null;

    return type === 'name' ? value?.toLowerCase() : value;
  };

  return selectRows(
    mapValues(columns, sqlTypeOf),
    rows.map((row) => mapValues(columns, (type, column) => cell(row[column], type))),
  );
}

const columnTypesOf = memoize((name) =>
  mapValues(SYSTEM_COLUMNS[relation(name).systemName], (type) => duckDbType(parseDataType(type))),
);

function selectRows(types, rows) {
  const fields = Object.entries(types).map(([column, type]) => `"${column}" ${type}`);
  const shape = JSON.stringify(`STRUCT(${fields.join(', ')})[]`);

  return `SELECT unnest(from_json(${literal(JSON.stringify(rows))}, ${literal(shape)}), max_depth := 2)`;
}

function duckDbType(type) {
  switch (type.kind) {
    case 'array':
      return `${duckDbType(type.element)}[]`;
    case 'map':
      return `MAP(${duckDbType(type.key)}, ${duckDbType(type.value)})`;
    case 'struct':
      // The fields of query parameters are not published, and Parquet cannot hold an empty struct.
      return `STRUCT(${type.fields.map((field) => `"${field.name}" ${duckDbType(field.type)}`).join(', ') || 'unknown VARCHAR'})`;
    default:
      return type.text === 'timestamp' ? 'TIMESTAMPTZ' : type.text;
  }
}
