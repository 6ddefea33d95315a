import type { ExportBuilder, ExportRow } from '../export-builder.js';
import { type Blueprint, rowsOf, tableOf, textOf } from './blueprints.js';
import type { DemoPlacement } from './placement.js';
import { stringLiteral } from './sample-values.js';

/** Tags schemas, tables and columns, but not the catalog, which belongs to the user. */
export function tagStatements(estate: ExportBuilder, placement: DemoPlacement): string[] {
  const rows = (['schema_tags', 'table_tags', 'column_tags'] as const).flatMap((relation) =>
    rowsOf(estate, relation),
  );

  return rows.flatMap(
    ({ catalog_name, schema_name, table_name, column_name, tag_name, tag_value }) => {
      const key = String(tag_name);

      // A key with a dot, such as class.name, is reserved by Databricks and may be refused.
      if (key.includes('.')) return [];

      const name = placement.nameOf(
        [catalog_name, schema_name, table_name].filter(Boolean).join('.'),
      );
      const column = column_name ? ` ALTER COLUMN ${column_name}` : '';
      const tag = `${stringLiteral(key)} = ${stringLiteral(textOf(tag_value) ?? '')}`;

      return `ALTER ${table_name ? 'TABLE' : 'SCHEMA'} ${name}${column} SET TAGS (${tag});`;
    },
  );
}

/** A constraint cannot be added twice, so a rerun first drops those that the last run added. */
export function keyStatements(
  estate: ExportBuilder,
  tables: Blueprint[],
  placement: DemoPlacement,
): string[] {
  const constraints = rowsOf(estate, 'table_constraints');
  const ofType = (type: string): ExportRow[] =>
    constraints.filter(({ constraint_type }) => constraint_type === type);
  const keys = [...ofType('PRIMARY KEY'), ...ofType('FOREIGN KEY')];

  const alter = (table: string, change: string): string =>
    `ALTER TABLE ${placement.nameOf(table)} ${change};`;

  const definitionOf = ({ constraint_name, constraint_type }: ExportRow): string => {
    const isOwn = (row: ExportRow): boolean => row.constraint_name === constraint_name;
    const columns = rowsOf(estate, 'key_column_usage').filter(isOwn);

    const reference = rowsOf(estate, 'referential_constraints').find(isOwn);
    const parent = keys.find((key) => key.constraint_name === reference?.unique_constraint_name);
    const target = parent ? ` REFERENCES ${placement.nameOf(tableOf(parent))}` : '';

    return `${constraint_type} (${columns.map((row) => row.column_name).join(', ')})${target}`;
  };

  return [
    ...tables.flatMap(({ name, columns }) =>
      columns
        .filter(({ isRequired }) => isRequired)
        .map((column) => alter(name, `ALTER COLUMN ${column.name} SET NOT NULL`)),
    ),
    ...keys
      .toReversed()
      .map((key) =>
        alter(tableOf(key), `DROP CONSTRAINT IF EXISTS lakemap_${key.constraint_name}`),
      ),
    ...keys.map((key) =>
      alter(tableOf(key), `ADD CONSTRAINT lakemap_${key.constraint_name} ${definitionOf(key)}`),
    ),
  ];
}
