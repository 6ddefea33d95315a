import { uniqBy } from 'es-toolkit/array';
import { sortedByKey } from '../../model/collections.js';
import { tidyTypeText } from '../../model/data-types.js';
import type { Column } from '../../model/inventory.js';
import type { GlueSettings } from './config/reads.js';
import type { ColumnReply, TableReply } from './replies.js';
import { sparkColumns, sparkPartitionColumns } from './spark-schema.js';

export interface TableColumns {
  /** Null when unknown, even if there are partition keys, which would pass for the whole table. */
  columns: Column[] | null;
  /** The columns as Glue lists them, when that list is empty or only Spark's placeholder. */
  listedColumns?: Column[];
  hasBrokenSchema?: boolean;
}

export function columnsOf(table: TableReply, settings: GlueSettings): TableColumns {
  const toColumns = (replies: ColumnReply[]): Column[] =>
    replies.filter(isCurrent).map((reply) => toColumn(reply, settings));

  const listed = toColumns(table.StorageDescriptor?.Columns ?? []);
  const keys = toColumns(table.PartitionKeys);
  const listedColumns = withPartitionKeys(listed, keys);

  if (listed.length > 0 && !isPlaceholder(listed)) return { columns: listedColumns };

  const spark = settings.readsSparkSchemas ? sparkColumns(table.Parameters) : [];
  if (spark === 'broken') return { columns: null, hasBrokenSchema: true };

  const sparkKeys = sparkPartitionColumns(table.Parameters).flatMap(
    (key) => spark.find(({ name }) => name === key) ?? [],
  );

  return {
    columns: spark.length > 0 ? withPartitionKeys(spark, keys.length > 0 ? keys : sparkKeys) : null,
    listedColumns: table.StorageDescriptor ? listedColumns : undefined,
  };
}

/** Iceberg leaves the columns of its earlier schemas in the list. */
export function isCurrent({ Parameters }: ColumnReply): boolean {
  return Parameters?.['iceberg.field.current']?.toLowerCase() !== 'false';
}

/** Spark registers the one column `col array<string>` for a table that Hive cannot read. */
function isPlaceholder([first, second]: Column[]): boolean {
  return (
    second === undefined &&
    first?.name.toLowerCase() === 'col' &&
    tidyTypeText(first.type ?? '').toLowerCase() === 'array<string>'
  );
}

function toColumn(
  { Name, Type, Comment, Parameters = {} }: ColumnReply,
  settings: GlueSettings,
): Column {
  const hasProperties = settings.includeColumnProperties && Object.keys(Parameters).length > 0;

  return {
    name: Name,
    type: Type ?? null,
    nullable: true,
    comment: Comment,
    properties: hasProperties ? sortedByKey(Parameters) : undefined,
  };
}

/** A partition key may also be listed among the columns, and must not appear twice. */
function withPartitionKeys(columns: Column[], keys: Column[]): Column[] {
  const nameOf = ({ name }: Column): string => name.toLowerCase();
  const keyNames = keys.map(nameOf);

  return uniqBy([...columns, ...keys], nameOf).map((column) => {
    const partitionIndex = keyNames.indexOf(nameOf(column));

    return partitionIndex < 0 ? column : { ...column, partitionIndex };
  });
}
