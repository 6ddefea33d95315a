import { uniqBy } from 'es-toolkit/array';
import {
  type DataType,
  formatDataType,
  parseDataType,
  tidyTypeText,
} from '../../model/data-types.js';
import type { Column } from '../../model/inventory.js';
import { entityName, named } from './fqn.js';
import type { Label } from './labels.js';

export interface ColumnBody {
  name: string;
  displayName?: string;
  dataType: string;
  dataTypeDisplay?: string;
  arrayDataType?: string;
  dataLength?: number;
  precision?: number;
  scale?: number;
  children?: ColumnBody[];
  constraint?: 'NOT_NULL';
  ordinalPosition?: number;
  description?: string;
  tags?: Label[];
}

export type ColumnFinder = (written: string) => string | undefined;

type TypeFields = Omit<ColumnBody, 'name'>;

/** Each of OpenMetadata's types, with its names in Spark, Hive and Trino. */
const SCALARS = {
  TINYINT: ['tinyint', 'byte'],
  SMALLINT: ['smallint', 'short'],
  INT: ['int', 'integer'],
  BIGINT: ['bigint', 'long'],
  FLOAT: ['float', 'real'],
  DOUBLE: ['double'],
  DECIMAL: ['decimal', 'dec', 'numeric'],
  BOOLEAN: ['boolean'],
  STRING: ['string'],
  CHAR: ['char'],
  VARCHAR: ['varchar'],
  BINARY: ['binary'],
  VARBINARY: ['varbinary'],
  DATE: ['date'],
  TIME: ['time'],
  TIMESTAMP: ['timestamp', 'timestamp_ntz', 'timestamp_ltz'],
  INTERVAL: ['interval'],
  NULL: ['void', 'null'],
  VARIANT: ['variant'],
  JSON: ['json'],
  UUID: ['uuid'],
  GEOGRAPHY: ['geography'],
  GEOMETRY: ['geometry'],
  UNION: ['uniontype'],
  MAP: ['map'],
};

const DATA_TYPES = new Map(
  Object.entries(SCALARS).flatMap(([dataType, words]) => words.map((word) => [word, dataType])),
);

const NEED_A_LENGTH = ['CHAR', 'VARCHAR', 'BINARY', 'VARBINARY'];

export function toColumns(
  columns: Column[],
  labelsOf: (column: string) => Label[] | undefined = () => undefined,
): ColumnBody[] {
  return withoutRepeats(
    columns.map(({ name, type, nullable, comment }, index) => ({
      ...named(name),
      ...(type ? typeFields(parseDataType(type), tidyTypeText(type)) : { dataType: 'UNKNOWN' }),
      constraint: nullable ? undefined : 'NOT_NULL',
      ordinalPosition: index + 1,
      description: comment || undefined,
      tags: labelsOf(name),
    })),
  );
}

/** Older servers reject a bare `struct` or `array` type, which some foreign tables have. */
export function withBrackets(columns: ColumnBody[]): ColumnBody[] {
  return columns.map((column) => ({
    ...column,
    dataTypeDisplay: column.dataTypeDisplay?.replace(/^(struct|array)$/i, '$1<>'),
    children: column.children && withBrackets(column.children),
  }));
}

/** Returns a function that finds a column among `names`: exactly if it can, else ignoring case. */
export function columnFinder(names: string[]): ColumnFinder {
  const exact = new Set(names);
  const folded = new Map(names.toReversed().map((name) => [name.toLowerCase(), name]));

  return (written) => {
    const forms = [written, entityName(written)];

    return (
      forms.find((form) => exact.has(form)) ??
      forms.map((form) => folded.get(form.toLowerCase())).find((name) => name !== undefined)
    );
  };
}

function typeFields(type: DataType, dataTypeDisplay = formatDataType(type)): TypeFields {
  switch (type.kind) {
    case 'scalar':
      return { ...scalarFields(type.text), dataTypeDisplay };
    case 'map':
      return { dataType: 'MAP', dataTypeDisplay };
    case 'array': {
      const { dataType: arrayDataType, children } = typeFields(type.element);

      return { dataType: 'ARRAY', arrayDataType, dataTypeDisplay, children };
    }
    case 'struct': {
      const fields = type.fields.map((field) => ({
        ...named(field.name),
        ...typeFields(field.type),
      }));

      return { dataType: 'STRUCT', dataTypeDisplay, children: withoutRepeats(fields) };
    }
  }
}

function scalarFields(text: string): TypeFields {
  const [, word = '', first, second] = /^(\w+)(?:\((\d{1,9})(?:,(\d{1,9}))?\))?/.exec(text) ?? [];
  const dataType = DATA_TYPES.get(word.toLowerCase()) ?? 'UNKNOWN';

  if (/^array(<|$)/i.test(text)) return { dataType: 'ARRAY', arrayDataType: 'UNKNOWN' };
  if (NEED_A_LENGTH.includes(dataType)) return { dataType, dataLength: Number(first ?? 1) };
  if (dataType !== 'DECIMAL' || first === undefined) return { dataType };

  const [precision, scale] = [Number(first), Number(second ?? 0)];

  return scale > precision ? { dataType } : { dataType, precision, scale };
}

/** The server rejects the whole table if a column's name is repeated. */
function withoutRepeats(columns: ColumnBody[]): ColumnBody[] {
  return uniqBy(columns, ({ name }) => name);
}
