import { sortedByKey } from '../../model/collections.js';
import { tidyTypeText } from '../../model/data-types.js';
import type { Column } from '../../model/inventory.js';
import type { GlueSettings } from './config/reads.js';
import type { ColumnReply, TableReply } from './replies.js';
import { sparkColumns, sparkPartitionColumns } from './spark-schema.js';

export interface TableColumns {
  /** Null when they are unknown. Partition keys alone would pass for the whole table. */
  columns: Column[] | null;
  /** What is listed in their place, if that is not they. */
  listedColumns?: Column[];
  hasBrokenSchema: boolean;
}

export function columnsOf(table: TableReply, settings: GlueSettings): TableColumns {
  const toColumns = (replies: ColumnReply[]): Column[] =>
    replies.filter(isCurrent).map((reply) => toColumn(reply, settings));

  const listed = toColumns(table.StorageDescriptor?.Columns ?? []);
  const keys = toColumns(table.PartitionKeys);

  if (listed.length > 0 && !isPlaceholder(listed)) {
    return { columns: withPartitionKeys(listed, keys), hasBrokenSchema: false };
  }

  const spark = settings.readsSparkSchemas ? sparkColumns(table.Parameters) : 'absent';

  if (spark === 'broken') return { columns: null, hasBrokenSchema: true };

  const listedColumns = table.StorageDescriptor ? withPartitionKeys(listed, keys) : undefined;

  if (spark === 'absent' || spark.length === 0) {
    return { columns: null, listedColumns, hasBrokenSchema: false };
  }

  const sparkKeys = sparkPartitionColumns(table.Parameters).flatMap(
    (key) => spark.find(({ name }) => name === key) ?? [],
  );

  return {
    columns: withPartitionKeys(spark, keys.length > 0 ? keys : sparkKeys),
    listedColumns,
    hasBrokenSchema: false,
  };
}

/** Iceberg leaves the columns of its earlier schemas in the list. */
export function isCurrent({ Parameters }: ColumnReply): boolean {
  return Parameters?.['iceberg.field.current']?.toLowerCase() !== 'false';
}

/** What Spark registers when Hive could not read the table. */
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

/** A key can be among the columns too, and is then still one column. */
function withPartitionKeys(columns: Column[], keys: Column[]): Column[] {
  const byName = new Map<string, Column>();

  for (const column of [...columns, ...keys]) {
    if (!byName.has(column.name.toLowerCase())) byName.set(column.name.toLowerCase(), column);
  }

  for (const [index, { name }] of keys.entries()) {
    const column = byName.get(name.toLowerCase());

    if (column) column.partitionIndex ??= index;
  }

  return [...byName.values()];
}
