const MOST_BYTES = 512;

/** The number of parts in the key of each entity type that has more than one. */
const KEY_PARTS = new Map([
  ['dataset', 3],
  ['dataFlow', 3],
  ['dataJob', 2],
  ['dataPlatformInstance', 2],
  ['schemaField', 2],
]);

/** Why DataHub would reject a URN. It gives no error itself: it skips the write and answers 200. */
export function urnProblem(urn: string): string | undefined {
  const [, type, key] = /^urn:li:([a-zA-Z]+):(.+)$/s.exec(urn) ?? [];

  if (type === undefined || key === undefined) return 'is no URN';
  if (urn !== urn.trim()) return 'ends in white space';
  if (urn.includes('\u241f')) return 'holds the character U+241F';
  if (type !== 'schemaField' && isTooLong(urn))
    return `is over ${MOST_BYTES} bytes once URL-encoded`;

  const parts = partsOf(key);
  const isNested = (part: string, index: number): boolean =>
    index === 0 && parts.length > 1 && part.startsWith('urn:li:');

  if (parts.length !== (KEY_PARTS.get(type) ?? parts.length) || parts.includes(''))
    return 'has a part too many, or an empty one';

  return parts
    .map((part, index) => {
      if (isNested(part, index)) return urnProblem(part);

      return /[(),]/.test(part) ? 'holds a bare comma or parenthesis' : undefined;
    })
    .find(Boolean);
}

function isTooLong(urn: string): boolean {
  return String(new URLSearchParams({ '': urn })).length - '='.length > MOST_BYTES;
}

/** Splits a tuple key. Only its first part can be a nested tuple. */
function partsOf(key: string): string[] {
  const [, first, rest] = /^\((urn:li:\w+:\(.*\)|[^,]*),(.*)\)$/s.exec(key) ?? [];

  return first === undefined || rest === undefined ? [key] : [first, ...rest.split(',')];
}
