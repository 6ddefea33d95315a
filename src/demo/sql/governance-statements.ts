import { stringLiteral } from '../../sql/scripts.js';
import { KEYS, TAGS } from '../sample-governance.js';
import type { Blueprint } from './blueprints.js';
import type { DemoPlacement } from './placement.js';

/** Tags schemas, tables and columns, but not the catalog, which belongs to the user. */
export function tagStatements(placement: DemoPlacement): string[] {
  return TAGS.flatMap(([tagged, key, value = '']) => {
    const [, schema, table, column] = tagged.split('.');

    // A key with a dot, such as class.name, is reserved by Databricks and may be refused.
    if (schema === undefined || key.includes('.')) return [];

    const name = placement.nameOf(tagged.split('.', 3).join('.'));
    const target = `${table ? 'TABLE' : 'SCHEMA'} ${name}${column ? ` ALTER COLUMN ${column}` : ''}`;

    return `ALTER ${target} SET TAGS (${stringLiteral(key)} = ${stringLiteral(value)});`;
  });
}

/** A constraint cannot be added twice, so a rerun first drops those that the last run added. */
export function keyStatements(tables: Blueprint[], placement: DemoPlacement): string[] {
  const alter = (table: string, change: string): string =>
    `ALTER TABLE ${placement.nameOf(table)} ${change};`;

  const keys = KEYS.map(([table, columns, parent]) => ({
    table,
    name: ['lakemap', table.split('.').at(-1), ...(parent ? [...columns, 'fk'] : ['pk'])].join('_'),
    definition: parent
      ? `FOREIGN KEY (${columns.join(', ')}) REFERENCES ${placement.nameOf(parent)}`
      : `PRIMARY KEY (${columns.join(', ')})`,
  }));

  return [
    ...tables.flatMap(({ name, columns }) =>
      columns
        .filter(({ isRequired }) => isRequired)
        .map((column) => alter(name, `ALTER COLUMN ${column.name} SET NOT NULL`)),
    ),
    ...keys
      .toReversed()
      .map(({ table, name }) => alter(table, `DROP CONSTRAINT IF EXISTS ${name}`)),
    ...keys.map((key) => alter(key.table, `ADD CONSTRAINT ${key.name} ${key.definition}`)),
  ];
}
