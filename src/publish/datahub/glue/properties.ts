import { partitionOf } from '../../../model/aws.js';
import type { Properties, Table } from '../../../model/inventory.js';
import { parseGlueCatalog } from '../../../model/names.js';
import { defined } from '../aspects.js';
import type { Aspect } from '../entity.js';
import { pythonText } from '../python-text.js';

/** The store sorts members by name. These structures have another order in Glue's API model. */
const MEMBER_ORDERS = new Map([
  ['SerdeInfo', ['Name', 'SerializationLibrary', 'Parameters']],
  ['SkewedInfo', ['SkewedColumnNames', 'SkewedColumnValues', 'SkewedColumnValueLocationMaps']],
  ['SchemaId', ['SchemaArn', 'SchemaName', 'RegistryName']],
]);

export function datasetProperties(table: Table): Aspect {
  const { name, createdAt, updatedAt, ownerCatalog = name.catalog } = table;
  const at = (time: number | null): Aspect | undefined => (time === null ? undefined : { time });

  return defined<unknown>({
    customProperties: { ...table.properties, ...storageProperties(table) },
    name: name.table,
    qualifiedName: arnOf(ownerCatalog, `table/${name.schema}/${name.table}`),
    description: table.comment,
    created: at(createdAt),
    lastModified: at(updatedAt ?? createdAt),
    tags: [],
  });
}

export function arnOf(catalog: string, resource: string): string {
  const { region = '', account = '' } = parseGlueCatalog(catalog) ?? {};

  return `arn:${partitionOf(region)}:glue:${region}:${account}:${resource}`;
}

function storageProperties({ storage = {} }: Table): Properties {
  return Object.fromEntries(
    Object.entries(defined(storage)).map(([member, value]) => [
      member,
      pythonText(inModelOrder(member, value)),
    ]),
  );
}

function inModelOrder(member: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;

  const order = MEMBER_ORDERS.get(member) ?? [];

  return new Map(
    Object.entries(defined({ ...value }))
      .sort(([a], [b]) => order.indexOf(a) - order.indexOf(b))
      .map(([key, inner]) => [key, inModelOrder(key, inner)]),
  );
}
