import { z } from 'zod';
import {
  type DataType,
  formatDataType,
  parseDataType,
  tidyTypeText,
} from '../../model/data-types.js';
import type { Column, ColumnTag } from '../../model/inventory.js';

export const ReportedProperties = z.record(z.string(), z.string());

export const ReportedTag = z.object({
  name: z.string(),
  value: z.string().nullable(),
  inherited_from: z.enum(['database', 'table']).optional().describe('For a Lake Formation tag.'),
});

/** A field of a struct, or of the structs in an array or map. */
const ReportedField = z
  .object({
    name: z.string(),
    type_name: z.string(),
    get fields(): z.ZodOptional<z.ZodArray<typeof ReportedField>> {
      return z.array(ReportedField).optional();
    },
  })
  .meta({ id: 'Field' });

export type ReportedField = z.infer<typeof ReportedField>;

export const ReportedColumn = z.object({
  name: z.string(),
  type_name: z.string().nullable(),
  position: z.int(),
  nullable: z.boolean(),
  comment: z.string().nullable(),
  partition_index: z.int().nullable(),
  properties: ReportedProperties.optional(),
  tags: z.array(ReportedTag),
  fields: z.array(ReportedField).optional(),
});

export type ReportedColumn = z.infer<typeof ReportedColumn>;

export function toReportedColumn(
  column: Column,
  position: number,
  tags: ColumnTag[],
): ReportedColumn {
  return {
    name: column.name,
    type_name: column.type && tidyTypeText(column.type),
    position,
    nullable: column.nullable,
    comment: column.comment ?? null,
    partition_index: column.partitionIndex ?? null,
    properties: column.properties,
    tags: tags.map(({ column: _, ...tag }) => tag),
    fields: fieldsIn(column.type),
  };
}

export function fieldsIn(type: string | null): ReportedField[] | undefined {
  return type !== null && /struct/i.test(type) ? fieldsOf(parseDataType(type)) : undefined;
}

function fieldsOf(type: DataType): ReportedField[] | undefined {
  switch (type.kind) {
    case 'scalar':
      return undefined;
    case 'array':
      return fieldsOf(type.element);
    case 'map':
      return fieldsOf(type.value);
    case 'struct':
      return type.fields.map((field) => ({
        name: field.name,
        type_name: formatDataType(field.type),
        fields: fieldsOf(field.type),
      }));
  }
}
