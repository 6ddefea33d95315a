import type { Column } from '../../../model/inventory.js';
import { ownedEntity, PRESENT, recordOf } from '../aspects.js';
import type { EntityAspects } from '../entity.js';
import { fieldUrn } from '../urns.js';
import { listDatasets } from './datasets.js';
import { fieldsOfColumn, shownColumns } from './fields.js';
import { glueListing } from './glue-listing.js';

const NAMESPACE = 'io.datahubproject.glue.column';

/** DataHub must have a property's definition before it takes a value, so this is a pass of its own. */
export const parameterDefinitions = glueListing(
  'column parameter definitions',
  async function* (estate, after) {
    if (!estate.source.reads.includeColumnProperties) return;

    for await (const { items, cursor } of listDatasets(estate, after)) {
      const columns = items.flatMap((dataset) => shownColumns(dataset) ?? []);
      const names = new Set(columns.flatMap(({ properties = {} }) => Object.keys(properties)));

      // Two parameters can share a URN. The first to be sent names it.
      const records = [...names]
        .map(definition)
        .map((entity) => ({ ...recordOf(entity), essence: entity.urn }));

      yield { items: records, cursor };
    }
  },
);

export const columnParameters = glueListing('column parameters', async function* (estate, after) {
  if (!estate.source.reads.includeColumnProperties) return;

  for await (const { items, cursor } of listDatasets(estate, after)) {
    const fields = items.flatMap((dataset) =>
      (shownColumns(dataset) ?? []).flatMap((column) => fieldEntity(dataset.urn, column) ?? []),
    );

    yield { items: fields.map(recordOf), cursor };
  }
});

function definition(parameter: string): EntityAspects {
  const propertyDefinition = {
    qualifiedName: qualifiedName(parameter),
    displayName: parameter,
    valueType: 'urn:li:dataType:datahub.string',
    cardinality: 'SINGLE',
    entityTypes: ['urn:li:entityType:datahub.schemaField'],
    immutable: false,
  };

  return {
    urn: propertyUrn(parameter),
    type: 'structuredProperty',
    aspects: { propertyDefinition, status: PRESENT },
    isOwned: false,
  };
}

function fieldEntity(dataset: string, column: Column): EntityAspects | undefined {
  if (column.properties === undefined) return undefined;

  const [field] = fieldsOfColumn(column);
  const values = new Map(
    Object.entries(column.properties).map(([parameter, value]) => [propertyUrn(parameter), value]),
  );
  const properties = [...values].map(([urn, string]) => ({
    propertyUrn: urn,
    values: [{ string }],
  }));

  return (
    field &&
    ownedEntity('schemaField', fieldUrn(dataset, field.fieldPath), {
      structuredProperties: { properties },
    })
  );
}

function propertyUrn(parameter: string): string {
  return `urn:li:structuredProperty:${qualifiedName(parameter)}`;
}

function qualifiedName(parameter: string): string {
  return `${NAMESPACE}.${parameter.replace(/[^\w.]/gu, '_')}`;
}
