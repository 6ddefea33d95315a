/** A parsed column type. Text that cannot be parsed is treated as a scalar. */
export type DataType =
  | { kind: 'scalar'; text: string }
  | { kind: 'array'; element: DataType }
  | { kind: 'map'; key: DataType; value: DataType }
  | { kind: 'struct'; fields: StructField[] };

export interface StructField {
  name: string;
  type: DataType;
}

/** Far deeper than any real schema, but not so deep that the call stack overflows. */
export const DEEPEST_NESTING = 100;

const QUOTED = /(`(?:[^`]|``)*`|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")/s;
const FIELD_SUFFIX = /( not null)?( comment ?['"].*)?$/is;

/** Normalises spacing, so that `array < int >` and `array<int>` are equal. */
export function tidyTypeText(text: string): string {
  if (!/\s/.test(text)) return text;

  const tidy = (piece: string): string =>
    piece
      .replace(/\s+/g, ' ')
      .replace(/ (?=[<>(),:])/g, '')
      .replace(/(?<=[<(,:]) /g, '');

  return text
    .trim()
    .split(QUOTED)
    .map((piece, index) => (index % 2 === 0 ? tidy(piece) : piece))
    .join('');
}

export function parseDataType(text: string): DataType {
  return parse(tidyTypeText(text), 0);
}

export function formatDataType(type: DataType): string {
  switch (type.kind) {
    case 'scalar':
      return type.text;
    case 'array':
      return `array<${formatDataType(type.element)}>`;
    case 'map':
      return `map<${formatDataType(type.key)},${formatDataType(type.value)}>`;
    case 'struct':
      return `struct<${type.fields.map(formatField).join(',')}>`;
  }
}

function formatField({ name, type }: StructField): string {
  const written = /^[\w:]+$/.test(name) ? name : `\`${name.replaceAll('`', '``')}\``;

  return `${written}:${formatDataType(type)}`;
}

function parse(text: string, depth: number): DataType {
  const scalar: DataType = { kind: 'scalar', text };
  if (text.toLowerCase() === 'struct') return { kind: 'struct', fields: [] };

  const [, container, inside = ''] = /^(array|map|struct)<(.*)>$/is.exec(text) ?? [];
  if (container === undefined || depth >= DEEPEST_NESTING) return scalar;

  const parts = inside === '' ? [] : splitOutsideBrackets(inside, ',');
  const [first = '', second = ''] = parts;

  switch (container.toLowerCase()) {
    case 'array':
      return parts.length === 1 ? { kind: 'array', element: parse(first, depth + 1) } : scalar;
    case 'map':
      return parts.length === 2
        ? { kind: 'map', key: parse(first, depth + 1), value: parse(second, depth + 1) }
        : scalar;
    default: {
      const fields = parts.map((part) => parseField(part, depth + 1));

      return fields.every((field) => field !== undefined) ? { kind: 'struct', fields } : scalar;
    }
  }
}

/** Splits at the last colon, since a name may contain a bare colon but a type cannot. */
function parseField(text: string, depth: number): StructField | undefined {
  const pieces = splitOutsideBrackets(text, ':');
  const [name, type] =
    pieces.length > 1 ? [pieces.slice(0, -1).join(':'), pieces.at(-1)] : splitAtFirstSpace(text);
  if (!name || !type) return undefined;

  return {
    name: /^`.*`$/s.test(name) ? name.slice(1, -1).replaceAll('``', '`') : name,
    type: parse(withoutFieldSuffix(type), depth),
  };
}

function splitAtFirstSpace(text: string): [string | undefined, string] {
  const [name, ...rest] = splitOutsideBrackets(text, ' ');

  return [name, rest.join(' ')];
}

/** Removes `NOT NULL` and `COMMENT '...'`, except from fields nested inside the type. */
function withoutFieldSuffix(text: string): string {
  const [head = '', ...words] = splitOutsideBrackets(text, ' ');
  const tail = words.map((word) => ` ${word}`).join('');

  return head + tail.replace(FIELD_SUFFIX, '');
}

export function splitOutsideBrackets(text: string, separator: string): string[] {
  const parts = [''];
  let depth = 0;

  for (const [index, piece] of text.split(QUOTED).entries()) {
    const isQuoted = index % 2 === 1;

    for (const token of isQuoted ? [piece] : piece) {
      if (token === '<' || token === '(') depth += 1;
      if (token === '>' || token === ')') depth -= 1;

      if (token === separator && depth === 0) parts.push('');
      else parts[parts.length - 1] += token;
    }
  }

  return parts;
}
