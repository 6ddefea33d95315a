/** Orders by code unit, so that results do not depend on the machine's locale. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;

  return a < b ? -1 : 1;
}

export function sortedUnique(values: Iterable<string>): string[] {
  return [...new Set(values)].sort(compareText);
}

export function formatCount(count: number): string {
  return Number.isInteger(count) && count < 1000 && count >= 0
    ? String(count)
    : count.toLocaleString('en-US');
}

/** `counted(1615, 'table')` is "1,615 tables". */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** `formatBytes(1536)` is "1.5 KiB". */
export function formatBytes(bytes: number): string {
  const units = ['KiB', 'MiB', 'GiB', 'TiB', 'PiB'];
  const power = units.findLastIndex((_, index) => bytes >= 1024 ** (index + 1)) + 1;

  return power === 0
    ? counted(bytes, 'byte')
    : `${(bytes / 1024 ** power).toFixed(1)} ${units[power - 1]}`;
}

/** US dollars: "$1,234", "$12.30" or "<$0.01". */
export function formatMoney(dollars: number): string {
  if (dollars === 0) return '$0';
  if (dollars < 0.01) return '<$0.01';

  return `$${dollars < 99.995 ? dollars.toFixed(2) : formatCount(Math.round(dollars))}`;
}

export function truncate(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1)}…`;
}

/** `listed(['a', 'b', 'c'])` is "a, b and c". */
export function listed(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

/** The first few items, and how many more there are. */
export function listedBriefly(
  items: readonly string[],
  most: number,
  total = items.length,
): string {
  const more = total > most ? ` and ${formatCount(total - most)} more` : '';

  return items.slice(0, most).join(', ') + more;
}
