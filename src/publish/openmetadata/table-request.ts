import { groupBy } from '../../model/collections.js';
import type { ColumnTag, Keys, Table, Tag } from '../../model/inventory.js';
import { type ColumnBody, columnFinder, toColumns } from './columns.js';
import { entityName, named, quoted } from './fqn.js';
import { type Label, toLabels } from './labels.js';
import type { Naming } from './naming.js';
import type { ServerEntity } from './session.js';

export interface Constraint {
  constraintType: 'PRIMARY_KEY' | 'FOREIGN_KEY';
  columns: string[];
  referredColumns?: string[];
}

export interface TableRequest {
  name: string;
  databaseSchema: string;
  tableType: string;
  /** Undefined if the source lists no columns. */
  columns: ColumnBody[] | undefined;
  description: string | undefined;
  tags: Label[] | undefined;
  schemaDefinition: string | undefined;
  locationPath: string | undefined;
  fileFormat: string | undefined;
  tablePartition: object | undefined;
  tableConstraints: Constraint[] | undefined;
}

/** A foreign key. The parent's columns are as the source spells them. */
export interface Reference {
  columns: string[];
  parent: { fqn: string; columns: string[] };
}

export interface TableDetails {
  definition: string | null | undefined;
  keys: Keys | undefined;
  tags: Tag[];
  columnTags: ColumnTag[];
}

const TABLE_TYPES = new Map([
  ['EXTERNAL', 'External'],
  ['EXTERNAL_SHALLOW_CLONE', 'External'],
  ['VIEW', 'View'],
  ['METRIC_VIEW', 'View'],
  ['MATERIALIZED_VIEW', 'MaterializedView'],
  ['FOREIGN', 'Foreign'],
  ['RESOURCE_LINK', 'Foreign'],
]);

/** The server has no value for Delta, ORC or Iceberg. */
const FILE_FORMATS = ['csv', 'tsv', 'avro', 'parquet', 'json'];

export function toTableRequest(table: Table, naming: Naming, details: TableDetails): TableRequest {
  const { catalog, schema } = table.name;

  const tagsOf = groupBy(details.columnTags, ({ column }) => column.toLowerCase());
  const columns = table.columns
    ? toColumns(table.columns, (column) => toLabels(tagsOf.get(column.toLowerCase())))
    : undefined;

  const partitions = (table.columns ?? [])
    .filter(({ partitionIndex }) => partitionIndex !== undefined)
    .sort((a, b) => (a.partitionIndex ?? 0) - (b.partitionIndex ?? 0))
    .map(({ name }) => ({ columnName: entityName(name), intervalType: 'COLUMN-VALUE' }));

  const primaryKey = findAllColumns(details.keys?.primaryKey?.columns ?? [], namesOf(columns));

  return {
    ...named(table.name.table),
    databaseSchema: naming.fqn({ catalog, schema }),
    tableType: TABLE_TYPES.get(table.type) ?? 'Regular',
    columns,
    description: table.comment || undefined,
    tags: toLabels(details.tags),
    schemaDefinition: details.definition || undefined,
    locationPath: table.storagePath || undefined,
    fileFormat: FILE_FORMATS.find((format) => format === table.format?.toLowerCase()),
    tablePartition: partitions.length > 0 ? { columns: partitions } : undefined,
    tableConstraints: primaryKey && [{ constraintType: 'PRIMARY_KEY', columns: primaryKey }],
  };
}

export function toReferences(
  { columns: own }: TableRequest,
  keys: Keys | undefined,
  naming: Naming,
): Reference[] {
  return (keys?.foreignKeys ?? []).flatMap(({ columns: written, parent }) => {
    const columns = findAllColumns(written, namesOf(own));

    return columns && parent
      ? { columns, parent: { fqn: naming.fqn(parent.table), columns: parent.columns } }
      : [];
  });
}

/** Undefined unless the server has the parent table, with every column that the key names. */
export function toForeignKey(
  { columns, parent }: Reference,
  found: ServerEntity | undefined,
): Constraint | undefined {
  const referred = findAllColumns(parent.columns, found?.columns ?? []);

  return (
    referred && {
      constraintType: 'FOREIGN_KEY',
      columns,
      referredColumns: referred.map((column) => `${found?.fqn}.${quoted(column)}`),
    }
  );
}

/** Undefined if any column is missing, since the server would then reject the whole table. */
function findAllColumns(written: string[], among: string[]): string[] | undefined {
  if (written.length === 0) return undefined;

  const names = written.map(columnFinder(among));

  return names.every((name) => name !== undefined) ? names : undefined;
}

function namesOf(columns: ColumnBody[] = []): string[] {
  return columns.map(({ name }) => name);
}
