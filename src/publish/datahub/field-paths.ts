import { uniqBy } from 'es-toolkit/array';
import { type HiveType, parseHiveType } from './hive-types.js';
import { asciiJson } from './urns.js';

/** A member of `schemaMetadata.fields`. */
export interface SchemaField {
  fieldPath: string;
  nullable: boolean;
  type: FieldType;
  nativeDataType: string;
  recursive: false;
  isPartOfKey: boolean;
  description?: string;
  globalTags?: Record<string, unknown>;
  isPartitioningKey?: boolean;
  jsonProps?: string;
}

export interface FieldType {
  type: Record<string, Record<string, unknown>>;
}

export interface HiveColumn {
  name: string;
  /** Such as `array<struct<a:int>>`. Only lower-case type names are known. */
  type: string;
  description?: string | null | undefined;
  /** Applies to arrays, maps and structs. A scalar is always nullable. */
  isNullable: boolean;
}

/** What a Hive scalar is in Avro, which is where the tokens of a path come from. */
interface Scalar {
  avro: string;
  kind: string;
  logical?: { logicalType: string; precision?: number; scale?: number };
}

const VERSION = '[version=2.0]';

const STRING: Scalar = { avro: 'string', kind: 'String' };
const INT: Scalar = { avro: 'int', kind: 'Number' };
const LONG: Scalar = { avro: 'long', kind: 'Number' };
const UNKNOWN: Scalar = { avro: 'null', kind: 'Null' };

const SCALARS = new Map<string, Scalar>([
  ['string', STRING],
  ['binary', STRING],
  ['tinyint', INT],
  ['smallint', INT],
  ['int', INT],
  ['integer', INT],
  ['bigint', LONG],
  ['long', LONG],
  ['float', { avro: 'float', kind: 'Number' }],
  ['double', { avro: 'double', kind: 'Number' }],
  ['boolean', { avro: 'boolean', kind: 'Boolean' }],
  ['date', { avro: 'int', kind: 'Date', logical: { logicalType: 'date' } }],
  ['timestamp', { avro: 'int', kind: 'Time', logical: { logicalType: 'timestamp-millis' } }],
]);

/** A cache by type, since a lake has millions of scalar columns but only a few dozen types. */
const scalarFields = new Map<string, { prefix: string; like: SchemaField }>();
const MOST_REMEMBERED = 1000;

/** The fields of one column with v2 paths: its own first, then those inside it, depth first. */
export function hiveFields({ name, type, description, isNullable }: HiveColumn): SchemaField[] {
  const known = scalarFields.get(type);

  const fields = known
    ? [{ ...known.like, fieldPath: known.prefix + name }]
    : parseFields(name, type, isNullable);

  if (description && fields[0]) fields[0].description = description;

  return fields;
}

function parseFields(name: string, text: string, isNullable: boolean): SchemaField[] {
  const type = parseHiveType(text);
  if (type === undefined) return [field(name, fieldType('Null'), text, false)];

  if (type.kind !== 'scalar') {
    return withoutRepeats(fieldsOf(`${VERSION}.[type=struct]`, name, type, isNullable));
  }

  const prefix = `${VERSION}.${unwrap(type).tokens}.`;
  const like = describe(prefix, type, true);

  if (scalarFields.size < MOST_REMEMBERED) scalarFields.set(text, { prefix, like });

  return [{ ...like, fieldPath: prefix + name }];
}

/** `kind` is `Number`, `String`, `Null` and so on. */
export function fieldType(kind: string, details: Record<string, unknown> = {}): FieldType {
  return { type: { [`com.linkedin.schema.${kind}Type`]: details } };
}

/** DataHub refuses a schema that has a path twice. The first wins. */
export function withoutRepeats(fields: SchemaField[]): SchemaField[] {
  return uniqBy(fields, ({ fieldPath }) => fieldPath);
}

/** The dotted v1 name of a field, which is what lineage uses. */
export function plainPath(fieldPath: string): string {
  return fieldPath.startsWith(VERSION)
    ? fieldPath.replace(/\[(version|type)=[^\]]*\]\./g, '')
    : fieldPath;
}

function fieldsOf(parent: string, name: string, type: HiveType, nullable: boolean): SchemaField[] {
  const { tokens, core } = unwrap(type);
  const prefix = `${parent}.${tokens}`;
  const own = describe(`${prefix}.${name}`, type, nullable);

  if (core.kind !== 'union') return [own, ...childrenOf(own.fieldPath, core, nullable)];

  const structs = core.members.filter(({ kind }) => kind === 'struct');

  return [
    own,
    ...core.members.flatMap((member) => {
      const inner = unwrap(member);
      const token = member.kind === 'struct' ? `[type=struct${structs.indexOf(member)}]` : null;
      const path = `${prefix}.${token ?? inner.tokens}.${name}`;

      return [
        field(path, fieldType('Union'), member.text, true),
        ...childrenOf(path, inner.core, nullable),
      ];
    }),
  ];
}

function childrenOf(path: string, type: HiveType, nullable: boolean): SchemaField[] {
  return type.kind === 'struct'
    ? type.fields.flatMap((child) => fieldsOf(path, child.name, child.type, nullable))
    : [];
}

/** Arrays and maps add a token to the path, but no field, so they lead to what they hold. */
function unwrap(type: HiveType): { tokens: string; core: HiveType } {
  if (type.kind !== 'array' && type.kind !== 'map') {
    const token = type.kind === 'scalar' ? scalarOf(type.text).avro : type.kind;

    return { tokens: `[type=${token}]`, core: type };
  }

  const { tokens, core } = unwrap(type.kind === 'array' ? type.element : type.value);

  return { tokens: `[type=${type.kind}].${tokens}`, core };
}

function describe(path: string, type: HiveType, nullable: boolean): SchemaField {
  switch (type.kind) {
    case 'scalar': {
      const { kind, logical } = scalarOf(type.text);
      const scalar = field(path, fieldType(kind), type.text, true);

      return logical ? { ...scalar, jsonProps: spacedJson(logical) } : scalar;
    }
    case 'array': {
      const array = fieldType('Array', { nestedType: [avroName(type.element)] });

      return field(path, array, type.text, nullable);
    }
    case 'map': {
      const map = fieldType('Map', { keyType: 'string', valueType: avroName(type.value) });

      return { ...field(path, map, type.text, nullable), jsonProps: keyProps(type.key) };
    }
    case 'struct':
      return field(path, fieldType('Record'), type.text, nullable);
    case 'union':
      return field(path, fieldType('Union'), 'union', true);
  }
}

export function field(
  fieldPath: string,
  type: FieldType,
  native: string,
  nullable: boolean,
): SchemaField {
  return {
    fieldPath,
    nullable,
    type,
    nativeDataType: native,
    recursive: false,
    isPartOfKey: false,
  };
}

function scalarOf(text: string): Scalar {
  const known = SCALARS.get(text);
  if (known) return known;
  if (/^(var)?char\(\s*\d+\s*\)/.test(text)) return STRING;

  const [decimal, precision, scale] = /^decimal(?:\(\s*(\d+)\s*,\s*(\d+)\s*\))?/.exec(text) ?? [];
  if (!decimal) return UNKNOWN;

  const size = precision && { precision: Number(precision), scale: Number(scale) };

  return { avro: 'bytes', kind: 'Number', logical: { logicalType: 'decimal', ...size } };
}

function avroName(type: HiveType): string {
  if (type.kind !== 'scalar') return type.kind === 'struct' ? 'record' : type.kind;

  const { avro, logical } = scalarOf(type.text);

  return logical?.logicalType ?? avro;
}

function keyProps(key: HiveType): string {
  const { avro, logical } = key.kind === 'scalar' ? scalarOf(key.text) : UNKNOWN;

  return spacedJson({
    key_type: { type: avro, ...logical, native_data_type: key.text, _nullable: true },
    key_native_data_type: key.text,
  });
}

/** With Python's space after each comma and colon. */
function spacedJson(value: unknown): string {
  if (typeof value !== 'object' || value === null) return asciiJson(value);

  const members = Object.entries(value).map(([key, item]) => `"${key}": ${spacedJson(item)}`);

  return `{${members.join(', ')}}`;
}
