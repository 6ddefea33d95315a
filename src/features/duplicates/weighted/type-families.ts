import { type DataType, parseDataType } from '../../../model/data-types.js';
import { compareText } from '../../../text/phrases.js';

/** A type that can hold any other. */
const ANY = 'any';

const FAMILIES: [string, RegExp][] = [
  [
    'number',
    /^((tiny|small|big)?int(eger|\d)?|long|short|byte|float\d*|double|real|dec(imal)?|num(eric|ber))\b/,
  ],
  ['text', /^(string|n?(var)?char(acter|2)?|text|uuid)\b/],
  ['time', /^(date(time)?|timestamp\w*)\b/],
  ['boolean', /^bool(ean)?\b/],
  ['binary', /^((var)?binary|bytes|bytea)\b/],
  [ANY, /^(variant|json|jsonb|super|void|)$/],
];

/** Reduces a type to its family, ignoring parameters. A nested type is reduced field by field. */
export function familyOf(type: string | null): string {
  return describe(parseDataType((type ?? '').toLowerCase()));
}

export function areCompatible(familyA: string, familyB: string): boolean {
  return familyA === familyB || familyA === ANY || familyB === ANY;
}

function describe(type: DataType): string {
  switch (type.kind) {
    case 'scalar':
      return FAMILIES.find(([, pattern]) => pattern.test(type.text))?.[0] ?? type.text;
    case 'array':
      return `array<${describe(type.element)}>`;
    case 'map':
      return `map<${describe(type.key)},${describe(type.value)}>`;
    case 'struct': {
      const fields = type.fields.map((field) => `${field.name}:${describe(field.type)}`);

      return `struct<${fields.sort(compareText).join(',')}>`;
    }
  }
}
