import type { Column } from '../../../model/inventory.js';
import { ownedEntity, recordOf } from '../aspects.js';
import type { EntityAspects, Lister } from '../entity.js';
import { definitionsOf, propertyUrn } from '../structured-properties.js';
import { fieldUrn } from '../urns.js';
import { listDatasets } from './datasets.js';
import { fieldsOfColumn, shownColumns } from './fields.js';

const NAMESPACE = 'io.datahubproject.glue.column';

/** DataHub must have a property's definition before it takes a value, so this is a pass of its own. */
export const listParameterDefinitions: Lister = async function* (sourceView, after) {
  if (!sourceView.source.reads.includeColumnProperties) return;

  for await (const { items, cursor } of listDatasets(sourceView, after)) {
    const columns = items.flatMap((dataset) => shownColumns(dataset) ?? []);
    const names = new Set(columns.flatMap(({ properties = {} }) => Object.keys(properties)));

    // Two parameters can share a URN. The first to be sent names it.
    const records = [...names]
      .flatMap(definition)
      .map((entity) => ({ ...recordOf(entity), essence: entity.urn }));

    yield { items: records, cursor };
  }
};

export const listColumnParameters: Lister = async function* (sourceView, after) {
  if (!sourceView.source.reads.includeColumnProperties) return;

  for await (const { items, cursor } of listDatasets(sourceView, after)) {
    const fields = items.flatMap((dataset) =>
      (shownColumns(dataset) ?? []).flatMap((column) => fieldEntity(dataset.urn, column) ?? []),
    );

    yield { items: fields.map(recordOf), cursor };
  }
};

function definition(parameter: string): EntityAspects[] {
  const properties = { [propertyName(parameter)]: { displayName: parameter } };

  return definitionsOf({ namespace: NAMESPACE, entityType: 'schemaField', properties });
}

function fieldEntity(dataset: string, column: Column): EntityAspects | undefined {
  if (column.properties === undefined) return undefined;

  const [field] = fieldsOfColumn(column);
  const values = new Map(
    Object.entries(column.properties).map(([parameter, value]) => [propertyName(parameter), value]),
  );
  const properties = [...values].map(([name, string]) => ({
    propertyUrn: propertyUrn(NAMESPACE, name),
    values: [{ string }],
  }));

  return (
    field &&
    ownedEntity('schemaField', fieldUrn(dataset, field.fieldPath), {
      structuredProperties: { properties },
    })
  );
}

function propertyName(parameter: string): string {
  return parameter.replace(/[^\w.]/gu, '_');
}
