import { DEEPEST_NESTING, splitOutsideBrackets } from '../../model/data-types.js';

/**
 * A type as DataHub's connectors read it. They are stricter than the map is: `INT` and
 * `int not null` are unknown to them. Field paths depend on that, and each node keeps its own text.
 */
export type HiveType = { text: string } & (
  | { kind: 'scalar' }
  | { kind: 'array'; element: HiveType }
  | { kind: 'map'; key: HiveType; value: HiveType }
  | { kind: 'struct'; fields: { name: string; type: HiveType }[] }
  | { kind: 'union'; members: HiveType[] }
);

/** Undefined if any part of the text is malformed. */
export function parseHiveType(written: string, depth = 0): HiveType | undefined {
  const text = written.trim();
  const [, container, inside = '', closer] =
    /^(array|map|struct|uniontype)<(.*?)(>?)$/s.exec(text) ?? [];

  if (container === undefined) return { kind: 'scalar', text };
  if (!closer || inside.trim() === '' || depth >= DEEPEST_NESTING) return undefined;

  const parts = splitOutsideBrackets(inside, ',');

  if (container === 'struct') {
    const fields = parts.map((part) => parseField(part, depth + 1));

    return isWhole(fields) ? { kind: 'struct', text, fields } : undefined;
  }

  const members = parts.map((part) => parseHiveType(part, depth + 1));
  if (!isWhole(members)) return undefined;
  if (container === 'uniontype') return { kind: 'union', text, members };

  const [first, second, third] = members;

  if (container === 'array' && first && !second) return { kind: 'array', text, element: first };
  if (container === 'map' && first && second && !third) {
    return { kind: 'map', text, key: first, value: second };
  }

  return undefined;
}

function parseField(text: string, depth: number): { name: string; type: HiveType } | undefined {
  const [name = '', typeText, surplus] = splitOutsideBrackets(text, ':');
  if (typeText === undefined || surplus !== undefined) return undefined;

  const type = parseHiveType(typeText, depth);

  return type && { name: name.trim().replace(/^`(.*)`$/s, '$1'), type };
}

function isWhole<Item>(items: (Item | undefined)[]): items is Item[] {
  return items.every((item) => item !== undefined);
}
