import { quotePart, splitName } from '../model/names.js';
import { PATH_PREFIX, type SqlRequest, type WrittenName } from './lineage.js';

export type TableReference = { parts: string[] } | { path: string };

const FILE_FORMAT = /^(delta|parquet|json|csv|orc|text|avro|xml|binaryfile)$/i;

/** ``delta.`s3://lake/t` `` is a location, whereas `delta.orders` is a table in a schema. */
export function toReference(parts: string[]): TableReference {
  const [format = '', location = '', third] = parts;

  if (third === undefined && FILE_FORMAT.test(format) && /[/.:]/.test(location))
    return { path: location };

  return { parts: parts.map((part) => part.toLowerCase()) };
}

export function writtenName(
  reference: TableReference,
  { catalog, schema }: SqlRequest['defaults'] = {},
): WrittenName {
  if ('path' in reference) return PATH_PREFIX + reference.path;

  const { parts } = reference;
  const withSchema = parts.length === 1 && schema ? [schema, ...parts] : parts;
  const whole = withSchema.length === 2 && catalog ? [catalog, ...withSchema] : withSchema;

  return whole.map(quotePart).join('.').toLowerCase();
}

export function parseWrittenName(name: WrittenName): TableReference {
  return name.startsWith(PATH_PREFIX)
    ? { path: name.slice(PATH_PREFIX.length) }
    : { parts: splitName(name) ?? [name] };
}
