import { defined, PRESENT } from './aspects.js';
import type { Aspect, EntityAspects } from './entity.js';

export interface TextProperty {
  displayName: string;
  description?: string;
  allowedValues?: readonly string[];
}

/** Properties that each hold one string, under one namespace and for one type of entity. */
export interface PropertySet<Name extends string> {
  namespace: string;
  entityType: 'container' | 'dataset' | 'schemaField';
  properties: Record<Name, TextProperty>;
}

/** The definitions, which must be sent first: DataHub refuses a value for an undefined property. */
export function definitionsOf({
  namespace,
  entityType,
  properties,
}: PropertySet<string>): EntityAspects[] {
  return Object.entries(properties).map(([name, { allowedValues, ...words }]) => ({
    urn: propertyUrn(namespace, name),
    type: 'structuredProperty',
    isOwned: false,
    aspects: {
      propertyDefinition: defined<unknown>({
        qualifiedName: `${namespace}.${name}`,
        ...words,
        valueType: 'urn:li:dataType:datahub.string',
        allowedValues: allowedValues?.map((string) => ({ value: { string } })),
        cardinality: 'SINGLE',
        entityTypes: [`urn:li:entityType:datahub.${entityType}`],
        immutable: false,
      }),
      status: PRESENT,
    },
  }));
}

/**
 * DataHub would refuse the whole entity for a value that is not allowed, so that value is left out.
 */
export function valuesOf<Name extends string>(
  { namespace, properties }: PropertySet<Name>,
  values: Record<Name, string | null>,
): Aspect {
  const given = (Object.entries(values) as [Name, string | null][]).filter(
    ([name, value]) => value && (properties[name].allowedValues?.includes(value) ?? true),
  );

  return {
    properties: given.map(([name, string]) => ({
      propertyUrn: propertyUrn(namespace, name),
      values: [{ string }],
    })),
  };
}

export function propertyUrn(namespace: string, name: string): string {
  return `urn:li:structuredProperty:${namespace}.${name}`;
}
