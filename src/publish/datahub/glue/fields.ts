import { groupBy } from '../../../model/collections.js';
import { type DataType, formatDataType, parseDataType } from '../../../model/data-types.js';
import type { Column, ColumnTag, Table } from '../../../model/inventory.js';
import { globalTags } from '../aspects.js';
import { hiveFields, type SchemaField, withoutRepeats } from '../field-paths.js';
import { associations, type Origins } from './tags.js';

/** Undefined for a table that is to have no schema. */
export function shownColumns({ columns, listedColumns, format }: Table): Column[] | undefined {
  const isDeltaSchema = format === 'DELTA' && listedColumns !== undefined;

  return (isDeltaSchema ? columns?.map(withoutMaps) : columns) ?? listedColumns;
}

/** The column's own field, and then those inside it. */
export function fieldsOfColumn(column: Column): SchemaField[] {
  return hiveFields({
    name: column.name,
    type: column.type ?? 'unknown',
    description: column.comment,
    isNullable: column.nullable && column.partitionIndex === undefined,
  });
}

export function schemaFields(
  columns: Column[],
  tags: ColumnTag[] = [],
  origins: Origins = {},
): SchemaField[] {
  const tagsByColumn = groupBy(tags, ({ column }) => column);

  return withoutRepeats(
    columns.flatMap((column) => {
      const fields = fieldsOfColumn(column);
      const own = tagsByColumn.get(column.name);

      if (own && fields[0]) fields[0].globalTags = globalTags(associations(own, origins));

      return fields;
    }),
  );
}

/** DataHub gives no type to a map in Delta's own schema, and the field's path shows that. */
function withoutMaps(column: Column): Column {
  if (!column.type?.includes('map<')) return column;

  const type = parseDataType(column.type);

  return { ...column, type: type.kind === 'map' ? '' : formatDataType(withOpaqueMaps(type)) };
}

function withOpaqueMaps(type: DataType): DataType {
  switch (type.kind) {
    case 'scalar':
      return type;
    case 'map':
      return { kind: 'scalar', text: 'map' };
    case 'array':
      return { ...type, element: withOpaqueMaps(type.element) };
    case 'struct':
      return {
        ...type,
        fields: type.fields.map((field) => ({ ...field, type: withOpaqueMaps(field.type) })),
      };
  }
}
