// What each kind of transformer does to its aspect. DataHub would repeat a value, and these do not.

import { uniq, uniqBy } from 'es-toolkit/array';
import { UNKNOWN_STAMP } from '../aspects.js';
import type { Aspect } from '../entity.js';
import { domainUrn } from '../urns.js';
import type { Values } from './keys.js';
import type { Transformer } from './transformer.js';

type Rewrite = Transformer['rewrite'];

/** An aspect that is one list. */
export interface ListAspect {
  name: string;
  list: string;
  toItem(value: string): unknown;
  keyOf(item: never): string;
  /** Its other members, where the source gives none. */
  rest?: Aspect;
}

export const TAGS: ListAspect = {
  name: 'globalTags',
  list: 'tags',
  toItem: (tag) => ({ tag }),
  keyOf: ({ tag }: { tag: string }) => tag,
};

/** With no time, an unchanged term need not be sent again. */
export const TERMS: ListAspect = {
  name: 'glossaryTerms',
  list: 'terms',
  toItem: (urn) => ({ urn }),
  keyOf: ({ urn }: { urn: string }) => urn,
  rest: { auditStamp: { time: 0, actor: 'urn:li:corpUser:restEmitter' } },
};

export const DOMAINS: ListAspect = {
  name: 'domains',
  list: 'domains',
  toItem: domainUrn,
  keyOf: (urn: string) => urn,
};

/** `type` is one of DataHub's own, or the URN of a custom one. */
export function ownersOfType(type: string): ListAspect {
  const role = type.startsWith('urn:') ? { type: 'CUSTOM', typeUrn: type } : { type };

  return {
    name: 'ownership',
    list: 'owners',
    toItem: (owner) => ({ owner, ...role }),
    keyOf: (each: Record<string, string>) => [each.owner, each.type, each.typeUrn].join(' '),
    rest: { ownerTypes: {}, lastModified: UNKNOWN_STAMP },
  };
}

/** Where DataHub would write an empty list over what people have added, this gives no aspect. */
export function addToList(kind: ListAspect, values: Values, replaces: boolean): Rewrite {
  return (incoming, subjects) => {
    const added = uniq(subjects.flatMap(values.of)).map(kind.toItem);
    if (incoming === undefined && added.length === 0) return undefined;

    return withItems(kind, incoming, [...(replaces ? [] : itemsIn(kind, incoming)), ...added]);
  };
}

/** The rules are matched against each field's path. A field that none matches is left alone. */
export function addToFields(kind: ListAspect, values: Values, replaces: boolean): Rewrite {
  const rewriteField = (field: Aspect): Aspect => {
    const added = values.of(String(field.fieldPath)).map(kind.toItem);
    const incoming = field[kind.name] as Aspect | undefined;
    const items = [...added, ...(replaces ? [] : itemsIn(kind, incoming))];

    return added.length === 0 ? field : { ...field, [kind.name]: withItems(kind, incoming, items) };
  };

  return (schema) => schema && { ...schema, fields: (schema.fields as Aspect[]).map(rewriteField) };
}

export function addProperties(properties: Record<string, string>, replaces: boolean): Rewrite {
  return (incoming) => ({
    ...incoming,
    customProperties: {
      ...(replaces ? {} : (incoming?.customProperties as object)),
      ...properties,
    },
  });
}

function itemsIn({ list }: ListAspect, aspect: Aspect | undefined): unknown[] {
  return (aspect?.[list] as unknown[] | undefined) ?? [];
}

function withItems(
  { list, keyOf, rest }: ListAspect,
  aspect: Aspect | undefined,
  items: unknown[],
): Aspect {
  return { ...rest, ...aspect, [list]: uniqBy(items as never[], keyOf) };
}
