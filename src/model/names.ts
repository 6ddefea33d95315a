/** A catalog, a schema or a table. */
export interface ObjectName {
  catalog: string;
  schema?: string;
  table?: string;
}

export type TableName = Required<ObjectName>;

export const HIVE_METASTORE = 'hive_metastore';

const NAME_PART = /`((?:[^`]|``)+)`|([^.`]+)/y;

export function backtick(part: string): string {
  return `\`${part.replaceAll('`', '``')}\``;
}

/** Spark replaces `${...}` with a variable's value, even between backticks or quotes. */
export function hasSparkVariable(sql: string): boolean {
  return sql.includes('${');
}

export function quoteTable({ catalog, schema, table }: TableName): string {
  return [catalog, schema, table].map(backtick).join('.');
}

export function quotePart(part: string): string {
  return /[.`]/.test(part) ? backtick(part) : part;
}

/** `catalog.schema.table`, with backticks around a part that would otherwise be misread. */
export function fullName({ catalog, schema, table }: ObjectName): string {
  const dotted = (part: string | undefined): string =>
    part === undefined ? '' : `.${quotePart(part)}`;

  return quotePart(catalog) + dotted(schema) + dotted(table);
}

/** The key by which an object is looked up. Names are case-insensitive. */
export function keyOf(name: ObjectName): string {
  return fullName(name).toLowerCase();
}

/** Normalises both a name and a search for it, so that case and backticks make no difference. */
export function searchable(text: string): string {
  return text.toLowerCase().replaceAll('`', '');
}

/** Splits a dotted name whose parts may be backticked. Undefined when it is malformed. */
export function splitName(text: string): string[] | undefined {
  const parts: string[] = [];
  let position = 0;

  for (;;) {
    NAME_PART.lastIndex = position;
    const match = NAME_PART.exec(text);
    if (!match) return undefined;

    parts.push(match[1]?.replaceAll('``', '`') ?? match[0]);
    position = NAME_PART.lastIndex;

    if (position === text.length) return parts;
    if (text[position] !== '.') return undefined;
    position += 1;
  }
}

export function parseTableName(text: string): TableName | undefined {
  const [catalog, schema, table, ...rest] = splitName(text) ?? [];
  if (!catalog || !schema || !table || rest.length > 0) return undefined;

  return { catalog, schema, table };
}

/** Prefixes a platform instance, which distinguishes same-named catalogs in two metastores. */
export function withInstance(catalog: string, instance: string | undefined): string {
  return instance ? `${instance}:${catalog}` : catalog;
}

export function withoutInstance(catalog: string, instance: string | undefined): string {
  if (isHiveCatalog(catalog)) return HIVE_METASTORE;

  const prefix = withInstance('', instance);

  return catalog.toLowerCase().startsWith(prefix.toLowerCase())
    ? catalog.slice(prefix.length)
    : catalog;
}

/** Whether it is a workspace's Hive metastore, with or without a prefix. */
export function isHiveCatalog(catalog: string): boolean {
  return /(^|:)hive_metastore$/i.test(catalog);
}

/** Whether a catalog's name in Databricks SQL refers to the Hive metastore. */
export function meansHive(written: string): boolean {
  return [HIVE_METASTORE, 'spark_catalog'].includes(written.toLowerCase());
}

/** One account's Glue catalog in one region. */
export interface GlueCatalog {
  region: string;
  account: string;
}

export function glueCatalogName({ region, account }: GlueCatalog): string {
  return `glue:${region}:${account}`;
}

/** Returns undefined for a Unity catalog. */
export function parseGlueCatalog(catalog: string): GlueCatalog | undefined {
  const [, region, account] = /^glue:([^:]+):(.+)$/.exec(catalog) ?? [];

  return region && account ? { region, account } : undefined;
}

/** A table in a system that lakemap does not harvest. */
export interface DatasetName {
  platform: string;
  instance?: string;
  name: string;
  env?: string;
}

export function datasetName({ platform, instance, name }: DatasetName): string {
  return `${platform}:${instance ? `${instance}.` : ''}${name}`;
}
