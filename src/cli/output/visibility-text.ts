import type { UsageVisibility } from '../../features/usage/usage-visibility.js';
import { oneLine } from '../../text/printable.js';
import { bullets, section } from './text-table.js';

/** For each source, the days that its usage covers and what it cannot show. */
export function blindSpotsText(sources: UsageVisibility[]): string {
  const sections = sources.map(({ source, window, blind_spots }) => {
    const days = window && `from ${window.first_day} to ${window.last_day}, with these blind spots`;

    return section(`${oneLine(source)}: ${days ?? 'unknown'}`, bullets(blind_spots));
  });

  return sections.join('');
}
