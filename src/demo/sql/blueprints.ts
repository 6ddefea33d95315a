import { groupBy } from '../../model/collections.js';
import type { RelationName } from '../../sources/databricks/relations.js';
import type { ExportBuilder, ExportRow } from '../export-builder.js';

/** What is needed to create one of the sample's tables in a real workspace. */
export interface Blueprint {
  name: string;
  type: string;
  comment: string | undefined;
  columns: BlueprintColumn[];
  partitionedBy: string[];
  /** A view's query, or a metric view's YAML. */
  definition: string | undefined;
  /** The tables that feed it. */
  sources: string[];
  /** The query that fills it in the sample's history, if that is a plain SELECT. */
  query: string | undefined;
}

export interface BlueprintColumn {
  name: string;
  type: string;
  comment: string | undefined;
  isRequired: boolean;
  from: { table: string; column: string } | undefined;
}

/** The sample has these tables only to show that a harvest ignores them. */
const NOISE = /\.information_schema\.|\.__materialization_/;

const WHOLE_WRITE = /^(?:INSERT OVERWRITE \S+|CREATE .* AS)\n(SELECT.*)$/s;

/** Reads the sample's tables, sorted so that each comes after those that feed it. */
export function blueprintsOf(estate: ExportBuilder): Blueprint[] {
  const tables = rowsOf(estate, 'tables').filter((row) => !NOISE.test(tableOf(row)));
  const names = new Set(tables.map(tableOf));

  const flowsInto = (relation: RelationName): Map<string, ExportRow[]> =>
    groupBy(
      rowsOf(estate, relation).filter(
        ({ source_table_full_name: source, target_table_full_name: target }) =>
          names.has(String(source)) && source !== target,
      ),
      (row) => String(row.target_table_full_name),
    );

  const edges = flowsInto('table_lineage');
  const mappings = flowsInto('column_lineage');
  const columns = groupBy(rowsOf(estate, 'columns'), tableOf);

  const blueprints = tables.map((table): Blueprint => {
    const name = tableOf(table);
    const own = columns.get(name) ?? [];
    const inflow = edges.get(name) ?? [];

    const view = rowsOf(estate, 'views').find((row) => tableOf(row) === name);
    const write = rowsOf(estate, 'query_history').find(
      (row) => row.statement_id === inflow[0]?.statement_id,
    );

    return {
      name,
      type: String(table.table_type),
      comment: textOf(table.comment),
      columns: own.map((row) => toColumn(row, mappings.get(name) ?? [])),
      partitionedBy: own
        .filter((row) => row.partition_index !== null)
        .map((row) => String(row.column_name)),
      definition: textOf(view?.view_definition),
      sources: [...new Set(inflow.map((row) => String(row.source_table_full_name)))],
      query: WHOLE_WRITE.exec(String(write?.statement_text))?.[1],
    };
  });

  return sourcesFirst(blueprints);
}

export function rowsOf(estate: ExportBuilder, relation: RelationName): ExportRow[] {
  return estate.rows.get(relation) ?? [];
}

export function tableOf({ table_catalog, table_schema, table_name }: ExportRow): string {
  return [table_catalog, table_schema, table_name].join('.');
}

export function textOf(cell: ExportRow[string]): string | undefined {
  return typeof cell === 'string' ? cell : undefined;
}

function toColumn(row: ExportRow, mappings: ExportRow[]): BlueprintColumn {
  const mapping = mappings.find((each) => each.target_column_name === row.column_name);

  return {
    name: String(row.column_name),
    type: String(row.full_data_type),
    comment: textOf(row.comment),
    isRequired: row.is_nullable === 'NO',
    from: mapping && {
      table: String(mapping.source_table_full_name),
      column: String(mapping.source_column_name),
    },
  };
}

function sourcesFirst(blueprints: Blueprint[]): Blueprint[] {
  const ordered = new Set<Blueprint>();

  const place = (blueprint: Blueprint): void => {
    for (const source of blueprints.filter(({ name }) => blueprint.sources.includes(name)))
      place(source);

    ordered.add(blueprint);
  };

  for (const blueprint of blueprints) place(blueprint);

  return [...ordered];
}
