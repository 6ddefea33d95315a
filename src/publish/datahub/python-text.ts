import { isoTime } from '../../model/time.js';

// DataHub's connectors show some values as Python prints them, and people search by that text.

const ESCAPES = new Map([
  ['\\', '\\\\'],
  ['\n', '\\n'],
  ['\r', '\\r'],
  ['\t', '\\t'],
]);

const UNPRINTABLE = /\\|(?! )[\p{C}\p{Z}]/gu;

/** Python's `str`. A `Map` is a dictionary whose order is kept whatever its keys look like. */
export function pythonText(value: unknown): string {
  return typeof value === 'string' ? value : literal(value);
}

/** Such as `2021-06-10 16:51:25.690000+00:00`. */
export function pythonTime(time: number): string {
  return `${zonelessTime(time)}+00:00`;
}

/** In microseconds, and with no fraction on a whole second. */
export function zonelessTime(time: number): string {
  return isoTime(time).replace('T', ' ').replace('.000Z', '').replace('Z', '000');
}

/** Such as `June 09, 2021 at 14:14:19`. */
export function spelledTime(time: number): string {
  const date = new Date(time);
  const [, day, , year, clock] = date.toUTCString().split(' ');

  return `${date.toLocaleString('en', { month: 'long', timeZone: 'UTC' })} ${day}, ${year} at ${clock}`;
}

function literal(value: unknown): string {
  if (typeof value === 'string') return quoted(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value === null || value === undefined) return 'None';
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object') return String(value);

  const entries = value instanceof Map ? [...value] : Object.entries(value);

  return `{${entries.map(([key, item]) => `${literal(key)}: ${literal(item)}`).join(', ')}}`;
}

function quoted(text: string): string {
  const body = text.replace(UNPRINTABLE, (found) => ESCAPES.get(found) ?? numbered(found));

  return text.includes("'") && !text.includes('"')
    ? `"${body}"`
    : `'${body.replaceAll("'", "\\'")}'`;
}

function numbered(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  if (hex.length <= 2) return `\\x${hex.padStart(2, '0')}`;

  return hex.length <= 4 ? `\\u${hex.padStart(4, '0')}` : `\\U${hex.padStart(8, '0')}`;
}
