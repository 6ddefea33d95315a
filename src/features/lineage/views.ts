import type { Definition, ParsedDefinition } from '../../model/definitions.js';
import type { Table, ViewContent } from '../../model/inventory.js';
import { type EdgeObservation, nameOfEnd, type ReportedEnd } from '../../model/lineage.js';
import { keyOf, type TableName } from '../../model/names.js';
import {
  type Analysis,
  type ColumnName,
  type StatementLineage,
  UNNAMED,
} from '../../sql/lineage.js';
import { digest } from '../../text/digest.js';
import {
  columnSpelling,
  columnsUsedBy,
  readSql,
  type SqlContext,
  toInputs,
} from './sql-reading.js';

const STAR = /(select|distinct|[,.])\s*\*/i;

export async function readView(
  view: Table,
  content: ViewContent & { definition: string },
  context: SqlContext,
): Promise<Analysis<ParsedDefinition>> {
  const { catalog, schema } = view.name;
  const { definition, dialect, defaultCatalog, defaultSchema, catalogAlias, baseTables } = content;
  const analysis = await readSql(definition, dialect, {
    ...context,
    catalog: defaultCatalog ?? catalog,
    schema: defaultSchema ?? schema,
    catalogAlias,
    baseTables,
  });
  if ('failure' in analysis) return analysis;

  const { statements, outline, places } = analysis.result;
  const statement = statements.find(
    ({ operation }) => operation === 'SELECT' || operation === 'CREATE',
  );
  if (statement === undefined)
    return { failure: { reason: 'not_sql', message: 'It has no query.' } };

  const outputs = asOwnColumns(statement, view, definition);

  return {
    result: {
      textId: digest(definition),
      inputs: toInputs(statement.reads, outputs, places, columnsNamedBy(statement, outline)),
      hasAllTables: statement.reads.every((name) => places.has(name)),
      hasAllColumns: statement.unresolved.length === 0 && outputs.length === view.columns?.length,
    },
  };
}

export function toDefinition(
  reading: ParsedDefinition,
  columnsId: string,
  view: Table,
): Definition {
  return { ...reading, columnsId, alteredAt: view.updatedAt };
}

/** Adds an input for each table that Glue lists, and that the text did not show. */
export function withBaseTables(
  definition: Definition | undefined,
  view: Table,
  baseTables: TableName[] = [],
): Definition | undefined {
  const known = new Set(definition?.inputs.map(({ end }) => inputKey(end)));
  const added = baseTables
    .filter((table) => !known.has(keyOf(table)))
    .map((table) => ({ end: { table, type: null }, columns: [] }));
  if (added.length === 0) return definition;

  const parsed = definition ?? { textId: '', inputs: [], hasAllTables: true, hasAllColumns: false };

  return toDefinition(
    { ...parsed, inputs: [...parsed.inputs, ...added] },
    definition?.columnsId ?? '',
    view,
  );
}

/**
 * Checks a recorded edge into a view against the view's text. The lineage tables remember what a
 * view used to read until their window ends, so the text takes precedence.
 */
export function checkedAgainst(
  definition: Definition,
  recorded: EdgeObservation,
): EdgeObservation | undefined {
  const key = inputKey(recorded.source);

  if (definition.inputs.some(({ end }) => inputKey(end) === key)) {
    return definition.hasAllColumns ? { ...recorded, columns: [] } : recorded;
  }

  // An edge recorded since the text was set is real: a function that the view calls can read a table.
  const isStale = !definition.alteredAt || (recorded.lastSeen ?? 0) <= definition.alteredAt;

  return definition.hasAllTables && isStale && 'table' in recorded.source ? undefined : recorded;
}

/** A star gives today's columns, and the view does not depend on those added since it was made. */
function columnsNamedBy(statement: StatementLineage, outline: StatementLineage[]): ColumnName[] {
  const named = new Set(
    outline.flatMap(({ used, mayUse }) => [...used, ...mayUse]).map(({ column }) => column),
  );
  const expanded = new Set(statement.used.filter(({ column }) => !named.has(column)));

  return columnsUsedBy([statement]).filter((column) => !expanded.has(column));
}

function inputKey(end: ReportedEnd): string {
  return nameOfEnd(end).toLowerCase();
}

/** A view can rename its query's outputs, and its text does not show that. */
export function asOwnColumns(
  { outputs, unresolved }: StatementLineage,
  view: Table,
  text: string,
): StatementLineage['outputs'] {
  const { columns } = view;
  if (columns === null) return outputs.filter(({ name }) => name !== UNNAMED);

  const names = new Set(columns.map(({ name }) => name.toLowerCase()));
  const sameNamed = outputs.filter(({ name }) => names.has(name));

  // A star gives today's columns, which may not be those that the view was made with.
  const mayHaveDrifted = STAR.test(text) && sameNamed.length > 0;

  const goesByPosition =
    !mayHaveDrifted &&
    sameNamed.length < outputs.length &&
    outputs.length === columns.length &&
    !unresolved.includes('*');

  return goesByPosition
    ? outputs.map(({ from }, index) => ({ name: columns[index]?.name ?? UNNAMED, from }))
    : sameNamed.map(({ name, from }) => ({ name: columnSpelling(name, view), from }));
}
