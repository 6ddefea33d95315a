import { LakemapError } from '../../model/errors.js';
import { backtick, splitName } from '../../model/names.js';
import { type RelationName, relation } from './relations.js';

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

  const select = (name: RelationName): string =>
    grant('SELECT ON TABLE', locate(name, undefined), principal);

  return lines(
    '-- Tables, columns, comments and tags, but no data. Repeat for each catalog.',
    ...catalogs.map((catalog) => grant('BROWSE ON CATALOG', [catalog], principal)),
    '',
    '-- Lineage and column mappings.',
    ...grantsToRead(locate('table_lineage', undefined), principal),
    select('column_lineage'),
    '',
    '-- The SQL of edges. The principal must also be in the account group databricks_pii_access.',
    ...grantsToRead(locate('query_history', undefined), principal).slice(1),
    '',
    '-- The rest is optional. Leave out any table that the workspace does not have.',
    '-- Names, owners and links of jobs, pipelines and alerts, and the tables that start jobs.',
    ...grantsToRead(locate('jobs', undefined), principal).slice(1),
    select('pipelines'),
    select('workspaces_latest'),
    select('principals_latest'),
    ...grantsToRead(locate('alerts', undefined), principal).slice(1),
    '-- Dashboards, saved queries and Genie spaces are named if the principal has CAN VIEW on them.',
    '',
    '-- Sizes of managed tables, and the parents of clones.',
    ...grantsToRead(locate('table_metrics_history', undefined), principal).slice(1),
    '',
    "-- What jobs and pipelines cost. This shows the principal the whole account's bill.",
    ...grantsToRead(locate('usage', undefined), principal).slice(1),
    select('list_prices'),
    '',
    '-- Shared tables need no grant here, but the principal sees only the shares that it may use.',
    '',
    '-- Reads by outside engines and through shares. This shows the principal the whole audit log,',
    '-- which can hold the text of commands. A snapshot copies only what lakemap reads.',
    select('audit'),
    '',
    warehouse,
  );
}

function grant(privilegeOn: string, object: string[], principal: string): string {
  return `GRANT ${privilegeOn} ${quoteName(object)} TO ${backtick(principal)};`;
}

export function lines(...parts: string[]): string {
  return `${parts.join('\n')}\n`;
}
