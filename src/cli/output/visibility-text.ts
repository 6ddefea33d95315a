import type { UsageVisibility } from '../../features/usage/usage-visibility.js';
import { oneLine } from '../../text/printable.js';
import { bullets, section } from './text-table.js';

export function sightText({ source, window, blind_spots }: UsageVisibility): string {
  const heading = window
    ? `from ${window.first_day} to ${window.last_day}, with these blind spots`
    : 'unknown';

  return section(`${oneLine(source)}: ${heading}`, bullets(blind_spots));
}
