import { groupBy } from '../../model/collections.js';
import { type DataType, formatDataType, parseDataType } from '../../model/data-types.js';
import type { Column, Table, Tag } from '../../model/inventory.js';
import type { ColumnPair } from '../../model/lineage.js';
import { isViewType } from '../../model/table-types.js';
import { type DatasetId, locationId } from './names.js';

export const PRODUCER = 'urn:lakemap';

const FACETS = {
  schema: ['1-2-0', 'SchemaDatasetFacet'],
  columnLineage: ['1-2-0', 'ColumnLineageDatasetFacet'],
  symlinks: ['1-0-1', 'SymlinksDatasetFacet'],
  datasetType: ['1-0-1', 'DatasetTypeDatasetFacet'],
  documentation: ['1-1-0', 'DocumentationDatasetFacet'],
  ownership: ['1-0-1', 'OwnershipDatasetFacet'],
  tags: ['1-0-0', 'TagsDatasetFacet'],
  lifecycleStateChange: ['1-0-1', 'LifecycleStateChangeDatasetFacet'],
  sql: ['1-1-0', 'SQLJobFacet'],
  processing_engine: ['1-1-1', 'ProcessingEngineRunFacet'],
} as const;

export type FacetName = keyof typeof FACETS;
export type Facets = Partial<Record<FacetName, object>>;

interface Field {
  name: string;
  type?: string;
  description?: string;
  ordinal_position?: number;
  fields?: Field[];
}

/** Adds the producer and schema URL to each facet, and leaves out those with no content. */
export function toFacets(contents: Partial<Record<FacetName, object | false | null>>): Facets {
  return Object.fromEntries(
    Object.entries(contents).flatMap(([name, content]) => {
      const [version, title] = FACETS[name as FacetName];
      const _schemaURL = `https://openlineage.io/spec/facets/${version}/${title}.json#/$defs/${title}`;

      return content ? [[name, { _producer: PRODUCER, _schemaURL, ...content }]] : [];
    }),
  );
}

/** `aliases` are other names for the same data, not copies of it. */
export function describeTable(
  table: Table,
  { tags, aliases }: { tags: (Tag & { column?: string })[]; aliases: DatasetId[] },
): Facets {
  const identifiers = [
    ...(table.storagePath ? [{ ...locationId(table.storagePath), type: 'LOCATION' }] : []),
    ...aliases.map((alias) => ({ ...alias, type: 'TABLE' })),
  ];

  return toFacets({
    schema: table.columns && { fields: table.columns.map(toField) },
    symlinks: identifiers.length > 0 && { identifiers },
    datasetType: { datasetType: isViewType(table.type) ? 'VIEW' : 'TABLE' },
    documentation: table.comment !== null && { description: table.comment },
    ownership: table.owner !== null && { owners: [{ name: table.owner }] },
    tags: tags.length > 0 && {
      tags: tags.map(({ name, value, column }) => ({
        key: name,
        value: value ?? '',
        field: column,
      })),
    },
  });
}

/**
 * The facets that an edge's dataset needs. Marquez keeps a mapping only between fields that it
 * knows, and clears the description of an input that has none. If the table's columns are unknown,
 * the `mapped` names are used instead.
 */
export function describeEndpoint(table: Table | undefined, mapped: string[]): Facets {
  const fields = table?.columns?.map(toField) ?? [...new Set(mapped)].map((name) => ({ name }));

  return toFacets({
    schema: fields.length > 0 && { fields },
    documentation: typeof table?.comment === 'string' && { description: table.comment },
  });
}

export function columnLineage(inputs: { id: DatasetId; columns: ColumnPair[] }[]): Facets {
  const pairs = inputs.flatMap(({ id, columns }) => columns.map((pair) => ({ id, ...pair })));

  const fields = [...groupBy(pairs, ({ target }) => target)].map(([column, sources]) => [
    column,
    { inputFields: sources.map(({ id, source }) => ({ ...id, field: source })) },
  ]);

  return toFacets({ columnLineage: fields.length > 0 && { fields: Object.fromEntries(fields) } });
}

function toField({ name, type, comment }: Column, index: number): Field {
  return {
    name,
    type: type ?? undefined,
    description: comment,
    ordinal_position: index + 1,
    fields: type?.includes('<') ? childrenOf(parseDataType(type)) : undefined,
  };
}

function childrenOf(type: DataType): Field[] | undefined {
  if (type.kind === 'array') return childrenOf(type.element);
  if (type.kind !== 'struct') return undefined;

  return type.fields.map((field) => ({
    name: field.name,
    type: formatDataType(field.type),
    fields: childrenOf(field.type),
  }));
}
