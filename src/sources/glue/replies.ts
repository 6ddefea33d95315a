import { z } from 'zod';

// Only a name is ever required. An invalid member reads as missing, so that its table is still read.

export const text = z
  .string()
  .transform((value) => (value.trim() === '' ? undefined : value))
  .optional()
  .catch(undefined);

const name = z
  .string()
  .min(1)
  .refine((value) => !value.includes('\0'));

/** The SDK gives a Date. The CLI prints ISO text, or in its first version epoch seconds. */
const time = z
  .union([z.date(), z.string(), z.number().transform((seconds) => Math.round(seconds * 1000))])
  .transform((value) => new Date(value).getTime())
  .pipe(z.number())
  .nullable()
  .catch(null);

const parameters = z.record(z.string(), z.coerce.string()).catch({});

const columns = z
  .array(
    z.object({ Name: z.string(), Type: text, Comment: text, Parameters: parameters.optional() }),
  )
  .nullish()
  .transform((list) => list ?? []);

const storageDescriptor = z.looseObject({
  Columns: columns,
  Location: z.string().optional().catch(undefined),
  SerdeInfo: z.looseObject({ Parameters: parameters.optional() }).nullish(),
});

const target = z.object({ CatalogId: text, DatabaseName: name, Region: text });

export const databaseReply = z.object({
  Name: name,
  CatalogId: text,
  Description: text,
  LocationUri: text,
  CreateTime: time,
  Parameters: parameters,
  TargetDatabase: target.optional().catch(undefined),
});

export const tableReply = z.object({
  Name: name,
  DatabaseName: text,
  CatalogId: text,
  Description: text,
  Owner: text,
  CreatedBy: text,
  CreateTime: time,
  UpdateTime: time,
  TableType: text,
  IsMaterializedView: z.boolean().catch(false),
  Parameters: parameters,
  PartitionKeys: columns,
  StorageDescriptor: storageDescriptor.nullish(),
  ViewOriginalText: text,
  ViewExpandedText: text,
  ViewDefinition: z
    .object({
      Representations: z
        .array(
          z.object({ Dialect: text, ViewOriginalText: text, IsStale: z.boolean().catch(false) }),
        )
        .catch([]),
      SubObjects: z.array(z.string()).catch([]),
    })
    .optional()
    .catch(undefined),
  TargetTable: target.extend({ Name: name }).optional().catch(undefined),
});

/** Salvages an entry that `tableReply` refuses, provided that it has a name. */
export const damagedTableReply = tableReply.extend({
  PartitionKeys: columns.catch([]),
  StorageDescriptor: storageDescriptor
    .extend({
      Columns: columns.catch([]),
      SerdeInfo: storageDescriptor.shape.SerdeInfo.catch(undefined),
    })
    .nullish()
    .catch(undefined),
});

export const partitionReply = z.object({
  Values: z.array(z.string()),
  Parameters: parameters,
  StorageDescriptor: storageDescriptor.nullish(),
});

export const jobReply = z.object({
  Name: name,
  Description: text,
  Role: text,
  CreatedOn: time,
  LastModifiedOn: time,
  Command: z.object({ ScriptLocation: text }).optional().catch(undefined),
  CodeGenConfigurationNodes: z.record(z.string(), z.record(z.string(), z.unknown())).catch({}),
});

export const dataflowReply = z.object({
  DagNodes: z
    .array(
      z.object({
        Id: z.string(),
        NodeType: z.string(),
        Args: z.array(z.object({ Name: z.string(), Value: z.string().catch('') })).catch([]),
      }),
    )
    .catch([]),
  DagEdges: z.array(z.object({ Source: z.string(), Target: z.string() })).catch([]),
});

export type DatabaseReply = z.output<typeof databaseReply>;
export type TableReply = z.output<typeof tableReply>;
export type ColumnReply = TableReply['PartitionKeys'][number];
export type PartitionReply = z.output<typeof partitionReply>;
export type JobReply = z.output<typeof jobReply>;
export type DataflowReply = z.output<typeof dataflowReply>;
