import { groupBy } from '../../../model/collections.js';
import type { Column, ForeignKey } from '../../../model/inventory.js';
import { isHiveCatalog } from '../../../model/names.js';
import { defined, globalTags, schemaMetadata } from '../aspects.js';
import type { Aspect } from '../entity.js';
import { field, fieldType, hiveFields, type SchemaField, withoutRepeats } from '../field-paths.js';
import { dottedName, type Namer, type Rules } from '../naming.js';
import { fieldUrn } from '../urns.js';
import type { DatasetDetails } from './facts.js';
import { fieldTag } from './tags.js';

const NESTED = /^\s*(struct|array)\s*</i;

/** By the first word of a type. */
const KINDS = new Map(
  Object.entries({
    Boolean: 'boolean',
    Number:
      'tinyint byte smallint short int integer bigint long float real double decimal dec numeric',
    String: 'string char varchar',
    Date: 'date',
    Time: 'timestamp timestamp_ntz timestamp_ltz interval',
    Bytes: 'binary',
    Map: 'map',
    Array: 'array',
    Record: 'struct',
  }).flatMap(([kind, words]) => words.split(' ').map((word) => [word, kind])),
);

export function schemaOf(urn: string, facts: DatasetDetails, rules: Rules): Aspect {
  const { table, keys, namer, metricView } = facts;

  // Hive does not say which columns can be null, and DataHub then shows them as not nullable.
  const isHive = isHiveCatalog(table.name.catalog);

  const inKey = new Set(keys?.primaryKey?.columns.map((name) => name.toLowerCase()));
  const tags = groupBy(facts.columnTags, ({ column }) => column.toLowerCase());
  const roles = new Map(metricView?.fields.map((role) => [role.name.toLowerCase(), role]));

  const fields = (table.columns ?? []).flatMap((column) => {
    const key = column.name.toLowerCase();
    const role = roles.get(key);
    const [own, ...nested] = fieldsOf({ ...column, nullable: column.nullable && !isHive });
    const roleTags = (role?.tags ?? []).map((name) => ({ name, value: null }));

    const marks = defined<unknown>({
      description: role?.description ?? column.comment,
      isPartOfKey: inKey.has(key),
      isPartitioningKey: column.partitionIndex === undefined ? undefined : true,
      globalTags: globalTags([...(tags.get(key) ?? []), ...roleTags].map(fieldTag)),
    });

    return own ? [{ ...own, ...marks }, ...nested] : [];
  });

  const foreignKeys = keys?.foreignKeys.flatMap((key) => toForeignKey(urn, key, namer)) ?? [];

  return schemaMetadata(dottedName(table.name, rules), rules.platform, {
    fields: withoutRepeats(fields),
    primaryKeys: keys?.primaryKey?.columns,
    foreignKeys: foreignKeys.length > 0 ? foreignKeys : undefined,
  });
}

/** Only structs and arrays have v2 paths, and those are made from the type in lower case. */
function fieldsOf({ name, type, nullable }: Column): SchemaField[] {
  const text = type ?? '';
  if (NESTED.test(text)) return hiveFields({ name, type: text.toLowerCase(), isNullable: false });

  const kind = KINDS.get(/\w+/.exec(text)?.[0].toLowerCase() ?? '') ?? 'Null';

  return [field(name, fieldType(kind), text, nullable)];
}

function toForeignKey(urn: string, { name, columns, parent }: ForeignKey, namer: Namer): Aspect[] {
  if (parent === null) return [];

  const foreignDataset = namer.table(parent.table);
  const foreignFields = parent.columns.map((column) => fieldUrn(foreignDataset, column));
  const sourceFields = columns.map((column) => fieldUrn(urn, column));

  return [{ name, foreignFields, sourceFields, foreignDataset }];
}
