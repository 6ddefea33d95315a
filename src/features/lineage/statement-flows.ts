import { groupBy } from '../../model/collections.js';
import type { Table } from '../../model/inventory.js';
import { tableKeyOf } from '../../model/lineage.js';
import { keyOf, type TableName } from '../../model/names.js';
import type { ColumnFlow } from '../../model/treatments.js';
import type { StatementLineage } from '../../sql/lineage.js';
import type { View } from '../../store/schema.js';
import { readTables } from '../inventory/store/tables.js';
import { readSql } from './sql-reading.js';
import { asOwnColumns } from './views.js';

export interface StatementFlows {
  /** By the key of the table that they come from. Columns are in lower case. */
  bySource: Map<string, ColumnFlow[]>;
  /** Whether the source of every column is known. */
  isComplete: boolean;
}

/** How a statement, or a view's text, fills a table. Undefined if it cannot be parsed or does not. */
export async function readFlows(
  view: View,
  sql: string,
  target: Table,
  sources: TableName[],
): Promise<StatementFlows | undefined> {
  const analysis = await readSql(sql, undefined, {
    catalog: target.name.catalog,
    schema: target.name.schema,
    touched: [target.name, ...sources],
    findTables: (keys) => readTables(view, keys),
  });
  if ('failure' in analysis) return undefined;

  const { statements, places } = analysis.result;
  const keyOfName = (name: string | null): string | undefined =>
    tableKeyOf(places.get(name ?? '')?.end);

  const writes = statements.filter(({ writes }) => keyOfName(writes) === keyOf(target.name));
  const filling = writes.length > 0 ? writes : asViewText(statements, target, sql);
  if (filling.length === 0) return undefined;

  const flows = filling
    .flatMap(({ outputs }) => outputs)
    .flatMap(({ name, from }) =>
      from.map(({ table, column, treatment }) => ({
        key: keyOfName(table) ?? '',
        flow: { source: column.toLowerCase(), target: name.toLowerCase(), treatment },
      })),
    );

  return {
    bySource: new Map(
      [...groupBy(flows, ({ key }) => key)].map(([key, own]) => [key, own.map(({ flow }) => flow)]),
    ),
    isComplete:
      filling.every(({ unresolved, outputs }) => unresolved.length === 0 && outputs.length > 0) &&
      flows.every(({ key }) => key !== ''),
  };
}

function asViewText(statements: StatementLineage[], view: Table, sql: string): StatementLineage[] {
  return statements
    .filter(({ operation }) => operation === 'SELECT')
    .map((query) => ({ ...query, outputs: asOwnColumns(query, view, sql) }));
}
