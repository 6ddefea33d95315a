import { z } from 'zod';
import { type DataType, formatDataType } from '../../model/data-types.js';
import type { Column, Properties } from '../../model/inventory.js';

const SCHEMA = 'spark.sql.sources.schema';

const sparkType: z.ZodType<DataType> = z.lazy(() =>
  z.union([
    z.string().transform((text): DataType => ({ kind: 'scalar', text })),
    z
      .object({ type: z.literal('array'), elementType: sparkType })
      .transform(({ elementType }): DataType => ({ kind: 'array', element: elementType })),
    z
      .object({ type: z.literal('map'), keyType: sparkType, valueType: sparkType })
      .transform((map): DataType => ({ kind: 'map', key: map.keyType, value: map.valueType })),
    sparkStruct.transform(({ fields }): DataType => ({ kind: 'struct', fields })),
    z.object({ type: z.literal('udt'), sqlType: sparkType }).transform(({ sqlType }) => sqlType),
  ]),
);

const sparkStruct = z.object({
  type: z.literal('struct'),
  fields: z.array(
    z.object({
      name: z.string(),
      type: sparkType,
      nullable: z.boolean().catch(true),
      metadata: z.object({ comment: z.string() }).optional().catch(undefined),
    }),
  ),
});

/** The schema that Spark keeps in a table's parameters, whole or in numbered parts. */
export function sparkColumns(parameters: Properties): Column[] | 'broken' {
  const json = parameters[SCHEMA] ?? joinedParts(parameters);
  if (json === undefined) return [];

  try {
    return sparkStruct.parse(JSON.parse(json)).fields.map(({ name, type, nullable, metadata }) => ({
      name,
      type: formatDataType(type),
      nullable,
      comment: metadata?.comment || undefined,
    }));
  } catch {
    return 'broken';
  }
}

export function sparkPartitionColumns(parameters: Properties): string[] {
  return numbered(parameters, `${SCHEMA}.partCol`);
}

/** A schema that has shrunk can leave old parts behind, past the stated number. */
function joinedParts(parameters: Properties): string | undefined {
  const parts = numbered(parameters, `${SCHEMA}.part`);
  const count = parameters[`${SCHEMA}.numParts`];

  if (count === undefined && parts.length === 0) return undefined;

  return parts.slice(0, Number(count ?? parts.length)).join('');
}

function numbered(parameters: Properties, prefix: string): string[] {
  const values: string[] = [];

  for (;;) {
    const value = parameters[`${prefix}.${values.length}`];
    if (value === undefined) return values;

    values.push(value);
  }
}
