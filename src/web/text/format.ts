import { capitalize } from 'es-toolkit/string';

const LOCALE = 'en-GB';

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

const AGES: [Intl.RelativeTimeFormatUnit, number][] = [
  ['year', 365 * 86_400],
  ['month', 30 * 86_400],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
];

export function formatCount(count: number): string {
  return count.toLocaleString(LOCALE);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatBytes(bytes: number): string {
  const power = BYTE_UNITS.findLastIndex((_, index) => bytes >= 1024 ** index);

  return power < 1
    ? counted(bytes, 'byte')
    : `${(bytes / 1024 ** power).toFixed(1)} ${BYTE_UNITS[power]}`;
}

export function formatMoney(dollars: number): string {
  if (dollars === 0) return '$0';
  if (dollars < 0.01) return '<$0.01';

  return `$${dollars < 99.995 ? dollars.toFixed(2) : formatCount(Math.round(dollars))}`;
}

export function formatPercent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function formatPoints(points: number): string {
  return points.toFixed(1).replace('-', '−');
}

export function formatTime(time: string): string {
  return new Date(time).toLocaleString(LOCALE, { dateStyle: 'medium', timeStyle: 'short' });
}

/** Usage is counted in days of UTC, wherever the reader is. */
export function formatDay(day: string): string {
  return new Date(day).toLocaleDateString(LOCALE, {
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    timeZone: 'UTC',
  });
}

export function formatAge(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const [unit, size] = AGES.find(([, size]) => seconds >= size) ?? [];

  return unit && size
    ? new Intl.RelativeTimeFormat(LOCALE).format(-Math.floor(seconds / size), unit)
    : 'just now';
}

export function formatSeconds(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(1)} s`;

  const minutes = Math.floor(seconds / 60);

  return minutes < 60
    ? `${minutes} min ${Math.floor(seconds % 60)} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** `METRIC_VIEW` becomes "Metric view". */
export function inWords(code: string): string {
  return capitalize(code.replaceAll('_', ' ').replace(/materialized/i, 'materialised'));
}

/** The first few of a list, and how many more there are. */
export function someOf(names: string[], most: number): string {
  const shown = names.slice(0, most);
  const rest = names.length - shown.length;

  return shown.join(', ') + (rest > 0 ? ` and ${formatCount(rest)} more` : '');
}
