import type { SqlDialect } from '../sql/lineage.js';
import { maskInSql } from './in-sql.js';
import { maskInText } from './in-text.js';
import { maskInYaml } from './in-yaml.js';
import { couldBeSecret, isSecretName, MASK } from './secret-names.js';

type Fields = Record<string, unknown>;

/** The model's fields that hold SQL. A struct's type counts, since it can contain comments. */
const SQL_FIELDS = ['sql', 'definition', 'expression', 'type'];

/** The model's fields that hold a source's settings, where a key can show that its value is secret. */
const SETTINGS_FIELDS = ['properties', 'storage', 'arguments', 'options', 'connectionOptions'];

/** The values of a tag or of a column's profile. They are secret if the record's `name` is. */
const VALUE_FIELDS = ['value', 'min', 'max', 'median'];

/**
 * Masks the credentials in every string of a value, whatever the config says. New fields of the
 * model are covered without being listed here. A value with no credential is returned as it is.
 */
export function maskCredentials<Value>(value: Value): Value {
  if (typeof value === 'string') return maskInText(value) as Value;

  return mapFields(value, maskField);
}

function maskField(value: unknown, field: string, record: Fields): unknown {
  // Names are never masked, because records refer to each other by name.
  if (field === 'name') return value;
  if (SETTINGS_FIELDS.includes(field)) return mapFields(value, maskSetting);
  if (typeof value !== 'string') return maskCredentials(value);

  if (SQL_FIELDS.includes(field)) return maskInSql(value, record.dialect as SqlDialect | undefined);
  if (VALUE_FIELDS.includes(field)) return maskSetting(value, String(record.name));

  return field === 'yaml' ? maskInYaml(value) : maskInText(value);
}

function maskSetting(value: unknown, name: string): unknown {
  if (typeof value !== 'string') return mapFields(value, maskSetting);

  return isSecretName(name) && couldBeSecret(value) ? MASK : maskInText(value);
}

/** Copies an object or an array only if one of its fields changes. */
function mapFields<Value>(
  value: Value,
  map: (value: unknown, field: string, record: Fields) => unknown,
): Value {
  if (typeof value !== 'object' || value === null) return value;

  const record = value as Fields;
  let copy: Fields | undefined;

  for (const field of Object.keys(record)) {
    const mapped = map(record[field], field, record);
    if (mapped === record[field]) continue;

    copy ??= Object.assign(Array.isArray(value) ? [] : {}, record);
    copy[field] = mapped;
  }

  return (copy ?? value) as Value;
}
