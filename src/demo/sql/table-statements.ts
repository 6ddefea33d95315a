import type { Blueprint, BlueprintColumn } from './blueprints.js';
import type { DemoPlacement } from './placement.js';
import { ROW_COUNT, sampleValue, stringLiteral } from './sample-values.js';

/** One statement creates and fills each table, so running the script again changes nothing. */
export function tableStatements(table: Blueprint, placement: DemoPlacement): string[] {
  const name = placement.nameOf(table.name);
  const { definition, partitionedBy, comment } = table;

  const create = [
    `CREATE ${definition ? 'VIEW' : 'TABLE'} IF NOT EXISTS ${name}`,
    ...(partitionedBy.length > 0 ? [`PARTITIONED BY (${partitionedBy.join(', ')})`] : []),
    ...(comment ? [`COMMENT ${stringLiteral(comment)}`] : []),
    `AS ${definition ? placement.inSql(definition) : queryOf(table, placement)};`,
  ];

  const comments = table.columns.flatMap(({ name: column, comment }) =>
    comment ? `ALTER TABLE ${name} ALTER COLUMN ${column} COMMENT ${stringLiteral(comment)};` : [],
  );

  return [create.join('\n'), ...comments];
}

function queryOf(
  { columns, query, sources: [source] }: Blueprint,
  placement: DemoPlacement,
): string {
  const select = (expressionOf: (column: BlueprintColumn) => string, from: string): string => {
    const items = columns.map(
      (column) => `  CAST(${expressionOf(column)} AS ${column.type}) AS ${column.name}`,
    );

    return `SELECT\n${items.join(',\n')}\nFROM ${from}`;
  };

  if (query === undefined && source !== undefined) {
    return select(
      (column) => (column.from?.table === source ? column.from.column : sampleValue(column, 0)),
      placement.nameOf(source),
    );
  }

  const rows = query === undefined ? valuesOf(columns) : placement.inSql(query);
  const names = columns.map(({ name }) => name).join(', ');

  return select(({ name }) => name, `(\n${rows.replace(/^/gm, '  ')}\n) AS given (${names})`);
}

function valuesOf(columns: BlueprintColumn[]): string {
  const rows = Array.from({ length: ROW_COUNT }, (_, row) =>
    columns.map((column) => sampleValue(column, row)).join(', '),
  );

  return `VALUES\n${rows.map((row) => `(${row})`).join(',\n')}`;
}
