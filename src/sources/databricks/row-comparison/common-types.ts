const INTEGER_DIGITS = new Map([
  ['tinyint', 3],
  ['byte', 3],
  ['smallint', 5],
  ['short', 5],
  ['int', 10],
  ['integer', 10],
  ['bigint', 19],
  ['long', 19],
]);

const WIDEST_DECIMAL = 38;

/** A double tells apart any two decimals of up to this many digits. */
const DIGITS_OF_A_DOUBLE = 15;

const FLOATING = /^(float|double)$/;
const TEXT = /^(string|(var)?char\(\d+\))( collate [\w.]+)?$/;
const TIMESTAMP = /^timestamp(_ntz)?$/;
const HASHED_AS_IT_IS = /^(boolean|binary|date|timestamp(_ntz)?|interval( [a-z]+)*|void)$/;

interface Digits {
  whole: number;
  scale: number;
}

/**
 * A type to which both of two scalar types can be cast without an error, and without making two
 * different values equal. Undefined if there is none.
 */
export function commonType(first: string, second: string): string | undefined {
  const [a, b] = [first.toLowerCase(), second.toLowerCase()];
  if (a === b && HASHED_AS_IT_IS.test(a)) return a;

  return commonNumber(a, b) ?? widerOf(a, b) ?? widerOf(b, a);
}

function commonNumber(a: string, b: string): string | undefined {
  if (INTEGER_DIGITS.has(a) && INTEGER_DIGITS.has(b)) return 'bigint';

  const [first, second] = [digitsOf(a), digitsOf(b)];
  if (!first || !second) return fitsDouble(a) && fitsDouble(b) ? 'double' : undefined;

  const scale = Math.max(first.scale, second.scale);
  const precision = Math.max(first.whole, second.whole) + scale;

  return precision <= WIDEST_DECIMAL ? `decimal(${precision},${scale})` : undefined;
}

/** Text is never parsed, since `01` and `1` would be one number. An instant's text depends on the time zone. */
function widerOf(wide: string, narrow: string): string | undefined {
  if (TIMESTAMP.test(wide) && narrow === 'date') return wide;

  const hasOneText =
    TEXT.test(narrow) ||
    FLOATING.test(narrow) ||
    digitsOf(narrow) !== undefined ||
    ['boolean', 'date'].includes(narrow);

  return TEXT.test(wide) && hasOneText ? 'string' : undefined;
}

function fitsDouble(type: string): boolean {
  const digits = digitsOf(type);

  return digits ? digits.whole + digits.scale <= DIGITS_OF_A_DOUBLE : FLOATING.test(type);
}

function digitsOf(type: string): Digits | undefined {
  const whole = INTEGER_DIGITS.get(type);
  if (whole !== undefined) return { whole, scale: 0 };

  const [, precision, scale] = /^decimal\((\d+),(\d+)\)$/.exec(type) ?? [];

  return precision === undefined
    ? undefined
    : { whole: Number(precision) - Number(scale), scale: Number(scale) };
}
