// DataHub's declarative transformers, by name. Each schema reads a `config` and gives a transformer.

import { z } from 'zod';
import { flag, inAnyCase, section, text } from '../../../config/fields.js';
import { listOf, MERGE_KEYS, rulesOf, urnOf, type Values } from './keys.js';
import {
  addProperties,
  addToFields,
  addToList,
  DOMAINS,
  type ListAspect,
  ownersOfType,
  TAGS,
  TERMS,
} from './rewrites.js';
import type { Transformer } from './transformer.js';

type Definition = z.ZodType<Transformer>;

interface MergeSettings {
  replace_existing: boolean;
  semantics: string;
  is_container?: boolean;
}

const DATASETS = ['dataset'];
const OWNABLE = ['dataset', 'dataJob', 'dataFlow'];
const EVERY_TYPE = [...OWNABLE, 'container'];

const OWNERSHIP_TYPES = [
  ...['TECHNICAL_OWNER', 'BUSINESS_OWNER', 'DATA_STEWARD', 'NONE', 'DATAOWNER', 'CUSTOM'],
  ...['DEVELOPER', 'DELEGATE', 'PRODUCER', 'CONSUMER', 'STAKEHOLDER'],
];

const [tag, term, owner] = [urnOf('tag'), urnOf('glossaryTerm'), urnOf('corpuser', 'corpGroup')];

const TYPE_KEYS = {
  ...MERGE_KEYS,
  entity_types: z.array(z.enum([...EVERY_TYPE, 'chart', 'dashboard'])).default(EVERY_TYPE),
};

const OWNER_KEYS = {
  ...TYPE_KEYS,
  default_actor: text.optional(),
  ownership_type: z
    .union([urnOf('ownershipType'), inAnyCase(OWNERSHIP_TYPES)], {
      error: `must be the URN of an ownership type, or one of: ${OWNERSHIP_TYPES.join(', ')}.`,
    })
    .default('DATAOWNER'),
};

const is_container = flag.default(false);

/** The names with `dataset_` accept `entity_types`, and ignore it. */
function ownershipAndDomains(infix: '' | 'dataset_'): Record<string, Definition> {
  const typesOf = ({ entity_types }: { entity_types: string[] }, fixed: string[]): string[] =>
    infix === '' ? entity_types : fixed;

  return {
    [`simple_add_${infix}ownership`]: section({
      ...OWNER_KEYS,
      owner_urns: listOf(owner),
    }).transform((keys) =>
      adding(ownersOfType(keys.ownership_type), keys.owner_urns, keys, typesOf(keys, OWNABLE)),
    ),
    [`pattern_add_${infix}ownership`]: section({
      ...OWNER_KEYS,
      owner_pattern: rulesOf(owner),
      is_container,
    }).transform((keys) =>
      adding(ownersOfType(keys.ownership_type), keys.owner_pattern, keys, typesOf(keys, OWNABLE)),
    ),
    // A domain that a person has chosen is never replaced, so `on_conflict` changes nothing.
    [`simple_add_${infix}domain`]: section({
      ...TYPE_KEYS,
      domains: listOf(text),
      on_conflict: inAnyCase(['DO_UPDATE', 'DO_NOTHING']).optional(),
    }).transform((keys) => addingDomains(keys.domains, keys, typesOf(keys, DATASETS))),
    [`pattern_add_${infix}domain`]: section({
      ...TYPE_KEYS,
      domain_pattern: rulesOf(text),
      is_container,
    }).transform((keys) => addingDomains(keys.domain_pattern, keys, typesOf(keys, DATASETS))),
  };
}

export const DEFINITIONS = new Map<string, Definition>(
  Object.entries({
    ...ownershipAndDomains('dataset_'),
    ...ownershipAndDomains(''),

    simple_add_dataset_tags: section({ ...MERGE_KEYS, tag_urns: listOf(tag) }).transform((keys) =>
      adding(TAGS, keys.tag_urns, keys),
    ),
    pattern_add_dataset_tags: section({ ...MERGE_KEYS, tag_pattern: rulesOf(tag) }).transform(
      (keys) => adding(TAGS, keys.tag_pattern, keys),
    ),
    simple_add_dataset_terms: section({ ...MERGE_KEYS, term_urns: listOf(term) }).transform(
      (keys) => adding(TERMS, keys.term_urns, keys),
    ),
    pattern_add_dataset_terms: section({ ...MERGE_KEYS, term_pattern: rulesOf(term) }).transform(
      (keys) => adding(TERMS, keys.term_pattern, keys),
    ),
    pattern_add_dataset_schema_tags: section({
      ...MERGE_KEYS,
      tag_pattern: rulesOf(tag),
    }).transform((keys) =>
      onDatasets('schemaMetadata', addToFields(TAGS, keys.tag_pattern, keys.replace_existing)),
    ),
    pattern_add_dataset_schema_terms: section({
      ...MERGE_KEYS,
      term_pattern: rulesOf(term),
    }).transform((keys) =>
      onDatasets('schemaMetadata', addToFields(TERMS, keys.term_pattern, keys.replace_existing)),
    ),
    simple_add_dataset_properties: section({
      ...MERGE_KEYS,
      properties: z.record(text, z.string()),
    }).transform((keys) => ({
      ...onDatasets('datasetProperties', addProperties(keys.properties, keys.replace_existing)),
      isPatch: keys.semantics === 'PATCH',
    })),
    simple_remove_dataset_ownership: section({}).transform(() => ({
      ...onDatasets('ownership', (incoming) => incoming && { ...incoming, owners: [] }),
      entityTypes: OWNABLE,
    })),
    mark_dataset_status: section({ removed: flag }).transform(({ removed }) =>
      onDatasets('status', () => ({ removed })),
    ),
  }),
);

function onDatasets(aspect: string, rewrite: Transformer['rewrite']): Transformer {
  return { aspect, entityTypes: DATASETS, isPatch: false, rewrite };
}

function adding(
  kind: ListAspect,
  values: Values,
  keys: MergeSettings,
  entityTypes = DATASETS,
): Transformer {
  return {
    aspect: kind.name,
    entityTypes,
    isPatch: keys.semantics === 'PATCH',
    rewrite: addToList(kind, values, keys.replace_existing),
    givenTo: keys.is_container ? (urn) => values.of(urn).join(' ') : undefined,
  };
}

/** DataHub has no known patch for domains. */
function addingDomains(values: Values, keys: MergeSettings, entityTypes: string[]): Transformer {
  return {
    ...adding(DOMAINS, values, keys, entityTypes),
    isPatch: false,
    domainIds: values.all.filter((domain) => !domain.startsWith('urn:')),
  };
}
