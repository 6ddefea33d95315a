import { closest, distance } from 'fastest-levenshtein';

/** " Did you mean X?" if a candidate is within a few keystrokes, or else an empty string. */
export function didYouMean(typed: string, candidates: string[]): string {
  if (candidates.length === 0) return '';

  const nearest = closest(typed, candidates);
  const tolerance = Math.min(3, Math.ceil(typed.length / 3));

  return distance(typed, nearest) <= tolerance ? ` Did you mean ${nearest}?` : '';
}
