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

/** In a pipeline, `LIVE.t` is the pipeline's own table or view `t`. */
export function withoutLiveSchema(reference: TableReference): TableReference {
  const isLive =
    'parts' in reference && reference.parts.length === 2 && reference.parts[0] === 'live';

  return isLive ? { parts: reference.parts.slice(1) } : reference;
}

/** A new name that leaves out its catalog or schema keeps the old one's. */
export function renamedTo(old: TableReference, renamed: TableReference): TableReference {
  if ('path' in old || 'path' in renamed) return renamed;

  return { parts: [...old.parts.slice(0, -renamed.parts.length), ...renamed.parts] };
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
