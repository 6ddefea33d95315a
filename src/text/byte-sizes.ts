const PREFIXES = 'KMGTP';

export const BYTE_SIZE_HELP = 'Give a size with its unit, such as 500GiB or 2TB.';

/** `parseBytes('1.5 KiB')` is 1536. A bare number is refused, since its unit would be a guess. */
export function parseBytes(text: string): number | undefined {
  const [, amount, prefix, binary] =
    /^(\d{1,16}(?:\.\d+)?) ?(?:([KMGTP])(I)?)?B$/.exec(text.trim().toUpperCase()) ?? [];
  if (amount === undefined) return undefined;

  const power = prefix === undefined ? 0 : PREFIXES.indexOf(prefix) + 1;

  return Math.floor(Number(amount) * (binary ? 1024 : 1000) ** power);
}
