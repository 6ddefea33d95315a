import { LakemapError } from '../../model/errors.js';
import { backtick, splitName } from '../../model/names.js';
import { MEMBERSHIP_COLUMNS } from '../../model/principals.js';
import { RELATION_NAMES, type RelationName, relation } from './relations.js';

// Statements for an admin to run. lakemap itself never changes a source.

/** Quotes each part of a dotted name, unless it is plain enough to need none. */
export function quoteName(parts: string[]): string {
  return parts.map((part) => (/^[a-z_][a-z0-9_]*$/i.test(part) ? part : backtick(part))).join('.');
}

export function parseSchemaName(text: string): string[] {
  const parts = splitName(text);
  if (parts?.length === 2) return parts;

  throw new LakemapError('usage', `"${text}" is not a schema's name. Write it as catalog.schema.`);
}

/** The parts of a relation's name, on the live workspace or in a snapshot schema. */
export function locate(name: RelationName, snapshotSchema: string | undefined): string[] {
  return snapshotSchema === undefined
    ? (relation(name).systemName ?? name).split('.')
    : [...parseSchemaName(snapshotSchema), name];
}

/** The grants that are needed to select from one table. */
export function grantsToRead(table: string[], principal: string): string[] {
  return [
    grant('USE CATALOG ON CATALOG', table.slice(0, 1), principal),
    grant('USE SCHEMA ON SCHEMA', table.slice(0, 2), principal),
    grant('SELECT ON TABLE', table, principal),
  ];
}

export interface GrantRequest {
  principal: string;
  catalogs: string[];
  snapshotSchema: string | undefined;
}

export function grantsScript({ principal, catalogs, snapshotSchema }: GrantRequest): string {
  const warehouse =
    '-- Also give the principal CAN USE on a SQL warehouse, which is not done in SQL.';

  if (snapshotSchema !== undefined) {
    const schema = parseSchemaName(snapshotSchema);

    return lines(
      '-- Reading a snapshot needs no rights on the catalogs that it describes.',
      grant('USE CATALOG ON CATALOG', schema.slice(0, 1), principal),
      grant('USE SCHEMA, SELECT ON SCHEMA', schema, principal),
      '',
      warehouse,
    );
  }

  return lines(
    '-- Tables, columns, comments and tags, but no data. Repeat for each catalog.',
    ...catalogs.map((catalog) => grant('BROWSE ON CATALOG', [catalog], principal)),
    '',
    '-- Lineage and column mappings.',
    ...grantsToRead(locate('table_lineage', undefined), principal),
    grant('SELECT ON TABLE', locate('column_lineage', undefined), principal),
    '',
    '-- The SQL of edges. The principal must also be in the account group databricks_pii_access.',
    ...grantsToRead(locate('query_history', undefined), principal).slice(1),
    '',
    warehouse,
  );
}

export function exportScript(lookbackDays: number): string {
  return lines(
    '-- Run the statements under each name together, and save the whole result of the last under that',
    '-- name, in one folder, as CSV, TSV, JSON, JSON Lines or Parquet. Only tables and columns are required.',
    '-- Then: lakemap harvest --from FOLDER',
    ...RELATION_NAMES.flatMap((name) => ['', `-- ${name}.csv`, copyStatements(name, lookbackDays)]),
    '',
    '-- No system table has the members of groups. To have them, add a file named group_membership,',
    `-- with ${MEMBERSHIP_COLUMNS}.`,
  );
}

/**
 * Selects all that lakemap reads of a relation. `head` can start a statement that stores the rows.
 */
export function copyStatements(name: RelationName, lookbackDays: number, head = ''): string {
  const { systemName, columns, catalogColumn } = relation(name);
  const select = `SELECT ${Object.keys(columns).join(', ')}\nFROM ${systemName}`;

  if (catalogColumn && name !== 'catalogs') {
    return forEachCatalog(head, `${select} WHERE ${catalogColumn} = `);
  }
  if ('event_date' in columns) {
    return `${head}${select}\nWHERE event_date >= current_date() - INTERVAL ${lookbackDays} DAYS;`;
  }
  if ('start_time' in columns) {
    return `${head}${select}\nWHERE start_time >= current_date() - INTERVAL ${lookbackDays + 1} DAYS;`;
  }

  return `${head}${select};`;
}

/**
 * `information_schema` is slow, and strains a shared limit, unless a scan has an equality on its
 * catalog. Only the warehouse knows the catalogs, so it writes a scan for each and runs their union.
 */
function forEachCatalog(head: string, scanUpToName: string): string {
  const escapedName = String.raw`replace(replace(catalog_name, '\\', '\\\\'), '\'', '\\\'')`;
  const scan = `${stringLiteral(`${scanUpToName}'`)}\n    || ${escapedName} || ${stringLiteral("'")}`;

  return [
    'DECLARE OR REPLACE VARIABLE lakemap_sql STRING;',
    'SET VAR lakemap_sql = (',
    `  SELECT ${head && `${stringLiteral(head)} || `}concat_ws(' UNION ALL ', collect_list(`,
    `    ${scan}))`,
    `  FROM ${relation('catalogs').systemName});`,
    'EXECUTE IMMEDIATE lakemap_sql;',
  ].join('\n');
}

function stringLiteral(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&').replaceAll('\n', ' ')}'`;
}

function grant(privilegeOn: string, object: string[], principal: string): string {
  return `GRANT ${privilegeOn} ${quoteName(object)} TO ${backtick(principal)};`;
}

export function lines(...parts: string[]): string {
  return `${parts.join('\n')}\n`;
}
