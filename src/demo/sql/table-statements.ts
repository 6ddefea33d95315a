import { stringLiteral } from '../../sql/scripts.js';
import type { DescribedColumn } from '../export-builder.js';
import type { Blueprint } from './blueprints.js';
import type { DemoPlacement } from './placement.js';
import { ROW_COUNT, sampleValue } from './sample-values.js';

/** One statement creates and fills each table, so running the script again changes nothing. */
export function tableStatements(table: Blueprint, placement: DemoPlacement): string[] {
  const name = placement.nameOf(table.name);
  const { view, partitionedBy, comment, columnComments = {} } = table;

  const create = [
    `CREATE ${view ? 'VIEW' : 'TABLE'} IF NOT EXISTS ${name}`,
    ...(partitionedBy ? [`PARTITIONED BY (${partitionedBy.join(', ')})`] : []),
    ...(comment ? [`COMMENT ${stringLiteral(comment)}`] : []),
    `AS ${view ? placement.inSql(view) : queryOf(table, placement)};`,
  ];

  const comments = Object.entries(columnComments).map(
    ([column, text]) =>
      `ALTER TABLE ${name} ALTER COLUMN ${column} COMMENT ${stringLiteral(text)};`,
  );

  return [create.join('\n'), ...comments];
}

function queryOf(
  { columns, query, mapping, sources: [source] }: Blueprint,
  placement: DemoPlacement,
): string {
  const select = (expressionOf: (column: DescribedColumn) => string, from: string): string => {
    const items = columns.map(
      (column) => `  CAST(${expressionOf(column)} AS ${column.type}) AS ${column.name}`,
    );

    return `SELECT\n${items.join(',\n')}\nFROM ${from}`;
  };

  if (query === undefined && source !== undefined) {
    return select(
      (column) => mapping.get(column.name) ?? sampleValue(column, 0),
      placement.nameOf(source),
    );
  }

  const rows = query === undefined ? valuesOf(columns) : placement.inSql(query);
  const names = columns.map(({ name }) => name).join(', ');

  return select(({ name }) => name, `(\n${rows.replace(/^/gm, '  ')}\n) AS given (${names})`);
}

function valuesOf(columns: DescribedColumn[]): string {
  const rows = Array.from({ length: ROW_COUNT }, (_, row) =>
    columns.map((column) => sampleValue(column, row)).join(', '),
  );

  return `VALUES\n${rows.map((row) => `(${row})`).join(',\n')}`;
}
