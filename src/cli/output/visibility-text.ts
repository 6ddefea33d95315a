import type { UsageVisibility } from '../../features/usage/usage-visibility.js';
import { oneLine } from '../../text/printable.js';
import { bullets, section } from './text-table.js';

/** For each source, the days that its usage covers and what it cannot show. */
export function blindSpotsText(sources: UsageVisibility[]): string {
  return sources.map(sourceText).join('');
}

function sourceText({ source, window, blind_spots }: UsageVisibility): string {
  const heading = window
    ? `from ${window.first_day} to ${window.last_day}, with these blind spots`
    : 'unknown';

  return section(`${oneLine(source)}: ${heading}`, bullets(blind_spots));
}
