import { readFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { parseDataType } from '../../src/model/data-types.js';
import { RELATION_NAMES, relation } from '../../src/sources/databricks/relations.js';
import { DATABRICKS_MACROS, literal } from '../../src/sources/export/unity/duckdb.js';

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

/** Makes a table `sys_<relation>` for each system table, with all its real columns and the estate's rows. */
export async function loadSystemTables(connection, estate) {
  const statements = RELATION_NAMES.map((name) => {
    const columns = Object.entries(SYSTEM_COLUMNS[relation(name).systemName]);
    const types = columns.map(([column, type]) => `"${column}" ${duckDbType(parseDataType(type))}`);
    const create = `CREATE OR REPLACE TABLE sys_${name} (${types.join(', ')})`;

    const rows = estate.rows.get(name) ?? [];
    if (rows.length === 0) return create;

    const shape = literal(JSON.stringify(`STRUCT(${types.join(', ')})[]`));

    return `${create}; INSERT INTO sys_${name}
      SELECT unnest(from_json(${literal(JSON.stringify(rows))}, ${shape}), max_depth := 2)`;
  });

  await connection.run(statements.join(';'));
  await loadMembership(connection, estate.rows.get('group_membership'));

  // A live workspace lists every catalog and schema that has a table.
  await connection.run(`
    INSERT INTO sys_catalogs (catalog_name)
    SELECT table_catalog FROM sys_tables EXCEPT SELECT catalog_name FROM sys_catalogs;
    INSERT INTO sys_schemata (catalog_name, schema_name)
    SELECT table_catalog, table_schema FROM sys_tables EXCEPT SELECT catalog_name, schema_name FROM sys_schemata`);
}

/** It is no system table, so it exists only where the estate has it. */
async function loadMembership(connection, rows) {
  await connection.run('DROP TABLE IF EXISTS sys_group_membership');
  if (rows === undefined) return;

  const columns = Object.keys(relation('group_membership').columns);
  await connection.run(
    `CREATE TABLE sys_group_membership (${columns.map((column) => `${column} VARCHAR`)})`,
  );

  for (const row of rows) {
    const values = columns.map((column) => (row[column] ? literal(row[column]) : 'NULL'));

    await connection.run(`INSERT INTO sys_group_membership VALUES (${values})`);
  }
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
